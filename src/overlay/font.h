#pragma once

#include <filesystem>
#include <memory>

struct hb_font_t;

namespace terrabake {

/// An OpenType or TrueType font. Copies share it, and any thread may use it.
struct Font {
    std::shared_ptr<hb_font_t> handle;
};

/// Of a collection, the first font. Throws an Error that names the file if it is not a font of outlines.
Font read_font(const std::filesystem::path& path);

/// DejaVu Sans, which is compiled in, so that a bake does not depend on the fonts that a machine has.
Font built_in_font();

}  // namespace terrabake
