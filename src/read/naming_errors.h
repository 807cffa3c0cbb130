#pragma once

#include <fmt/format.h>

#include <filesystem>
#include <new>
#include <string>
#include <string_view>

#include "core/file_bytes.h"
#include "terrabake/error.h"

namespace terrabake {

/// Calls `read`, and makes any failure an Error that begins with the file's name.
template <class Read>
auto naming_errors(const std::filesystem::path& path, Read read) {
    const std::string prefix = path_text(path) + ": ";
    try {
        return read();
    } catch (const Error& error) {
        if (std::string_view(error.what()).starts_with(prefix)) throw;
        throw Error(prefix + error.what(), error.kind());
    } catch (const std::filesystem::filesystem_error& error) {
        throw Error(fmt::format("{}cannot read it: {}; check the path", prefix, error.code().message()));
    } catch (const std::bad_alloc&) {
        throw Error(prefix + "there is not enough memory to read it; free some, or cut it into tiles");
    }
}

}  // namespace terrabake
