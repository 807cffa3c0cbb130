// The files of engines/ and src/shading/, as they were when the program was built.
#pragma once

#include <span>
#include <string_view>

namespace terrabake::bundle {

struct EmbeddedFile {
    const char* path;  ///< From the project's root.
    const char* text;
};

std::span<const EmbeddedFile> embedded_files();

/// Empty if there is none.
std::string_view embedded_text(std::string_view path);

}  // namespace terrabake::bundle
