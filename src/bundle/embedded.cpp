#include "bundle/embedded.h"

namespace terrabake::bundle {
namespace {

#include "embedded_files.inc"

}  // namespace

std::span<const EmbeddedFile> embedded_files() {
    return embedded_table;
}

std::string_view embedded_text(std::string_view path) {
    for (const EmbeddedFile& file : embedded_table) {
        if (path == file.path) return file.text;
    }
    return {};
}

}  // namespace terrabake::bundle
