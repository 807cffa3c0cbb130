// No pattern has features much larger than a tenth of its tile, because those are what the eye sees repeat.
#include "material/patterns.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec3.hpp>
#include <utility>

#include "core/colour.h"
#include "material/canvas.h"
#include "material/mips.h"
#include "material/noise.h"

namespace terrabake {
namespace {

/// `texel(i, pixel)` gets a pixel's index and its place.
template <class Paint>
Canvas paint(Paint texel) {
    Canvas canvas(tile_pixels);
    for (int i = 0; i < tile_pixels; ++i) canvas[i] = texel(i, glm::vec2(glm::ivec2(i % tile_side, i / tile_side)));
    return canvas;
}

Canvas paint_meadow() {
    const auto dryness = fractal_noise(16, 128, 0.8F, 1);
    const auto hummocks = fractal_noise(32, 128, 0.6F, 2);
    const auto blades = fractal_noise(128, 256, 0.9F, 3);
    return paint([&](int i, glm::vec2) {
        return Texel{tone(1 + 0.035F * dryness[i] + 0.05F * hummocks[i] + 0.11F * blades[i], 0.045F * dryness[i]),
                     0.35F * hummocks[i] + 0.12F * blades[i]};
    });
}

/// Tree crowns from above.
Canvas paint_forest() {
    const Cells crowns(36, 36, 4);
    const auto stands = fractal_noise(16, 32, 0.9F, 5);
    const auto leaves = fractal_noise(128, 256, 0.8F, 6);
    return paint([&](int i, glm::vec2 pixel) {
        const Cells::Hit tree = crowns.at(pixel);
        const float reach = tree.distance / (0.72F + 0.24F * tree.random.x) + 0.11F * leaves[i];
        const float crown = std::max(0.0F, 1 - reach * reach);
        const float brightness = (0.5F + crown) * (1 + 0.2F * tree.random.y + 0.06F * stands[i] + 0.12F * leaves[i]);
        return Texel{tone(brightness, 0.14F * tree.random.y * crown + 0.04F * stands[i]),
                     crown * (1.7F + 0.7F * tree.random.x) + 0.4F * stands[i]};
    });
}

/// Tilted slabs at two sizes, with some of their joints opened into cracks.
Canvas paint_rock() {
    const Cells slabs(9, 13, 7);
    const Cells chips(27, 35, 8);
    const auto warp = fractal_noise(16, 128, 0.55F, 9);
    const auto stains = fractal_noise(16, 256, 0.85F, 10);
    const auto grain = fractal_noise(32, 256, 0.62F, 11);
    return paint([&](int i, glm::vec2 pixel) {
        const glm::vec2 warped = pixel + 2.4F * glm::vec2(warp[i], warp[(i + tile_pixels / 2 + 77) % tile_pixels]);
        const Cells::Hit slab = slabs.at(warped);
        const Cells::Hit chip = chips.at(warped);
        const float slab_face = std::min(1.0F, 5 * slab.margin);
        const float chip_face = std::min(1.0F, 3 * chip.margin);
        const float crack = (1 - std::min(1.0F, 12 * slab.margin)) * glm::smoothstep(-0.6F, 1.0F, stains[i]);
        const float height = slab_face * (0.5F + 4.5F * glm::dot(slab.offset, slab.random)) +
                             chip_face * (0.3F + 1.8F * glm::dot(chip.offset, chip.random)) + 0.5F * grain[i];
        const float brightness =
            1 + 0.06F * slab.random.x + 0.1F * chip.random.y + 0.09F * stains[i] + 0.07F * grain[i];
        return Texel{tone(brightness * (1 - 0.45F * crack), 0.035F * warp[i]), height};
    });
}

Canvas paint_snow() {
    const auto drifts = fractal_noise(16, 128, 0.5F, 12);
    const auto crust = fractal_noise(128, 256, 1, 13);
    return paint([&](int i, glm::vec2) {
        return Texel{tone(1 + 0.012F * crust[i], 0), 0.5F * drifts[i] + 0.025F * crust[i]};
    });
}

/// Wind ripples that wander and die away.
Canvas paint_sand() {
    const auto wander = fractal_noise(8, 32, 0.45F, 14);
    const auto calm = fractal_noise(16, 32, 0.7F, 15);
    const auto grains = fractal_noise(128, 256, 1.4F, 16);
    return paint([&](int i, glm::vec2 pixel) {
        const float phase = (23 * pixel.x + 11 * pixel.y) / tile_side + 0.55F * wander[i];
        const float ripple = glm::smoothstep(0.0F, 0.5F, std::abs(glm::fract(phase) - 0.5F)) - 0.5F;
        const float height = ripple * glm::smoothstep(-1.8F, 1.5F, calm[i]);
        return Texel{tone(1 + 0.05F * height + 0.015F * calm[i] + 0.04F * grains[i], 0.012F * calm[i]),
                     0.7F * height + 0.15F * calm[i] + 0.03F * grains[i]};
    });
}

/// Dry, stony ground dotted with bushes.
Canvas paint_scrub() {
    const Cells bushes(30, 30, 17);
    const auto soil = fractal_noise(16, 128, 0.85F, 18);
    const auto stones = fractal_noise(128, 256, 0.9F, 19);
    return paint([&](int i, glm::vec2 pixel) {
        const Cells::Hit hit = bushes.at(pixel);
        const float radius = 0.14F + 0.22F * hit.random.x + 0.06F * soil[i] + 0.04F * stones[i];
        const float bush = glm::smoothstep(-0.08F, 0.12F, radius - hit.distance);
        const glm::vec3 ground = tone(1 + 0.05F * soil[i] + 0.08F * stones[i], 0.03F * soil[i]);
        return Texel{glm::mix(ground, glm::vec3(0.3F, 0.44F, 0.33F) * (1 + 0.25F * hit.random.y), bush),
                     1.2F * bush + 0.25F * soil[i] + 0.1F * stones[i]};
    });
}

Canvas paint_water() {
    const auto swell = fractal_noise(32, 128, 0.55F, 20);
    return paint([&](int i, glm::vec2) { return Texel{tone(1 + 0.015F * swell[i], 0), 0.14F * swell[i]}; });
}

Canvas paint_plaster() {
    const auto tooth = fractal_noise(64, 256, 0.8F, 21);
    return paint([&](int i, glm::vec2) { return Texel{tone(1 + 0.012F * tooth[i], 0), 0.05F * tooth[i]}; });
}

struct NamedPattern {
    std::string_view name;
    Canvas (*paint)();
    Canvas (*paint_for_life)();
    double life_tile;
};

constexpr std::array<NamedPattern, 8> all_patterns{{
    {"meadow", paint_meadow, paint_near_meadow, 1.9},
    {"forest", paint_forest, paint_forest_floor, 2.6},
    {"rock", paint_rock, paint_near_rock, 5.3},
    {"snow", paint_snow, [] { return enlarge_canvas(paint_snow(), 0.04F); }, 4.7},
    {"sand", paint_sand, [] { return enlarge_canvas(paint_sand(), 0.12F); }, 3.1},
    {"scrub", paint_scrub, paint_stony_soil, 2.9},
    {"water", paint_water, paint_water, 11},
    {"plaster", paint_plaster, [] { return enlarge_canvas(paint_plaster(), 0.03F); }, 2},
}};

int side_of(const Canvas& canvas) {
    return static_cast<int>(std::sqrt(static_cast<double>(canvas.size())));
}

Image colour_and_relief(const Canvas& canvas) {
    const auto pixels = static_cast<double>(canvas.size());
    glm::dvec3 colours(0);
    double heights = 0;
    double squares = 0;
    for (const Texel& texel : canvas) {
        colours += texel.colour;
        heights += texel.height;
        squares += texel.height * texel.height;
    }
    const glm::vec3 gain = double{pattern_mean} * pixels / colours;
    const auto mean = static_cast<float>(heights / pixels);
    // A smooth pattern keeps a low relief, and so blends softly.
    const auto deviation = static_cast<float>(std::max(0.3, std::sqrt(squares / pixels - mean * mean)));

    Image image{side_of(canvas), side_of(canvas)};
    image.pixels.reserve(canvas.size());
    for (const Texel& texel : canvas) {
        const glm::vec3 colour = texel.colour * gain;
        image.pixels.push_back({srgb_byte(colour.r), srgb_byte(colour.g), srgb_byte(colour.b),
                                to_byte(0.5F + 0.2F * (texel.height - mean) / deviation)});
    }
    return image;
}

Image normals_of_heights(const Canvas& canvas) {
    const int side = side_of(canvas);
    const auto height = [&](int x, int y) { return canvas[(y & (side - 1)) * side + (x & (side - 1))].height; };
    Image image{side, side, std::vector<Rgba8>(canvas.size())};
    for (int y = 0; y < side; ++y) {
        for (int x = 0; x < side; ++x) {
            const glm::vec3 normal =
                glm::normalize(glm::vec3(height(x - 1, y) - height(x + 1, y), height(x, y + 1) - height(x, y - 1), 2));
            image.at(x, y) = {signed_byte(normal.x), signed_byte(normal.y), 0, 255};
        }
    }
    return image;
}

}  // namespace

std::vector<std::string_view> pattern_names() {
    std::vector<std::string_view> names(all_patterns.size());
    std::ranges::transform(all_patterns, names.begin(), &NamedPattern::name);
    return names;
}

Pattern make_pattern(std::size_t number, Look look) {
    const NamedPattern& pattern = all_patterns.at(number);
    const Canvas canvas = look == Look::life ? pattern.paint_for_life() : pattern.paint();
    return {colour_and_relief(canvas), normals_of_heights(canvas)};
}

double life_tile_of(std::size_t number) {
    return all_patterns.at(number).life_tile;
}

void apply_pattern(Layer& layer, Pattern pictures, float bump, bool flip_green) {
    const auto scaled = [](std::uint8_t byte, float scale) { return signed_byte((byte - 128) / 127.0F * scale); };
    for (Rgba8& pixel : pictures.normal.pixels)
        pixel = {scaled(pixel[0], bump), scaled(pixel[1], flip_green ? -bump : bump)};
    set_layer_textures(layer, std::move(pictures.colour), bump > 0 ? std::move(pictures.normal) : Image{});
}

}  // namespace terrabake
