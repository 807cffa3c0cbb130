#include "plants/pictures.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <utility>
#include <vector>

#include "core/colour.h"
#include "core/image.h"
#include "material/cutout.h"
#include "material/noise.h"
#include "plants/dice.h"
#include "tbk/encode/pictures.h"

namespace terrabake::plants {
namespace {

constexpr glm::vec3 twig_brown(0.075F, 0.05F, 0.03F);

Rgba8 opaque_pixel(const glm::vec3& colour) {
    return {srgb_byte(colour.r), srgb_byte(colour.g), srgb_byte(colour.b), 255};
}

Image clear_image(int width, int height) {
    return {width, height, std::vector<Rgba8>(static_cast<std::size_t>(width) * height)};
}

/// `half_width(along)` and `colour(along, aside)` take the share of the way from `from` to `to`, and pixels to the
/// side.
template <class HalfWidth, class Colour>
void paint_shape(Image& image, const glm::vec2& from, const glm::vec2& to, float widest, HalfWidth half_width,
                 Colour colour) {
    const float length = glm::distance(from, to);
    const glm::vec2 way = (to - from) / length;
    // The outermost pixels stay clear, since the texture repeats.
    const glm::ivec2 first = glm::max(glm::ivec2(glm::min(from, to) - widest - 1.0F), 1);
    const glm::ivec2 last =
        glm::min(glm::ivec2(glm::max(from, to) + widest + 1.0F), glm::ivec2(image.width, image.height) - 2);
    for (int y = first.y; y <= last.y; ++y) {
        for (int x = first.x; x <= last.x; ++x) {
            const glm::vec2 offset = glm::vec2(x, y) + 0.5F - from;
            const float along = glm::dot(offset, way) / length;
            const float aside = offset.x * way.y - offset.y * way.x;
            if (along < 0 || along > 1) continue;
            const float cover = half_width(along) - std::abs(aside) + 0.5F;
            Rgba8& pixel = image.at(x, y);
            // Four steps of alpha keep the edge smooth and the file small.
            const std::uint8_t alpha = to_byte(std::round(3 * std::min(cover, 1.0F)) / 3);
            if (alpha == 0 || (cover < 0.5F && pixel[3] > alpha)) continue;
            const std::uint8_t most = std::max(alpha, pixel[3]);
            pixel = opaque_pixel(colour(along, aside));
            pixel[3] = most;
        }
    }
}

void paint_stroke(Image& image, const glm::vec2& from, const glm::vec2& to, const glm::vec2& half_widths,
                  const glm::vec3& colour) {
    paint_shape(
        image, from, to, std::max(half_widths.x, half_widths.y),
        [&](float along) { return std::lerp(half_widths.x, half_widths.y, along); },
        [&](float, float) { return colour; });
}

/// A twig in needles. The year's new growth, at its tip, is lighter.
void paint_shoot(Image& image, const glm::vec2& from, const glm::vec2& to, float shade, Dice& dice) {
    constexpr glm::vec3 old_needles(0.04F, 0.075F, 0.034F);
    constexpr glm::vec3 new_needles(0.115F, 0.175F, 0.055F);
    const glm::vec2 way = glm::normalize(to - from);
    paint_stroke(image, from, to, {2.2F, 1.6F}, old_needles * shade);
    const int needles = static_cast<int>(glm::distance(from, to) / 1.5F) + 2;
    for (int needle = 0; needle < needles; ++needle) {
        const float along = static_cast<float>(needle) / static_cast<float>(needles - 1);
        const glm::vec2 foot = glm::mix(from, to, along);
        const glm::vec2 out = turned(way, {1, (needle % 2 == 0 ? 1.0F : -1.0F) * dice.between(0.4F, 1.3F)});
        const glm::vec3 colour = glm::mix(old_needles, new_needles, along * along) * shade * dice.between(0.8F, 1.25F);
        paint_stroke(image, foot, foot + 7.5F * out, {1.1F, 0.5F}, colour);
    }
}

template <class Colour>
Texture tile_of(Colour colour) {
    Image image{tile_side, tile_side};
    for (int i = 0; i < tile_pixels; ++i) image.pixels.push_back(opaque_pixel(colour(i % tile_side, i / tile_side)));
    return mipmapped_texture(std::move(image), TextureFormat::bc1_srgb);
}

}  // namespace

Texture needle_spray() {
    Image image = clear_image(256, 512);
    Dice dice(0, 1);
    const glm::vec2 foot(128, 511);
    const glm::vec2 tip(128, 14);
    paint_stroke(image, foot, tip, {3.5F, 1}, twig_brown);
    constexpr int twigs = 34;
    for (int twig = 0; twig < twigs; ++twig) {
        const float along = 0.08F + 0.86F * (static_cast<float>(twig) + dice.between(0, 0.8F)) / twigs;
        const glm::vec2 start = glm::mix(foot, tip, along);
        const glm::vec2 way = turned({0, -1}, {1, (twig % 2 == 0 ? 1.0F : -1.0F) * dice.between(1.0F, 1.5F)});
        const float outline = std::min(0.35F + 2.4F * along, std::min(1.0F, 1.75F * (1 - along) + 0.1F));
        const float length = 138 * outline * dice.between(0.68F, 1);
        const float shade = dice.between(0.75F, 1.2F);
        const int shoots = static_cast<int>(length / 13);
        for (int shoot = 1; shoot < shoots; ++shoot) {
            const float out = static_cast<float>(shoot) / static_cast<float>(shoots);
            const glm::vec2 fork = start + way * (out * length);
            const glm::vec2 aside = turned(way, {1, shoot % 2 == 0 ? 0.85F : -0.85F});
            const float reach = (12 + 0.3F * length * (1 - out)) * dice.between(0.6F, 1.1F);
            paint_shoot(image, fork, fork + reach * aside, shade * std::lerp(0.7F, 1.0F, out), dice);
        }
        paint_shoot(image, start, start + length * way, shade, dice);
    }
    paint_shoot(image, glm::mix(foot, tip, 0.75F), tip, 1.1F, dice);
    return mipmapped_texture(cutout_levels(image), TextureFormat::bc3_srgb);
}

Texture leaf_cluster(int side, float leaf_length, float breadth, const glm::vec3& dark, const glm::vec3& light) {
    Image image = clear_image(side, side);
    Dice dice(0, 2);
    const auto pixels = static_cast<float>(side);
    const glm::vec2 middle(pixels / 2);
    const int twigs = static_cast<int>(0.17F / (leaf_length * leaf_length));
    glm::vec2 way(1, 0);
    for (int twig = 0; twig < twigs; ++twig, way = turned(way, golden_angle)) {
        // The outer twigs come first and are darker, so that those painted over them stand out.
        const float order = static_cast<float>(twig) / static_cast<float>(twigs);
        const float reach = (0.49F - leaf_length) * pixels * std::sqrt(1 - order) * dice.between(0.8F, 1);
        const glm::vec2 end = middle + reach * way;
        const glm::vec2 heading = turned(way, {1, dice.between(-0.7F, 0.7F)});
        const glm::vec2 start = end - heading * (2.2F * leaf_length * pixels);
        paint_stroke(image, glm::mix(middle, start, 0.5F), start, {1.2F, 1}, twig_brown);
        paint_stroke(image, start, end, {1, 0.7F}, twig_brown);
        const float tone = dice.between(0, 0.6F);
        for (int leaf = 0; leaf < 6; ++leaf) {
            const glm::vec2 foot = glm::mix(start, end, std::min(0.1F + 0.2F * static_cast<float>(leaf), 1.0F));
            const float spread = leaf == 5 ? 0.1F : dice.between(0.7F, 1.9F);
            const glm::vec2 out = turned(heading, {1, leaf % 2 == 0 ? spread : -spread});
            const float length = leaf_length * pixels * dice.between(0.7F, 1.05F);
            const float widest = breadth * length * dice.between(0.2F, 0.33F);
            const glm::vec3 colour = glm::mix(dark, light, tone + dice.between(0, 0.4F));
            paint_shape(
                image, foot, foot + length * out, widest,
                [&](float along) { return 2.6F * widest * std::sqrt(along) * (1 - along); },
                [&](float along, float aside) { return colour * (aside > 0 ? 0.82F : 1) * (0.8F + 0.35F * along); });
        }
    }
    return mipmapped_texture(cutout_levels(image), TextureFormat::bc3_srgb);
}

Texture frond(int pairs, float sweep, const glm::vec3& dark, const glm::vec3& light) {
    Image image = clear_image(128, 256);
    Dice dice(0, 12);
    const glm::vec2 foot(64, 255);
    const glm::vec2 tip(64, 12);
    const float widest = 100.0F / static_cast<float>(pairs);
    for (int leaflet = 0; leaflet < 2 * pairs; ++leaflet) {
        const float along = 0.13F + 0.87F * static_cast<float>(leaflet) / static_cast<float>(2 * pairs);
        const float outline = std::min(0.3F + 2.2F * along, std::min(1.0F, 1.6F * (1 - along) + 0.1F));
        const glm::vec2 way(leaflet % 2 == 0 ? 1 : -1, -sweep * dice.between(0.85F, 1.15F));
        const glm::vec2 start = glm::mix(foot, tip, along);
        const glm::vec3 colour = glm::mix(dark, light, 0.3F * along + dice.between(0, 0.35F));
        paint_shape(
            image, start, start + way * (61 * outline * dice.between(0.88F, 1)), widest,
            [&](float out) {
                return widest * std::sqrt(outline * (1 - out)) * (1 - 0.3F * glm::fract(9 * out * outline));
            },
            [&](float out, float aside) { return colour * (aside > 0 ? 0.85F : 1) * (0.9F + 0.45F * out); });
    }
    paint_stroke(image, foot, tip, {1.8F, 0.6F}, light);
    return mipmapped_texture(cutout_levels(image), TextureFormat::bc3_srgb);
}

Texture flower_stalks() {
    constexpr glm::vec3 stalk_green(0.13F, 0.2F, 0.045F);
    constexpr int stalks = 8;
    Image image = clear_image(128, 128);
    Dice dice(0, 13);
    for (int stalk = 0; stalk < stalks; ++stalk) {
        const float across = 12 + 104 * (static_cast<float>(stalk) + dice.between(0.2F, 0.8F)) / stalks;
        const glm::vec2 head(across, dice.between(7, 60));
        paint_stroke(image, {std::lerp(across, 64.0F, 0.45F), 127}, head, {0.7F, 0.5F}, stalk_green);
        const float radius = dice.between(2.8F, 4.6F);
        glm::vec2 way(1, 0);
        for (int petal = 0; petal < 13; ++petal, way = turned(way, golden_angle)) {
            paint_stroke(image, head, head + radius * way * glm::vec2(1, 0.8F), {0.7F, 1.0F},
                         glm::vec3(dice.between(0.4F, 0.55F)));
        }
        paint_stroke(image, head - glm::vec2(1, 0), head + glm::vec2(1, 0), {1, 1}, {0.55F, 0.36F, 0.03F});
    }
    return mipmapped_texture(cutout_levels(image), TextureFormat::bc3_srgb);
}

Texture banded_bark(const glm::vec3& colour, float contrast) {
    const std::vector<float> marks = fractal_noise(2, 32, 0.8F, 16);
    const std::vector<float> tones = fractal_noise(2, 16, 0.7F, 17);
    return tile_of([&](int x, int y) {
        const float tone = tones[tile_index(x, y)];
        const float mark = glm::smoothstep(0.7F, 1.3F, marks[tile_index(x, 4 * y)] + 0.4F * tone);
        return colour * (1 - contrast * mark) * (1 - 0.08F * tone);
    });
}

Texture bark(const glm::vec3& colour) {
    const std::vector<float> ridges = fractal_noise(2, 16, 0.7F, 11);
    const std::vector<float> grain = fractal_noise(8, 64, 0.9F, 12);
    return tile_of([&](int x, int y) {
        // Squeezed sideways, so that the furrows run up the trunk.
        const float furrow = std::min(1.6F * std::abs(ridges[tile_index(4 * x, y)]), 1.0F);
        return colour * (0.35F + 0.8F * furrow) * std::max(1 + 0.2F * grain[tile_index(x, y)], 0.3F);
    });
}

Texture stone() {
    const std::vector<float> mottle = fractal_noise(4, 128, 0.85F, 13);
    const std::vector<float> cracks = fractal_noise(2, 32, 0.5F, 14);
    const std::vector<float> lichen = fractal_noise(8, 64, 0.7F, 15);
    return tile_of([&](int x, int y) {
        const int i = tile_index(x, y);
        const glm::vec3 rock = glm::vec3(0.23F, 0.215F, 0.185F) * std::max(1 + 0.2F * mottle[i], 0.3F) *
                               std::min(0.72F + 5 * std::abs(cracks[i]), 1.0F);
        return glm::mix(rock, {0.27F, 0.28F, 0.22F}, 0.6F * glm::smoothstep(1.0F, 1.4F, lichen[i]));
    });
}

}  // namespace terrabake::plants
