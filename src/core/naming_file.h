#pragma once

#include <new>
#include <string>
#include <string_view>

#include "terrabake/error.h"

namespace terrabake {

inline Error out_of_memory(const std::string& file) {
    return Error(file + ": out of memory; use a smaller input, a lower --resolution or fewer triangles");
}

/// Runs `work`, and names `file` in an Error from a stage that knows nothing of files.
template <class Work>
auto naming_file(const std::string& file, Work work) {
    try {
        return work();
    } catch (const Error& error) {
        if (std::string_view(error.what()).starts_with(file + ":")) throw;
        throw Error(file + ": " + error.what(), error.kind());
    } catch (const std::bad_alloc&) {
        throw out_of_memory(file);
    }
}

}  // namespace terrabake
