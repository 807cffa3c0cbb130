// Tall grass is thousands of cards deep. So each tile of the picture takes its cards nearest first, passes over their
// clear parts, and stops once all that is left lies behind what it shows (Greene, Kass and Miller, "Hierarchical
// Z-Buffer Visibility", 1993).
#include "write/preview/tufts.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "core/colour.h"
#include "core/grass_pose.h"

namespace terrabake {
namespace {

constexpr int tile_side = band_rows;
constexpr int cell_side = 4;
constexpr int cells_along = tile_side / cell_side;

// By the longer side of a card's box. A tiny one is not worth sorting, and a small one has no clear part to skip.
constexpr int tiny_card_pixels = 16;
constexpr int large_card_pixels = 48;
/// In a tile with more cards than this, large ones are textured once a pixel rather than at every sample.
constexpr std::size_t crowd_of_cards = 48;

float least_over(const glm::dvec3& plane, const PixelBox& box) {
    return static_cast<float>(plane.x * (plane.x > 0 ? box.first.x : box.end.x) +
                              plane.y * (plane.y > 0 ? box.first.y : box.end.y) + plane.z);
}

float farthest_in(const BandBuffer& buffer, const PixelBox& box) {
    std::array<float, pixel_samples> farthest{};
    for (int y = box.first.y; y < box.end.y; ++y) {
        for (int x = box.first.x; x < box.end.x; ++x) {
            const PixelSamples& pixel = buffer.pixels[buffer.index(x, y)];
            for (int i = 0; i < pixel_samples; ++i) farthest[i] = std::max(farthest[i], pixel.depth[i]);
        }
    }
    return std::ranges::max(farthest);
}

}  // namespace

/// One triangle of one tuft.
struct TuftPainter::Card {
    ScreenTriangle triangle;
    PixelBox box;
    bool is_large;
    glm::dvec3 depth_plane;
    glm::dmat3 uv_planes;  ///< Takes (x, y, 1) to a homogeneous uv.
    glm::mat3 positions;
    glm::mat3 normals;
    glm::mat3x2 uvs;
    glm::vec3 tint;
};

struct TuftPainter::Tile {
    PixelBox box;
    std::vector<std::pair<float, std::uint32_t>> cards;  ///< Each with its least depth here.
};

TuftPainter::TuftPainter(const Grass& grass, const Screen& screen, const Shader& shader)
    : grass_(grass),
      screen_(screen),
      shader_(shader),
      blades_(grass.texture, Sampler::Edge::clamp),
      blade_map_(grass.texture),
      mean_texel_(blades_.sample({}, {1, 0}, {0, 1})),
      tufts_(screen) {
    float reach = 0;
    for (const GrassVertex& vertex : grass.vertices) {
        reach = std::max(reach, glm::length(glm::make_vec3(vertex.position.data())));
    }
    // The most that each clip coordinate changes over a metre.
    const glm::dmat4 rows = glm::transpose(screen.to_pixels);
    glm::vec4 per_metre;
    for (int i = 0; i < 4; ++i) per_metre[i] = static_cast<float>(glm::length(glm::dvec3(rows[i])));

    // Seen from above, the tips that are nearest hide the most.
    std::vector<std::pair<float, std::uint32_t>> order;
    order.reserve(grass.instances.size());
    for (std::uint32_t tuft = 0; tuft < grass.instances.size(); ++tuft) {
        const GrassPose pose = pose_of(grass, grass.instances[tuft]);
        order.emplace_back(screen.project(pose.position + glm::vec3(0, reach * pose.scale / 2, 0)).z, tuft);
    }
    std::ranges::sort(order);

    for (const auto& [depth, tuft] : order) {
        const GrassPose pose = pose_of(grass, grass.instances[tuft]);
        const glm::vec4 low = screen.project(pose.position) - per_metre * (reach * pose.scale);
        const glm::vec4 high = screen.project(pose.position) + per_metre * (reach * pose.scale);
        if (high.z < 0) continue;
        PixelBox box = screen.picture;
        if (low.w > 0) {
            const glm::vec2 size = screen.picture.end;
            box.first = glm::clamp(glm::vec2(low) / high.w, glm::vec2(0), size);
            box.end = glm::clamp(glm::vec2(high) / low.w + 1.0F, glm::vec2(0), size);
        }
        tufts_.add(box, tuft);
    }
}

void TuftPainter::draw(BandBuffer& buffer) const {
    if (tufts_.of(buffer).empty()) return;
    buffer.cutout_colours.resize(buffer.pixels.size());
    const std::vector<Card> cards = set_cards_up(buffer);
    std::vector<Tile> tiles;
    for (int x = 0; x < buffer.box.end.x; x += tile_side) {
        tiles.push_back({{{x, buffer.box.first.y}, {std::min(x + tile_side, buffer.box.end.x), buffer.box.end.y}}});
    }
    for (std::uint32_t i = 0; i < cards.size(); ++i) {
        const auto [left, right] = cards[i].triangle.columns_within(cards[i].box);
        for (int column = left / tile_side; column * tile_side < right; ++column) {
            tiles[column].cards.emplace_back(least_over(cards[i].depth_plane, tiles[column].box), i);
        }
    }
    for (Tile& tile : tiles) draw_tile(tile, cards, buffer);
}

std::vector<TuftPainter::Card> TuftPainter::set_cards_up(BandBuffer& buffer) const {
    std::vector<Card> cards;
    for (const std::uint32_t tuft : tufts_.of(buffer)) {
        const GrassInstance& instance = grass_.instances[tuft];
        const GrassPose pose = pose_of(grass_, instance);
        glm::vec3 tint;
        for (int i = 0; i < 3; ++i) tint[i] = linear_of_byte(instance.colour[i]);

        for (std::size_t first = 0; first + 2 < grass_.indices.size(); first += 3) {
            const auto vertex = [&](int i) -> const GrassVertex& { return grass_.vertices[grass_.indices[first + i]]; };
            glm::mat3 positions;
            ClipTriangle corners;
            for (int i = 0; i < 3; ++i) {
                positions[i] = pose.position + pose.rotation * (pose.scale * glm::make_vec3(vertex(i).position.data()));
                corners[i] = screen_.project(positions[i]);
            }
            const PixelBox box = box_around(corners, buffer.box);
            if (box.empty()) continue;
            const PixelBox whole = box_around(corners, screen_.picture);
            const int pixels = std::max(whole.end.x - whole.first.x, whole.end.y - whole.first.y);
            Card card{.triangle = ScreenTriangle(corners),
                      .box = box,
                      .is_large = pixels > large_card_pixels,
                      .positions = positions,
                      .tint = tint};
            glm::dmat3 homogeneous_uvs;
            for (int i = 0; i < 3; ++i) {
                card.normals[i] = pose.rotation * glm::make_vec3(vertex(i).normal.data());
                card.uvs[i] = glm::make_vec2(vertex(i).uv.data());
                homogeneous_uvs[i] = {card.uvs[i], 1};
            }
            if (pixels <= tiny_card_pixels) {
                draw_by_sample(card, box, buffer);
            } else if (card.triangle.has_area()) {
                card.depth_plane = card.triangle.depth_plane();
                card.uv_planes = homogeneous_uvs * card.triangle.share_planes();
                cards.push_back(card);
            }
        }
    }
    return cards;
}

void TuftPainter::draw_tile(Tile& tile, const std::vector<Card>& cards, BandBuffer& buffer) const {
    if (tile.cards.empty()) return;
    std::array<PixelBox, std::size_t{cells_along} * cells_along> cells;
    std::array<float, cells.size()> farthest;
    for (int i = 0; i < std::ssize(cells); ++i) {
        const glm::ivec2 first = tile.box.first + cell_side * glm::ivec2(i % cells_along, i / cells_along);
        cells[i] = {first, glm::min(first + cell_side, tile.box.end)};
        farthest[i] = farthest_in(buffer, cells[i]);
    }
    const bool is_crowded = tile.cards.size() > crowd_of_cards;
    // A heap, since most are never reached.
    auto& waiting = tile.cards;
    std::ranges::make_heap(waiting, std::greater{});
    while (!waiting.empty() && waiting.front().first < std::ranges::max(farthest)) {
        const Card& card = cards[waiting.front().second];
        std::ranges::pop_heap(waiting, std::greater{});
        waiting.pop_back();
        const bool is_hasty = is_crowded && card.is_large;
        if (is_hasty && is_clear(card, tile.box)) continue;
        for (std::size_t i = 0; i < cells.size(); ++i) {
            const PixelBox box{glm::max(cells[i].first, card.box.first), glm::min(cells[i].end, card.box.end)};
            if (box.empty() || least_over(card.depth_plane, box) >= farthest[i]) continue;
            if (is_hasty && is_clear(card, box)) continue;
            if (is_hasty ? draw_by_pixel(card, box, buffer) : draw_by_sample(card, box, buffer)) {
                farthest[i] = farthest_in(buffer, cells[i]);
            }
        }
    }
}

bool TuftPainter::is_clear(const Card& card, const PixelBox& box) const {
    glm::dvec2 low(HUGE_VAL);
    glm::dvec2 high(-HUGE_VAL);
    // Half a pixel more each way, for the reach of the filter.
    for (const double y : {box.first.y - 0.5, box.end.y + 0.5}) {
        for (const double x : {box.first.x - 0.5, box.end.x + 0.5}) {
            const glm::dvec3 uv = card.uv_planes * glm::dvec3(x, y, 1);
            if (!(uv.z > 0)) return false;
            low = glm::min(low, glm::dvec2(uv) / uv.z);
            high = glm::max(high, glm::dvec2(uv) / uv.z);
        }
    }
    return blade_map_.is_clear(low, high);
}

glm::vec4 TuftPainter::texel_at(const Card& card, const glm::mat3& shares) const {
    return blades_.sample(card.uvs * shares[0], card.uvs * shares[1], card.uvs * shares[2]);
}

glm::vec3 TuftPainter::colour_at(const Card& card, const glm::mat3& shares, const glm::vec4& texel) const {
    const glm::mat3 at = card.positions * shares;
    return shader_.grass_colour({at[0], at[1], at[2], card.normals * shares[0]}, card.tint, texel, mean_texel_);
}

bool TuftPainter::draw_by_sample(const Card& card, const PixelBox& box, BandBuffer& buffer) const {
    bool drew = false;
    card.triangle.scan(box, [&](int x, int y, int sample, float depth) {
        const std::size_t pixel = buffer.index(x, y);
        if (depth >= buffer.pixels[pixel].depth[sample]) return;
        const glm::mat3 shares = card.triangle.shares_at(glm::dvec2(x, y) + 0.5 + sample_offsets[sample]);
        const glm::vec4 texel = texel_at(card, shares);
        if (texel.a < 0.5F) return;
        buffer.set_cutout(pixel, sample, depth, colour_at(card, shares, texel));
        drew = true;
    });
    return drew;
}

bool TuftPainter::draw_by_pixel(const Card& card, const PixelBox& box, BandBuffer& buffer) const {
    const auto texture_side = static_cast<float>(std::max(grass_.texture.width, grass_.texture.height));
    const auto depth_slack = static_cast<float>(std::abs(card.depth_plane.x) + std::abs(card.depth_plane.y)) / 2;
    bool drew = false;
    for (int y = box.first.y; y < box.end.y; ++y) {
        const auto [left, right] = card.triangle.columns_within({{box.first.x, y}, {box.end.x, y + 1}});
        for (int x = left; x < right; ++x) {
            const std::size_t pixel = buffer.index(x, y);
            const glm::dvec3 centre(x + 0.5, y + 0.5, 1);
            const auto& depths = buffer.pixels[pixel].depth;
            if (glm::dot(card.depth_plane, centre) - depth_slack >= std::ranges::max(depths)) continue;

            const glm::mat3 shares = card.triangle.shares_at(centre);
            const glm::mat3x2 uv = card.uvs * shares;
            const glm::vec4 texel = blades_.sample(uv[0], uv[1], uv[2]);
            // Alpha is taken as linear across the pixel. Its slope matters only where it may pass one half.
            const glm::vec2 texels = (glm::abs(uv[1]) + glm::abs(uv[2])) * texture_side;
            glm::vec2 slope(0);
            if (std::abs(texel.a - 0.5F) < std::min(0.3F, (texels.x + texels.y) / 2)) {
                for (int i = 0; i < 2; ++i)
                    slope[i] = 2 * (blades_.sample(uv[0] + uv[i + 1] / 2.0F, uv[1], uv[2]).a - texel.a);
            } else if (texel.a < 0.5F) {
                continue;
            }
            std::optional<glm::vec3> colour;
            card.triangle.scan({{x, y}, {x + 1, y + 1}}, [&](int, int, int sample, float depth) {
                if (depth >= depths[sample] || texel.a + glm::dot(slope, glm::vec2(sample_offsets[sample])) < 0.5F)
                    return;
                if (!colour) colour = colour_at(card, shares, texel);
                buffer.set_cutout(pixel, sample, depth, *colour);
                drew = true;
            });
        }
    }
    return drew;
}

}  // namespace terrabake
