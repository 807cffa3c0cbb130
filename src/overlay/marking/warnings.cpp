#include "overlay/marking/warnings.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/units.h"
#include "overlay/marking/shaping.h"

namespace terrabake::marking {

void warn_once(Remarks& remarks, std::string warning) {
    if (std::ranges::count(remarks.warnings, warning) == 0) remarks.warnings.push_back(std::move(warning));
}

std::string list_names(const std::vector<std::string>& names) {
    const std::size_t shown = std::min<std::size_t>(names.size(), 5);
    std::string list;
    for (std::size_t i = 0; i < shown; ++i) {
        if (i > 0) list += i + 1 == names.size() ? " and " : ", ";
        const std::u32string name = decode_text(names[i]);
        list += fmt::format("\"{}{}\"", encode_text(name.substr(0, 40)), name.size() > 40 ? "…" : "");
    }
    return shown < names.size() ? fmt::format("{} and {} more", list, format_count(names.size() - shown)) : list;
}

}  // namespace terrabake::marking
