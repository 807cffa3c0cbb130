#include "bake/build_id.h"

namespace terrabake {

std::string_view build_id() {
    return
#include "build_id.inc"
        ;
}

}  // namespace terrabake
