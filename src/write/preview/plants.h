#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <glm/vec3.hpp>
#include <optional>
#include <span>
#include <vector>

#include "terrabake/terrain.h"
#include "vegetation/sight.h"
#include "write/preview/band.h"
#include "write/preview/blade_map.h"
#include "write/preview/sampler.h"
#include "write/preview/shading.h"

namespace terrabake {

/// A terrain, or a tile of a world, with what sees and shades it in its own space.
struct PlantedTile {
    const Terrain* terrain;
    Sight sight;
    const Screen* screen;
    const Shader* shader;
};

/// Draws grass and species, at a cost that follows what is seen rather than what is hidden. Its arguments must outlive
/// it.
class PlantPainter {
public:
    /// `root` has the meshes. `triangles` is the budget of the meadow and the species.
    PlantPainter(const Terrain& root, std::span<const PlantedTile> tiles, std::size_t triangles = 2'000'000);
    PlantPainter(const Terrain& terrain, const Sight& sight, const Screen& screen, const Shader& shader)
        : PlantPainter(terrain, std::array{PlantedTile{&terrain, sight, &screen, &shader}}) {}

    void draw(BandBuffer& buffer) const;

private:
    /// A texture, ready to be alpha-tested.
    struct Skin {
        Sampler sampler;
        BladeMap blades;
        float side;
    };

    struct Plant {
        const SpeciesPart* part;
        const Skin* skin;
        const PlantedTile* tile;
        PlantPose at;
        float reach;  ///< From the root to the farthest vertex.
    };

    struct Card;
    struct Tile;

    const Skin* add_skin(const Texture& texture, Sampler::Edge edge);
    void add_plants(const SpeciesPart& part, const Skin* skin, const PlantedTile& tile,
                    const std::vector<PlantPose>& poses);
    void sort_into_bands();
    /// Draws the tiny cards, and returns the others.
    std::vector<Card> set_cards_up(BandBuffer& buffer) const;
    void draw_tile(Tile& tile, const std::vector<Card>& cards, BandBuffer& buffer) const;
    bool is_clear(const Card& card, const PixelBox& box) const;
    /// These return whether they drew anything.
    bool draw_by_sample(const Card& card, const PixelBox& box, BandBuffer& buffer) const;
    bool draw_by_pixel(const Card& card, const PixelBox& box, BandBuffer& buffer) const;
    glm::vec4 texel_at(const Card& card, const glm::mat3& shares) const;
    glm::vec3 colour_at(const Card& card, const glm::mat3& shares, const glm::vec4& texel) const;

    std::vector<PlantedTile> tiles_;
    SpeciesPart tuft_;
    std::deque<Skin> skins_;  ///< The grass's comes first.
    glm::vec3 turf_texel_{1};
    std::vector<Plant> plants_;
    std::optional<BandLists<std::uint32_t>> bands_;  ///< Nearest first.
};

}  // namespace terrabake
