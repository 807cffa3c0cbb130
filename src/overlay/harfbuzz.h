// HarfBuzz's shared library brings seven more with it, and most bakes set no text. So it is loaded when it is needed.
#pragma once

#include <hb.h>

#ifdef TERRABAKE_LOADS_HARFBUZZ
namespace terrabake {

/// Throws Error if the library or the function is missing.
void* harfbuzz_symbol(const char* name);

template <class Function>
Function* harfbuzz_function(const char* name) {
    return reinterpret_cast<Function*>(harfbuzz_symbol(name));
}

}  // namespace terrabake

#define HARFBUZZ(function) harfbuzz_function<decltype(function)>(#function)
#else
#define HARFBUZZ(function) function
#endif
