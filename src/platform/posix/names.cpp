#include "platform/names.h"

#include <arpa/inet.h>

namespace terrabake::platform {

bool shell_expands_wildcards() {
    return true;
}

std::optional<std::uint32_t> parse_ipv4(const std::string& text) {
    in_addr address{};
    if (::inet_pton(AF_INET, text.c_str(), &address) != 1) return std::nullopt;
    return ntohl(address.s_addr);
}

}  // namespace terrabake::platform
