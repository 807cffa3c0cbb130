// Tall grass is thousands of cards deep. So each tile of the picture takes its cards nearest first, passes over their
// clear parts, and stops once all that is left lies behind what it shows (Greene, Kass and Miller, "Hierarchical
// Z-Buffer Visibility", 1993).
#include "write/preview/plants.h"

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
#include "core/maths.h"
#include "core/tuft_part.h"
#include "vegetation/vegetation.h"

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

/// From 0 to 1, and evenly spread over the samples of each pixel and of its neighbours.
float dither_at(int x, int y, int sample) {
    return (static_cast<float>(sample) + static_cast<float>((x + 2 * y) % 4) / 4 + 0.125F) / pixel_samples;
}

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

/// One triangle of one plant.
struct PlantPainter::Card {
    ScreenTriangle triangle;
    PixelBox box;
    bool is_large;
    glm::dvec3 depth_plane;
    glm::dmat3 uv_planes;  ///< Takes (x, y, 1) to a homogeneous uv.
    glm::mat3 positions;
    glm::mat3 normals;
    glm::mat3x2 uvs;
    glm::mat3x4 colours;  ///< With the share of sky light.
    const Plant* plant;
};

struct PlantPainter::Tile {
    PixelBox box;
    std::vector<std::pair<float, std::uint32_t>> cards;  ///< Each with its least depth here.
};

PlantPainter::PlantPainter(const Terrain& root, std::span<const PlantedTile> tiles, std::size_t triangles)
    : tiles_(tiles.begin(), tiles.end()), tuft_(tuft_part(root.grass)) {
    const Skin* blades = add_skin(root.grass.texture, Sampler::Edge::clamp);
    if (!tiles_.empty()) {
        const glm::vec3 place = tiles_.front().shader->turf_texel_place();
        const glm::vec2 texel = maths::exp2(place.z) / glm::vec2(root.grass.texture.width, root.grass.texture.height);
        turf_texel_ = blades->sampler.sample(place, {texel.x, 0}, {0, texel.y});
    }
    const Skin* white = &skins_.emplace_back(Skin{{}, BladeMap({}), 1});
    std::vector<std::vector<const Skin*>> skins;
    for (const Species& species : root.scatter) {
        skins.push_back({white});
        for (const Texture& texture : species.textures) skins.back().push_back(add_skin(texture, Sampler::Edge::wrap));
    }

    std::deque<Vegetation> vegetation;
    std::vector<VegetationInSight> in_sight;
    for (const PlantedTile& tile : tiles_)
        in_sight.push_back({&vegetation.emplace_back(root, *tile.terrain), tile.sight});
    std::vector<VisiblePlants> visible = select_plants(in_sight, triangles);
    for (std::size_t i = 0; i < tiles_.size(); ++i) {
        const Grass& table = tiles_[i].terrain->grass;
        if (tiles_[i].sight.grass && root.grass_cover.density.levels.empty()) {
            for (const GrassInstance& tuft : table.instances)
                visible[i].tufts.push_back({pose_of(table, tuft), tuft.colour});
        }
        add_plants(tuft_, blades, tiles_[i], visible[i].tufts);
        for (const PlantBatch& batch : visible[i].batches) {
            for (const SpeciesPart& part : root.scatter[batch.species].levels[batch.level]) {
                add_plants(part, skins[batch.species][part.texture + 1], tiles_[i], batch.plants);
            }
        }
    }
    if (!plants_.empty()) sort_into_bands();
}

const PlantPainter::Skin* PlantPainter::add_skin(const Texture& texture, Sampler::Edge edge) {
    const auto side = static_cast<float>(std::max(texture.width, texture.height));
    return &skins_.emplace_back(Skin{Sampler(texture, edge), BladeMap(texture), side});
}

void PlantPainter::add_plants(const SpeciesPart& part, const Skin* skin, const PlantedTile& tile,
                              const std::vector<PlantPose>& poses) {
    float reach = 0;
    for (const SpeciesVertex& vertex : part.vertices) {
        reach = std::max(reach, glm::length(glm::make_vec3(vertex.position.data())));
    }
    for (PlantPose at : poses) {
        if (part.faces_eye) {
            const glm::vec3 up = at.pose.rotation * glm::vec3(0, 1, 0);
            const glm::vec3 right = tile.shader->card_right(at.pose.position, up);
            at.pose.rotation = glm::quat_cast(glm::mat3(right, up, glm::cross(right, up)));
        }
        plants_.push_back({&part, skin, &tile, at, reach * at.pose.scale * std::max(at.girth, 1.0F)});
    }
}

void PlantPainter::sort_into_bands() {
    const Screen& screen = *tiles_.front().screen;
    bands_.emplace(screen);
    // The most that each clip coordinate changes over a metre, on any tile.
    const glm::dmat4 rows = glm::transpose(screen.to_pixels);
    glm::vec4 per_metre;
    for (int i = 0; i < 4; ++i) per_metre[i] = static_cast<float>(glm::length(glm::dvec3(rows[i])));

    // Seen from above, the tips that are nearest hide the most.
    std::vector<std::pair<float, std::uint32_t>> order;
    order.reserve(plants_.size());
    for (std::uint32_t i = 0; i < plants_.size(); ++i) {
        const Plant& plant = plants_[i];
        order.emplace_back(plant.tile->screen->project(plant.at.pose.position + glm::vec3(0, plant.reach / 2, 0)).z, i);
    }
    std::ranges::sort(order);

    for (const auto& [depth, i] : order) {
        const glm::vec4 root = plants_[i].tile->screen->project(plants_[i].at.pose.position);
        const glm::vec4 low = root - per_metre * plants_[i].reach;
        const glm::vec4 high = root + per_metre * plants_[i].reach;
        if (high.z < 0) continue;
        PixelBox box = screen.picture;
        if (low.w > 0) {
            const glm::vec2 size = screen.picture.end;
            box.first = glm::clamp(glm::vec2(low) / high.w, glm::vec2(0), size);
            box.end = glm::clamp(glm::vec2(high) / low.w + 1.0F, glm::vec2(0), size);
        }
        bands_->add(box, i);
    }
}

void PlantPainter::draw(BandBuffer& buffer) const {
    if (!bands_ || bands_->of(buffer).empty()) return;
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

std::vector<PlantPainter::Card> PlantPainter::set_cards_up(BandBuffer& buffer) const {
    std::vector<Card> cards;
    std::vector<glm::vec3> placed;
    std::vector<glm::vec4> projected;
    for (const std::uint32_t number : bands_->of(buffer)) {
        const Plant& plant = plants_[number];
        const SpeciesPart& part = *plant.part;
        const GrassPose& pose = plant.at.pose;
        const glm::vec4 tint = linear_with_alpha({plant.at.colour[0], plant.at.colour[1], plant.at.colour[2], 255});
        const Screen& screen = *plant.tile->screen;
        const glm::vec3 scale = pose.scale * glm::vec3(plant.at.girth, 1, plant.at.girth);
        placed.clear();
        projected.clear();
        for (const SpeciesVertex& vertex : part.vertices) {
            placed.push_back(pose.position + pose.rotation * (scale * glm::make_vec3(vertex.position.data())));
            projected.push_back(screen.project(placed.back()));
        }

        for (std::size_t first = 0; first + 2 < part.indices.size(); first += 3) {
            const std::uint32_t* index = &part.indices[first];
            const auto vertex = [&](int i) -> const SpeciesVertex& { return part.vertices[index[i]]; };
            const ClipTriangle corners{projected[index[0]], projected[index[1]], projected[index[2]]};
            const PixelBox box = box_around(corners, buffer.box);
            if (box.empty()) continue;
            const PixelBox whole = box_around(corners, screen.picture);
            const int pixels = std::max(whole.end.x - whole.first.x, whole.end.y - whole.first.y);
            Card card{.triangle = ScreenTriangle(corners),
                      .box = box,
                      .is_large = pixels > large_card_pixels,
                      .positions = {placed[index[0]], placed[index[1]], placed[index[2]]},
                      .plant = &plant};
            glm::dmat3 homogeneous_uvs;
            for (int i = 0; i < 3; ++i) {
                card.normals[i] = pose.rotation * glm::make_vec3(vertex(i).normal.data());
                card.uvs[i] = glm::make_vec2(vertex(i).uv.data());
                card.colours[i] = tint * linear_with_alpha(vertex(i).colour);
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

void PlantPainter::draw_tile(Tile& tile, const std::vector<Card>& cards, BandBuffer& buffer) const {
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

bool PlantPainter::is_clear(const Card& card, const PixelBox& box) const {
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
    const bool repeats = std::min(low.x, low.y) < 0 || std::max(high.x, high.y) > 1;
    return (card.plant->part == &tuft_ || !repeats) && card.plant->skin->blades.is_clear(low, high);
}

glm::vec4 PlantPainter::texel_at(const Card& card, const glm::mat3& shares) const {
    return card.plant->skin->sampler.sample(card.uvs * shares[0], card.uvs * shares[1], card.uvs * shares[2]);
}

glm::vec3 PlantPainter::colour_at(const Card& card, const glm::mat3& shares, const glm::vec4& texel) const {
    const glm::mat3 at = card.positions * shares;
    const glm::vec4 colour = card.colours * shares[0];
    Fragment fragment{at[0], at[1], at[2], card.normals * shares[0]};
    fragment.shade = 1 - glm::clamp(colour.a, 0.0F, 1.0F);
    const Plant& plant = *card.plant;
    const Shader& shader = *plant.tile->shader;
    if (plant.part == &tuft_) return shader.grass_colour(fragment, colour, texel, turf_texel_);
    return shader.plant_colour(fragment, colour * texel, at[0].y - plant.at.pose.position.y, plant.part->is_foliage);
}

bool PlantPainter::draw_by_sample(const Card& card, const PixelBox& box, BandBuffer& buffer) const {
    bool drew = false;
    card.triangle.scan(box, [&](int x, int y, int sample, float depth) {
        const std::size_t pixel = buffer.index(x, y);
        if (depth >= buffer.pixels[pixel].depth[sample] || !card.plant->at.shows_at(dither_at(x, y, sample))) return;
        const glm::mat3 shares = card.triangle.shares_at(glm::dvec2(x, y) + 0.5 + sample_offsets[sample]);
        const glm::vec4 texel = texel_at(card, shares);
        if (texel.a < 0.5F) return;
        buffer.set_cutout(pixel, sample, depth, colour_at(card, shares, texel));
        drew = true;
    });
    return drew;
}

bool PlantPainter::draw_by_pixel(const Card& card, const PixelBox& box, BandBuffer& buffer) const {
    const auto texture_side = card.plant->skin->side;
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
            const glm::vec4 texel = card.plant->skin->sampler.sample(uv[0], uv[1], uv[2]);
            // Alpha is taken as linear across the pixel. Its slope matters only where it may pass one half.
            const glm::vec2 texels = (glm::abs(uv[1]) + glm::abs(uv[2])) * texture_side;
            glm::vec2 slope(0);
            if (std::abs(texel.a - 0.5F) < std::min(0.3F, (texels.x + texels.y) / 2)) {
                for (int i = 0; i < 2; ++i)
                    slope[i] =
                        2 * (card.plant->skin->sampler.sample(uv[0] + uv[i + 1] / 2.0F, uv[1], uv[2]).a - texel.a);
            } else if (texel.a < 0.5F) {
                continue;
            }
            std::optional<glm::vec3> colour;
            card.triangle.scan({{x, y}, {x + 1, y + 1}}, [&](int, int, int sample, float depth) {
                if (depth >= depths[sample] || texel.a + glm::dot(slope, glm::vec2(sample_offsets[sample])) < 0.5F)
                    return;
                if (!card.plant->at.shows_at(dither_at(x, y, sample))) return;
                if (!colour) colour = colour_at(card, shares, texel);
                buffer.set_cutout(pixel, sample, depth, *colour);
                drew = true;
            });
        }
    }
    return drew;
}

}  // namespace terrabake
