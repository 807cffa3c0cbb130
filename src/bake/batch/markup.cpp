#include "bake/batch/markup.h"

#include <fmt/format.h>

#include "bake/report_json.h"

namespace terrabake {

std::string markup_text(const std::string& text) {
    constexpr std::string_view replacement = "\uFFFD";
    const std::string valid = valid_utf8(text);
    std::string escaped;
    for (std::string_view rest = valid; !rest.empty();) {
        const auto code = static_cast<unsigned char>(rest.front());
        // XML has no way to write these two, nor most control characters.
        const bool is_noncharacter = rest.starts_with("\xEF\xBF\xBE") || rest.starts_with("\xEF\xBF\xBF");
        if (std::string_view("<>&\"'\t\n\r").find(rest.front()) != std::string_view::npos) {
            escaped += fmt::format("&#{};", unsigned{code});
        } else {
            escaped += is_noncharacter || code < 0x20 ? replacement : rest.substr(0, 1);
        }
        rest.remove_prefix(is_noncharacter ? 3 : 1);
    }
    return escaped;
}

}  // namespace terrabake
