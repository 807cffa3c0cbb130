#include "write/preview/tufts.h"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "core/colour.h"
#include "core/grass_pose.h"

namespace terrabake {
namespace {

constexpr int tile_side = 4;
/// A card with more pixels than this along its box is shaded once a pixel, and is tested against whole tiles.
constexpr int large_card_pixels = 48;

}  // namespace

/// One triangle of one tuft.
struct TuftPainter::Card {
    ScreenTriangle triangle;
    glm::mat3 positions;
    glm::mat3 normals;
    glm::mat3x2 uvs;
    glm::vec3 tint;
};

/// A depth that no sample of a tile lies beyond, after Greene, Kass and Miller, "Hierarchical Z-Buffer Visibility".
class TuftPainter::Tiles {
public:
    explicit Tiles(const BandBuffer& buffer)
        : buffer_(buffer),
          columns_((buffer.box.end.x + tile_side - 1) / tile_side),
          farthest_(static_cast<std::size_t>(columns_) * band_rows / tile_side, unmeasured) {}

    /// Calls `draw(tile)` for the tiles of `box` where the triangle may show. That returns whether it drew anything.
    template <class Draw>
    void for_each_open(const ScreenTriangle& triangle, const PixelBox& box, Draw draw) {
        for (int y = box.first.y / tile_side * tile_side; y < box.end.y; y += tile_side) {
            const auto [left, right] = triangle.columns_within({{box.first.x, y}, {box.end.x, y + tile_side}});
            for (int x = left / tile_side * tile_side; x < right; x += tile_side) {
                const PixelBox tile{{x, y}, glm::min(glm::ivec2(x, y) + tile_side, buffer_.box.end)};
                float& farthest = farthest_[(y - buffer_.box.first.y) / tile_side * columns_ + x / tile_side];
                if (farthest == unmeasured) farthest = measure(tile);
                if (triangle.least_depth(tile) < farthest && draw(tile)) farthest = unmeasured;
            }
        }
    }

private:
    static constexpr float unmeasured = -1;

    float measure(const PixelBox& tile) const {
        std::array<float, pixel_samples> farthest{};
        for (int y = tile.first.y; y < tile.end.y; ++y) {
            for (int x = tile.first.x; x < tile.end.x; ++x) {
                const PixelSamples& pixel = buffer_.pixels[buffer_.index(x, y)];
                for (int i = 0; i < pixel_samples; ++i) farthest[i] = std::max(farthest[i], pixel.depth[i]);
            }
        }
        return std::ranges::max(farthest);
    }

    const BandBuffer& buffer_;
    int columns_;
    std::vector<float> farthest_;
};

TuftPainter::TuftPainter(const Grass& grass, const Screen& screen, const Shader& shader)
    : grass_(grass),
      screen_(screen),
      shader_(shader),
      blades_(grass.texture, Sampler::Edge::clamp),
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
    Tiles tiles(buffer);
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
            Card card{ScreenTriangle(corners), positions, {}, {}, tint};
            for (int i = 0; i < 3; ++i) {
                card.normals[i] = pose.rotation * glm::make_vec3(vertex(i).normal.data());
                card.uvs[i] = glm::make_vec2(vertex(i).uv.data());
            }
            const PixelBox whole = box_around(corners, screen_.picture);
            const bool is_large =
                std::max(whole.end.x - whole.first.x, whole.end.y - whole.first.y) > large_card_pixels;
            if (is_large) {
                tiles.for_each_open(card.triangle, box,
                                    [&](const PixelBox& tile) { return draw_large(card, tile, buffer); });
            } else {
                draw_small(card, box, buffer);
            }
        }
    }
}

glm::vec4 TuftPainter::texel_at(const Card& card, const glm::mat3& shares) const {
    return blades_.sample(card.uvs * shares[0], card.uvs * shares[1], card.uvs * shares[2]);
}

glm::vec3 TuftPainter::colour_at(const Card& card, const glm::mat3& shares, const glm::vec4& texel) const {
    const glm::mat3 at = card.positions * shares;
    return shader_.grass_colour({at[0], at[1], at[2], card.normals * shares[0]}, card.tint, texel, mean_texel_);
}

void TuftPainter::draw_small(const Card& card, const PixelBox& box, BandBuffer& buffer) const {
    card.triangle.scan(box, [&](int x, int y, int sample, float depth) {
        const std::size_t pixel = buffer.index(x, y);
        if (depth >= buffer.pixels[pixel].depth[sample]) return;
        const glm::mat3 shares = card.triangle.shares_at(glm::dvec2(x, y) + 0.5 + sample_offsets[sample]);
        const glm::vec4 texel = texel_at(card, shares);
        if (texel.a >= 0.5F) buffer.set_cutout(pixel, sample, depth, colour_at(card, shares, texel));
    });
}

bool TuftPainter::draw_large(const Card& card, const PixelBox& box, BandBuffer& buffer) const {
    std::size_t current = buffer.pixels.size();
    glm::mat3 shares(0);
    glm::vec4 centre(0);
    std::optional<glm::vec3> colour;
    bool drew = false;
    card.triangle.scan(box, [&](int x, int y, int sample, float depth) {
        const std::size_t pixel = buffer.index(x, y);
        if (depth >= buffer.pixels[pixel].depth[sample]) return;
        if (pixel != current) {
            current = pixel;
            shares = card.triangle.shares_at(glm::dvec2(x, y) + 0.5);
            centre = texel_at(card, shares);
            colour.reset();
        }
        // The texture is filtered over a pixel, so alpha passes one half within it only if it is near that here.
        glm::vec4 texel = centre;
        if (std::abs(centre.a - 0.5F) < 0.35F) {
            const glm::vec2 offset = sample_offsets[sample];
            texel = texel_at(card, {shares * glm::vec3(1, offset), shares[1], shares[2]});
        }
        if (texel.a < 0.5F) return;
        if (!colour) colour = colour_at(card, shares, texel);
        buffer.set_cutout(pixel, sample, depth, *colour);
        drew = true;
    });
    return drew;
}

}  // namespace terrabake
