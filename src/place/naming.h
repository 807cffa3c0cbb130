#pragma once

#include <new>
#include <string>
#include <string_view>

#include "terrabake/error.h"

namespace terrabake {

template <class Work>
auto with_name_in_errors(const std::string& name, Work work) {
    try {
        return work();
    } catch (const Error& error) {
        if (std::string_view(error.what()).starts_with(name + ": ")) throw;
        throw Error(name + ": " + error.what(), error.kind());
    } catch (const std::bad_alloc&) {
        throw Error(name + ": there is not enough memory to read it; free some, or use a smaller part");
    }
}

}  // namespace terrabake
