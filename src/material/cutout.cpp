// Plain mips average thin blades below the alpha test, so grass melts away with distance. Each level's alpha is
// rescaled to undo that (Castaño, "Computing Alpha Mipmaps", 2010).
#include "material/cutout.h"

#include <stb_image_resize.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <new>

namespace terrabake {
namespace {

constexpr int alpha_threshold = 128;

// In linear light, with colours weighted by their alpha.
Image resize_cutout(const Image& image, int width, int height) {
    if (width == image.width && height == image.height) return image;
    Image resized{width, height, std::vector<Rgba8>(static_cast<std::size_t>(width) * height)};
    if (stbir_resize_uint8_generic(image.pixels.front().data(), image.width, image.height, 0,
                                   resized.pixels.front().data(), width, height, 0, 4, 3, 0, STBIR_EDGE_CLAMP,
                                   STBIR_FILTER_BOX, STBIR_COLORSPACE_SRGB, nullptr) == 0) {
        throw std::bad_alloc();
    }
    return resized;
}

std::size_t count_solid(const Image& image) {
    return std::ranges::count_if(image.pixels, [](const Rgba8& pixel) { return pixel[3] >= alpha_threshold; });
}

// Finds the alpha above which the right number of pixels lie, and stretches it to the threshold.
void keep_coverage(Image& level, double coverage) {
    const auto wanted = std::max<std::size_t>(std::llround(coverage * static_cast<double>(level.pixels.size())), 1);
    if (count_solid(level) == wanted) return;
    std::array<std::size_t, 256> histogram{};
    for (const Rgba8& pixel : level.pixels) ++histogram[pixel[3]];
    int cut = 255;
    std::size_t above = 0;
    while (cut > 1 && above + histogram[cut] < wanted) above += histogram[cut--];

    // Of the pixels that have just that alpha, the right number pass, at even intervals.
    std::size_t owed = 0;
    for (Rgba8& pixel : level.pixels) {
        const int alpha = pixel[3];
        if (alpha == cut) owed += wanted - above;
        const bool passes = alpha > cut || (alpha == cut && owed >= histogram[cut]);
        if (alpha == cut && passes) owed -= histogram[cut];
        // The gap around the threshold keeps block compression from carrying a pixel across it.
        pixel[3] =
            static_cast<std::uint8_t>(passes ? 255 - (255 - alpha) * 115 / std::max(255 - cut, 1) : alpha * 115 / cut);
    }
}

// Filtering blends in the colour of clear pixels, which is often black or white. They take that of the blades nearby.
void bleed_colour(Image& level, const Image& coarser) {
    for (int y = 0; y < level.height; ++y) {
        for (int x = 0; x < level.width; ++x) {
            Rgba8& pixel = level.at(x, y);
            if (pixel[3] == 0) std::copy_n(coarser.at(x / 2, y / 2).begin(), 3, pixel.begin());
        }
    }
}

}  // namespace

std::vector<Image> cutout_levels(const Image& picture) {
    const auto side = [](int pixels) {
        return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::clamp(pixels, 4, max_cutout_side))));
    };
    std::vector<Image> levels{resize_cutout(picture, side(picture.width), side(picture.height))};
    while (levels.back().pixels.size() > 1) {
        const Image& last = levels.back();
        levels.push_back(resize_cutout(last, std::max(last.width / 2, 1), std::max(last.height / 2, 1)));
    }
    for (std::size_t i = levels.size() - 1; i > 0; --i) bleed_colour(levels[i - 1], levels[i]);

    const std::size_t solid = count_solid(picture);
    for (Image& level : levels) {
        if (solid > 0) keep_coverage(level, static_cast<double>(solid) / static_cast<double>(picture.pixels.size()));
    }
    return levels;
}

}  // namespace terrabake
