#include "deploy/libcurl.h"

#include <dlfcn.h>
#include <fmt/format.h>

#include "terrabake/error.h"

namespace terrabake {
namespace {

void* loaded(void* address) {
    if (!address) throw Error(fmt::format("deploy needs libcurl: {}; install the package libcurl4", dlerror()));
    return address;
}

Libcurl load_libcurl() {
    void* library = loaded(dlopen("libcurl.so.4", RTLD_NOW | RTLD_LOCAL));
    Libcurl curl{};
#define TERRABAKE_CURL_FIND(name) \
    curl.name = reinterpret_cast<decltype(curl.name)>(loaded(dlsym(library, "curl_" #name)));
    TERRABAKE_CURL_FUNCTIONS(TERRABAKE_CURL_FIND)
#undef TERRABAKE_CURL_FIND
    return curl;
}

}  // namespace

const Libcurl& libcurl() {
    static const Libcurl curl = load_libcurl();
    return curl;
}

}  // namespace terrabake
