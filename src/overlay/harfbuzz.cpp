#include "overlay/harfbuzz.h"

#ifdef TERRABAKE_LOADS_HARFBUZZ
#include <fmt/format.h>

#include "platform/shared_library.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

Error harfbuzz_missing(const std::string& cause) {
    return Error(fmt::format("text needs HarfBuzz: {}; install the package libharfbuzz0b", cause));
}

}  // namespace

void* harfbuzz_symbol(const char* name) {
    static const platform::SharedLibrary library = [] {
        std::string failure;
        const auto opened = platform::SharedLibrary::open({"libharfbuzz.so.0"}, &failure);
        if (!opened) throw harfbuzz_missing(failure);
        return *opened;
    }();
    void* const symbol = library.symbol(name);
    if (symbol == nullptr) throw harfbuzz_missing(fmt::format("it lacks {}", name));
    return symbol;
}

}  // namespace terrabake
#endif
