// What the panel and the readout are made of.
#pragma once

#include <array>
#include <cstdint>
#include <glm/vec2.hpp>
#include <string>

#include "viewer/xr/pose.h"

namespace terrabake::xr {

using Srgb = std::array<std::uint8_t, 3>;

/// A rounded rectangle with one line of text in its middle. Later cards cover earlier ones, and all cover the terrain.
struct Card {
    Pose pose;  ///< Of its middle. It lies in X and Y, and faces +Z.
    glm::vec2 size{0};
    float corner_radius = 0;
    Srgb paper{};
    std::string text;
    float text_size = 0;  ///< The font's em, in metres. Text that is too wide is cut short.
    Srgb ink{255, 255, 255};
};

/// Dark enough behind white letters, yet not so dark that a display that adds light shows nothing.
inline constexpr Srgb card_blue{22, 48, 104};
inline constexpr Srgb card_pale_ink{186, 208, 245};

/// A white disc.
inline Card dot_card(const Pose& pose, float diameter) {
    return {pose, glm::vec2(diameter), diameter / 2, {255, 255, 255}};
}

}  // namespace terrabake::xr
