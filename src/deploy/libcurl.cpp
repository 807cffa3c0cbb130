#include "deploy/libcurl.h"

#include <fmt/format.h>

#include <optional>
#include <string>

#include "platform/shared_library.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

#ifdef TERRABAKE_LINKS_LIBCURL
Libcurl load_libcurl() {
#define TERRABAKE_CURL_ADDRESS(name) &curl_##name,
    return {TERRABAKE_CURL_FUNCTIONS(TERRABAKE_CURL_ADDRESS)};
#undef TERRABAKE_CURL_ADDRESS
}
#else
Error libcurl_missing(const std::string& cause) {
    return Error(fmt::format("deploy needs libcurl: {}; install the package libcurl4", cause));
}

Libcurl load_libcurl() {
    std::string failure;
    // Git needs the second, so most CI images have it.
    const auto library = platform::SharedLibrary::open({"libcurl.so.4", "libcurl-gnutls.so.4"}, &failure);
    if (!library) throw libcurl_missing(failure);
    Libcurl curl{};
#define TERRABAKE_CURL_FIND(name) \
    if (!library->find("curl_" #name, curl.name)) throw libcurl_missing("it lacks curl_" #name);
    TERRABAKE_CURL_FUNCTIONS(TERRABAKE_CURL_FIND)
#undef TERRABAKE_CURL_FIND
    return curl;
}
#endif

}  // namespace

const Libcurl& libcurl() {
    static const Libcurl curl = load_libcurl();
    return curl;
}

}  // namespace terrabake
