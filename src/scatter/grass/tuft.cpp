#include "scatter/grass/tuft.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <numbers>
#include <utility>

#include "core/colour.h"
#include "core/maths.h"
#include "core/random.h"
#include "material/cutout.h"
#include "tbk/encode/pictures.h"

namespace terrabake {
namespace {

// A card of the built-in tuft is a triangle on its point. The point is buried this share of the way up, so that the
// blades come out of the ground side by side and not from one spot.
constexpr float buried_share = 0.36F;

// Every normal points up, so that a tuft is lit as the ground under it is. A dark side would be speckle from afar.
void add_tuft_vertex(Grass& tuft, const glm::vec3& position, const glm::vec2& uv) {
    tuft.vertices.push_back({{position.x, position.y, position.z}, {0, 1, 0}, {uv.x, uv.y}});
}

// Five cards that cross low down and lean outward, so that the tuft has body from above as well as from the side.
Grass fan_cards() {
    constexpr std::array heights{1.0F, 0.8F, 0.95F, 0.72F, 0.88F};
    constexpr std::array leans{0.25F, 0.8F, 0.45F, 0.95F, 0.6F};
    Grass tuft;
    for (std::size_t card = 0; card < heights.size(); ++card) {
        const float angle = 2 * std::numbers::pi_v<float> * static_cast<float>(card) / heights.size();
        const glm::vec3 outward(maths::cos(angle), 0, maths::sin(angle));
        const glm::vec3 sideways = 1.15F * glm::vec3(-outward.z, 0, outward.x);
        const auto mirrored = static_cast<float>(card % 2);
        const glm::vec3 foot = 0.08F * outward;
        const glm::vec3 rise = heights[card] * (glm::vec3(0, 1, 0) + leans[card] * outward);
        add_tuft_vertex(tuft, foot - rise * (buried_share / (1 - buried_share)), {0.5F, 1});
        add_tuft_vertex(tuft, foot + rise + sideways, {1 - mirrored, 0});
        add_tuft_vertex(tuft, foot + rise - sideways, {mirrored, 0});
    }
    for (std::size_t i = 0; i < tuft.vertices.size(); ++i) tuft.indices.push_back(static_cast<std::uint16_t>(i));
    return tuft;
}

// Two upright cards at right angles, which show the whole of a user's picture.
Grass crossed_cards(const Image& picture) {
    const float half_width = 0.5F * static_cast<float>(picture.width) / static_cast<float>(picture.height);
    Grass tuft;
    for (const glm::vec3& side : {glm::vec3(half_width, 0, 0), glm::vec3(0, 0, half_width)}) {
        add_tuft_vertex(tuft, -side, {0, 1});
        add_tuft_vertex(tuft, side, {1, 1});
        add_tuft_vertex(tuft, side + glm::vec3(0, 1, 0), {1, 0});
        add_tuft_vertex(tuft, -side + glm::vec3(0, 1, 0), {0, 0});
    }
    tuft.indices = {0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7};
    return tuft;
}

Grass choose_tuft_mesh(const GrassAssets& assets) {
    if (assets.tuft) return *assets.tuft;
    return assets.texture ? crossed_cards(*assets.texture) : fan_cards();
}

void paint_blade_row(Image& picture, int y, float centre, float half_width, const glm::vec3& middle) {
    for (int x = std::max(0, static_cast<int>(centre - half_width)); x < picture.width; ++x) {
        const auto left = static_cast<float>(x);
        const float cover = std::min(left + 1, centre + half_width) - std::max(left, centre - half_width);
        if (cover <= 0) break;
        // The two halves of a folded blade catch the light differently.
        const glm::vec3 colour = middle * (left + 0.5F < centre ? 1.08F : 0.92F);
        Rgba8& pixel = picture.at(x, y);
        if (cover < 0.5F && pixel[3] > to_byte(cover)) continue;
        pixel = {srgb_byte(colour.r), srgb_byte(colour.g), srgb_byte(colour.b), to_byte(cover + pixel[3] / 255.0F)};
    }
}

// One tapering blade that bows outward, within the card's triangle. `spread` runs from -1 at the left to 1.
void paint_blade(Image& picture, int blade, float spread) {
    // The default instance colours are pure greens. A straw-coloured blade brings them to the olive of real grass.
    constexpr glm::vec3 root_colour(0.15F, 0.09F, 0.035F);
    constexpr glm::vec3 tip_colour(0.85F, 0.42F, 0.17F);
    const float top = std::lerp(0.58F, 0.99F, random_unit(blade, 1));
    const float tip_x = spread * 0.47F * top;
    const float foot_x = (0.6F * spread + 0.8F * (random_unit(blade, 2) - 0.5F)) * 0.45F * buried_share;
    const float shade = std::lerp(0.6F, 1.25F, random_unit(blade, 3));
    const auto width = static_cast<float>(picture.width);

    for (int y = 0; y < picture.height; ++y) {
        const float up = 1 - (static_cast<float>(y) + 0.5F) / static_cast<float>(picture.height);
        if (up > top || up < 0.7F * buried_share) continue;
        const float along = std::max(0.0F, (up - buried_share) / (top - buried_share));
        const float centre = width * (0.5F + std::lerp(foot_x, tip_x, along * (0.45F + 0.55F * along)));
        const float half_width = width * 0.0085F * (1 - along * along * along);
        paint_blade_row(picture, y, centre, half_width, glm::mix(root_colour, tip_colour, along) * shade);
    }
}

// As one who stands in a meadow sees it: many thin blades, dark low down, with some straw among them.
void paint_near_blade(Image& picture, int blade) {
    const auto random = [&](int draw) { return random_unit(blade, draw, 1); };
    const bool is_stalk = blade % 13 == 12;
    const float top = is_stalk ? std::lerp(0.9F, 0.99F, random(0)) : std::lerp(0.5F, 0.9F, random(0));
    const float foot_x = (2 * random(1) - 1) * 0.42F * buried_share;
    const float tip_x = std::clamp(2.2F * foot_x + 0.5F * (random(2) - 0.5F), -0.47F * top, 0.47F * top);
    const glm::vec3 green = glm::mix(glm::vec3(0.42F, 0.5F, 0.36F), {0.68F, 0.68F, 0.5F}, random(3));
    const glm::vec3 own = is_stalk || random(4) < 0.06F ? glm::vec3(1, 0.75F, 0.95F) : green;
    const auto width = static_cast<float>(picture.width);
    for (int y = 0; y < picture.height; ++y) {
        const float up = 1 - (static_cast<float>(y) + 0.5F) / static_cast<float>(picture.height);
        if (up > top || up < 0.7F * buried_share) continue;
        const float along = std::max(0.0F, (up - buried_share) / (top - buried_share));
        const float centre = width * (0.5F + std::lerp(foot_x, tip_x, along * (0.3F + 0.7F * along * along)));
        const float ear = std::max(1 - 11 * std::abs(along - 0.91F), 0.0F) * (y % 3 == 0 ? 0.5F : 1);
        const float half_width = width * (is_stalk ? 0.0014F + 0.004F * ear : 0.0046F * (1 - along * along * along));
        const float height = std::max(up - buried_share, 0.0F) / (1 - buried_share);
        paint_blade_row(picture, y, centre, half_width, own * std::min(0.16F + 1.35F * height, 0.92F));
    }
}

Image paint_near_blades() {
    Image picture{512, 128, std::vector<Rgba8>(std::size_t{512} * 128)};
    for (int blade = 0; blade < 40; ++blade) paint_near_blade(picture, blade);
    return picture;
}

Image paint_blades() {
    constexpr int blades = 19;
    Image picture{256, 128, std::vector<Rgba8>(256 * 128)};
    // A stride of 7 paints neighbours far apart in time, so that they overlap both ways.
    for (int blade = 0; blade < blades; ++blade) {
        paint_blade(picture, blade, 2 * (static_cast<float>(blade * 7 % blades) + random_unit(blade)) / blades - 1);
    }
    return picture;
}

struct TuftBox {
    glm::vec3 low{HUGE_VALF};
    glm::vec3 high{-HUGE_VALF};
};

TuftBox box_of(const Grass& tuft) {
    TuftBox box;
    for (const GrassVertex& vertex : tuft.vertices) {
        const glm::vec3 position(vertex.position[0], vertex.position[1], vertex.position[2]);
        box = {glm::min(box.low, position), glm::max(box.high, position)};
    }
    return box;
}

// The origin is the root, unless the mesh was modelled somewhere else: then the middle of its underside is.
void fit_to_height(Grass& tuft, double height) {
    const auto [low, high] = box_of(tuft);
    const glm::vec3 extent = high - low;
    const float longest = std::max({extent.x, extent.y, extent.z});
    const bool rooted = glm::length(glm::clamp(glm::vec3(0), low, high)) <= 0.1F * longest && high.y > -1.5F * low.y;
    const glm::vec3 root = rooted ? glm::vec3(0) : glm::vec3((low.x + high.x) / 2, low.y, (low.z + high.z) / 2);
    // A mesh that lies flat, such as a fallen leaf, has no height to go by.
    const double size = high.y - root.y > 0.01F * longest ? high.y - root.y : longest;
    if (!(size > 0)) return;
    for (GrassVertex& vertex : tuft.vertices) {
        for (int axis = 0; axis < 3; ++axis) {
            vertex.position[axis] = static_cast<float>((vertex.position[axis] - root[axis]) / size * height);
        }
    }
}

void project_texture(Grass& tuft) {
    const auto [low, high] = box_of(tuft);
    const glm::vec3 extent = glm::max(high - low, 1e-20F);
    const int across = extent.x >= extent.z ? 0 : 2;
    for (GrassVertex& vertex : tuft.vertices) {
        vertex.uv = {(vertex.position[across] - low[across]) / extent[across],
                     (high.y - vertex.position[1]) / extent.y};
    }
}

}  // namespace

std::size_t tuft_triangle_count(const GrassAssets& assets) {
    return choose_tuft_mesh(assets).indices.size() / 3;
}

Grass make_tuft(const GrassAssets& assets, double height, Remarks& remarks, Look look) {
    Grass tuft = choose_tuft_mesh(assets);
    fit_to_height(tuft, height);

    const auto is_unmapped = [&](const GrassVertex& vertex) { return vertex.uv == tuft.vertices.front().uv; };
    if (assets.texture && std::ranges::all_of(tuft.vertices, is_unmapped)) {
        remarks.warnings.emplace_back(
            "the --grass-mesh has no texture coordinates, so the --grass-texture is projected onto it from the side");
        project_texture(tuft);
    }
    if (assets.texture && std::ranges::all_of(assets.texture->pixels, [](const Rgba8& p) { return p[3] < 128; })) {
        remarks.warnings.emplace_back(
            "the grass is invisible: no pixel of the --grass-texture is more than half opaque; paint the blades solid");
    }

    // The built-in blades would cut holes in a mesh that was not made for them.
    const Image white{1, 1, {{255, 255, 255, 255}}};
    const auto paint = look == Look::life ? paint_near_blades : paint_blades;
    std::vector<Image> levels =
        assets.texture ? cutout_levels(*assets.texture) : cutout_levels(assets.tuft ? white : paint());
    tuft.texture = mipmapped_texture(std::move(levels), TextureFormat::bc3_srgb);
    return tuft;
}

}  // namespace terrabake
