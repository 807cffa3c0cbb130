// Blades, leaves and stones are laid down one by one, and the highest shows.
#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>

#include "core/random.h"
#include "material/canvas.h"
#include "material/noise.h"

namespace terrabake {
namespace {

constexpr int near_side = 2 * tile_side;

constexpr int near_index(int x, int y) {
    return (y & (near_side - 1)) * near_side + (x & (near_side - 1));
}

/// Of a tile of the usual side, at a pixel of the larger one.
template <class Value>
auto between_pixels(int x, int y, Value value) {
    const auto at = [&](int across, int down) { return value(tile_index((x + across) / 2, (y + down) / 2)); };
    return (at(0, 0) + at(1, 0) + at(0, 1) + at(1, 1)) / 4.0F;
}

float noise_between(const std::vector<float>& noise, int x, int y) {
    return between_pixels(x, y, [&](int i) { return noise[i]; });
}

/// From -1 to 1.
float speck(int x, int y) {
    return 2 * random_unit(near_index(x, y)) - 1;
}

template <class Paint>
Canvas paint_near(Paint texel) {
    Canvas canvas(std::size_t{near_side} * near_side);
    for (int i = 0; i < near_side * near_side; ++i) canvas[i] = texel(i % near_side, i / near_side);
    return canvas;
}

/// Something long that lies on the ground, at a random place and angle.
class Litter {
public:
    Litter(int kind, int number) : key_(hash_of(kind, number)) {}

    float random(int n) const { return random_unit(key_ + n); }
    glm::ivec2 middle() const { return glm::vec2(random(10), random(11)) * float{near_side}; }

    /// An ellipse of these half-axes in pixels, domed by `dome` over `texel.height`. One end may be the paler.
    void lay(Canvas& canvas, const glm::vec2& radii, const Texel& texel, float dome, float fade = 0) const {
        glm::vec2 along(1, 0);
        for (int n = 12; n < 28; n += 2) {
            const glm::vec2 point = 2.0F * glm::vec2(random(n), random(n + 1)) - 1.0F;
            if (const float length = glm::length(point); length > 0.1F && length <= 1) along = point / length;
        }
        const glm::ivec2 reach = glm::abs(along) * radii.x + radii.y + 1.0F;
        const glm::ivec2 centre = middle();
        for (int y = -reach.y; y <= reach.y; ++y) {
            for (int x = -reach.x; x <= reach.x; ++x) {
                const glm::vec2 offset(x, y);
                const glm::vec2 own =
                    glm::vec2(glm::dot(offset, along), offset.x * along.y - offset.y * along.x) / radii;
                const float square = glm::dot(own, own);
                if (square >= 1) continue;
                const float height = texel.height + dome * (1 - square) + fade * own.x;
                Texel& under = canvas[near_index(centre.x + x, centre.y + y)];
                if (height <= under.height) continue;
                const float cover = std::min(1.0F, (1 - square) * (0.5F + radii.y));
                under = {glm::mix(under.colour, texel.colour * (1 + fade * own.x), cover),
                         glm::mix(under.height, height, cover)};
            }
        }
    }

private:
    std::uint64_t key_;
};

void strew_stones(Canvas& canvas, int kind, int count, float largest, const glm::vec3& colour) {
    for (int i = 0; i < count; ++i) {
        const Litter stone(kind, i);
        const float size = stone.random(0) * stone.random(1);
        const float radius = 1.2F + largest * size * size;
        const Texel texel{colour * tone(0.7F + 0.7F * stone.random(2), 0.16F * stone.random(3) - 0.12F), 0.2F};
        stone.lay(canvas, {radius * (1 + 0.6F * stone.random(4)), radius}, texel, 0.55F * radius);
    }
}

}  // namespace

Canvas paint_near_meadow() {
    const auto lush = fractal_noise(8, 32, 0.9F, 31);
    Canvas canvas = paint_near([&](int x, int y) { return Texel{tone(0.42F + 0.1F * speck(x, y), 0.25F), 0}; });
    for (int i = 0; i < 24000; ++i) {
        const Litter blade(32, i);
        const float here = noise_between(lush, blade.middle().x, blade.middle().y);
        const float level = blade.random(0);
        const bool is_straw = blade.random(1) < 0.07F - 0.03F * here;
        const glm::vec3 colour =
            is_straw ? glm::vec3(1.75F, 1.35F, 1.6F) : tone(1, 0.3F * blade.random(2) - 0.15F - 0.04F * here);
        blade.lay(canvas, {6 + 9 * blade.random(3), 0.8F + 0.6F * blade.random(4)},
                  {colour * (0.55F + 0.75F * level), 0.4F + 1.5F * level}, 0.2F, 0.25F);
    }
    return canvas;
}

Canvas paint_forest_floor() {
    const auto moss = fractal_noise(8, 128, 0.75F, 33);
    Canvas canvas = paint_near([&](int x, int y) {
        const float mossy = glm::smoothstep(-0.9F, 1.7F, noise_between(moss, x, y) + 0.7F * speck(y, x));
        return Texel{
            glm::mix(glm::vec3(0.62F, 0.5F, 0.55F), glm::vec3(0.95F, 1.1F, 0.65F), mossy) * (1 + 0.3F * speck(x, y)),
            1.1F * mossy};
    });
    for (int i = 0; i < 9000; ++i) {
        const Litter needle(34, i);
        const float level = needle.random(0);
        needle.lay(canvas, {5 + 5 * needle.random(1), 0.7F},
                   {glm::vec3(1.45F, 1.05F, 1.1F) * (0.5F + 0.8F * level), 0.3F + level}, 0.1F);
    }
    for (int i = 0; i < 520; ++i) {
        const Litter leaf(35, i);
        const float radius = 2.5F + 2.5F * leaf.random(0);
        leaf.lay(canvas, {1.7F * radius, radius},
                 {glm::vec3(1.5F, 1.1F, 1) * tone(0.6F + 0.7F * leaf.random(1), 0.25F * leaf.random(2)),
                  1 + 0.7F * leaf.random(3)},
                 0.4F, 0.2F);
    }
    for (int i = 0; i < 45; ++i) {
        const Litter twig(36, i);
        twig.lay(canvas, {12 + 22 * twig.random(0), 1 + twig.random(1)},
                 {glm::vec3(1.1F, 0.9F, 1.3F) * (0.5F + twig.random(2)), 1.8F}, 1);
    }
    return canvas;
}

/// Broken faces at three sizes, with lichen.
Canvas paint_near_rock() {
    const Cells blocks(5, 9, 37);
    const Cells slabs(15, 26, 38);
    const Cells chips(52, 70, 39);
    const auto warp = fractal_noise(8, 256, 0.56F, 40);
    const auto stains = fractal_noise(8, 256, 0.85F, 41);
    const auto grain = fractal_noise(32, 256, 0.7F, 42);
    return paint_near([&](int x, int y) {
        const glm::vec2 warped =
            glm::vec2(x, y) / 2.0F + 2.6F * glm::vec2(noise_between(warp, x, y), noise_between(warp, y + 190, x + 77));
        const float stain = noise_between(stains, x, y);
        const float rough = noise_between(grain, x, y);
        const auto face = [](const Cells::Hit& hit, float bevel) {
            return std::min(1.0F, bevel * hit.margin) * (0.25F + glm::dot(hit.offset, hit.random));
        };
        const Cells::Hit block = blocks.at(warped);
        const Cells::Hit slab = slabs.at(warped);
        const Cells::Hit chip = chips.at(warped);
        const float crack = (1 - std::min(1.0F, 28 * block.margin)) * glm::smoothstep(-1.0F, 0.8F, stain) +
                            0.6F * (1 - std::min(1.0F, 14 * slab.margin)) * glm::smoothstep(0.0F, 1.4F, -stain);
        const float lichen = glm::smoothstep(1.3F, 1.7F, noise_between(stains, y + 60, x + 300) + 0.4F * speck(x, y));
        const float brightness = 1 + 0.05F * block.random.x + 0.07F * slab.random.y + 0.05F * chip.random.x +
                                 0.08F * stain + 0.07F * rough + 0.14F * speck(x, y);
        return Texel{glm::mix(tone(brightness * (1 - 0.55F * crack), 0.04F * slab.random.x),
                              glm::vec3(1.25F, 1.35F, 1.05F), 0.6F * lichen),
                     11 * face(block, 6) + 5 * face(slab, 4) + 1.6F * face(chip, 3) + 0.35F * rough};
    });
}

Canvas paint_stony_soil() {
    const auto soil = fractal_noise(8, 256, 0.8F, 43);
    Canvas canvas = paint_near([&](int x, int y) {
        const float here = noise_between(soil, x, y);
        return Texel{tone(1 + 0.05F * here + 0.12F * speck(x, y), 0.02F * here), 0.3F * here};
    });
    strew_stones(canvas, 44, 5000, 2, glm::vec3(1));
    strew_stones(canvas, 45, 500, 11, {0.95F, 1, 1.15F});
    return canvas;
}

Canvas enlarge_canvas(const Canvas& canvas, float grain) {
    return paint_near([&](int x, int y) {
        return Texel{between_pixels(x, y, [&](int i) { return canvas[i].colour; }) * (1 + grain * speck(x, y)),
                     2 * between_pixels(x, y, [&](int i) { return canvas[i].height; })};
    });
}

}  // namespace terrabake
