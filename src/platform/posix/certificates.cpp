#include "platform/certificates.h"

namespace terrabake::platform {

std::optional<std::vector<std::string>> trusted_certificates() {
    return std::nullopt;
}

}  // namespace terrabake::platform
