#pragma once

#include <cstdint>
#include <glm/vec3.hpp>
#include <vector>

#include "terrabake/terrain.h"
#include "write/preview/band.h"
#include "write/preview/blade_map.h"
#include "write/preview/sampler.h"
#include "write/preview/shading.h"

namespace terrabake {

/// Draws the grass, at a cost that follows what is seen rather than what is hidden. Its arguments must outlive it.
class TuftPainter {
public:
    TuftPainter(const Grass& grass, const Screen& screen, const Shader& shader);

    void draw(BandBuffer& buffer) const;

private:
    struct Card;
    struct Tile;

    /// Draws the tiny cards, and returns the others.
    std::vector<Card> set_cards_up(BandBuffer& buffer) const;
    void draw_tile(Tile& tile, const std::vector<Card>& cards, BandBuffer& buffer) const;
    bool is_clear(const Card& card, const PixelBox& box) const;
    /// These return whether they drew anything.
    bool draw_by_sample(const Card& card, const PixelBox& box, BandBuffer& buffer) const;
    bool draw_by_pixel(const Card& card, const PixelBox& box, BandBuffer& buffer) const;
    glm::vec4 texel_at(const Card& card, const glm::mat3& shares) const;
    glm::vec3 colour_at(const Card& card, const glm::mat3& shares, const glm::vec4& texel) const;

    const Grass& grass_;
    const Screen& screen_;
    const Shader& shader_;
    Sampler blades_;
    BladeMap blade_map_;
    glm::vec3 mean_texel_;
    BandLists<std::uint32_t> tufts_;  ///< Nearest first.
};

}  // namespace terrabake
