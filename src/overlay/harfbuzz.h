// HarfBuzz's shared library brings seven more with it, and most bakes set no text. So it is loaded when it is needed.
#pragma once

#include <hb.h>

#ifdef TERRABAKE_LOADS_HARFBUZZ
namespace terrabake {

/// Throws Error if the library or the function is missing.
void* harfbuzz_symbol(const char* name);

}  // namespace terrabake

#define HARFBUZZ(function)                                                                                \
    ([] {                                                                                                 \
        static auto* const address = reinterpret_cast<decltype(&::function)>(harfbuzz_symbol(#function)); \
        return address;                                                                                   \
    }())
#else
#define HARFBUZZ(function) function
#endif
