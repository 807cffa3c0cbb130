#include "material/material_set.h"

#include "terrabake/error.h"

namespace terrabake {

std::vector<std::string> builtin_material_names() {
    return {"alpine"};
}

MaterialSet load_material_set(const std::string& name_or_path) {
    if (name_or_path != "alpine") throw Error(name_or_path + ": no such material set; use alpine", Error::Kind::usage);
    return {};
}

}  // namespace terrabake
