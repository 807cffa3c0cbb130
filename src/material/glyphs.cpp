// An invented script: each of eight bodies, drawn with a pen, takes each of eight marks.
#include <algorithm>
#include <array>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <string_view>

#include "core/colour.h"
#include "material/patterns.h"

namespace terrabake {
namespace {

constexpr int glyph_side = 64;
constexpr float pen_radius = 3.1F;
constexpr float halo_radius = 8.5F;

// A stroke is a run of points, each two digits: across, then down. A space lifts the pen.
constexpr std::array<std::string_view, 8> glyph_bodies{"0393866829",   "03939909",       "0494 515739",
                                                       "143191865829", "0393 5359 0999", "121999 1585",
                                                       "7276583909",   "0393 8319 4699"};
constexpr std::array<std::string_view, 8> glyph_marks{"2080",      "1021 4051", "0696",   "0005",
                                                      "7091 0627", "5052 2666", "001090", "1537 9092"};

void draw_line(Image& sheet, const glm::vec2& from, const glm::vec2& to) {
    const glm::ivec2 low = glm::min(from, to) - halo_radius;
    const glm::ivec2 high = glm::max(from, to) + halo_radius;
    const glm::vec2 along = to - from;
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            const glm::vec2 offset = glm::vec2(x, y) - from;
            const float share = std::clamp(glm::dot(offset, along) / glm::dot(along, along), 0.0F, 1.0F);
            const float distance = glm::distance(offset, share * along);
            const float halo = std::max(0.0F, 1 - distance / halo_radius);
            const std::uint8_t ink = to_byte(std::max(pen_radius + 0.5F - distance, 0.4F * halo * halo));
            sheet.at(x, y)[0] = std::max(sheet.at(x, y)[0], ink);
        }
    }
}

void draw_strokes(Image& sheet, const glm::ivec2& cell, std::string_view strokes) {
    const auto point = [&](std::size_t at) {
        const glm::vec2 digits(strokes[at] - '0', strokes[at + 1] - '0');
        return glm::vec2(cell * glyph_side) + glm::vec2(16, 10) + digits * glm::vec2(3.5F, 4.8F);
    };
    for (std::size_t at = 0; at + 3 < strokes.size();) {
        if (strokes[at + 2] == ' ') {
            at += 3;
        } else {
            draw_line(sheet, point(at), point(at + 2));
            at += 2;
        }
    }
}

}  // namespace

Image make_glyph_sheet() {
    constexpr int side = 8 * glyph_side;
    Image sheet{side, side, std::vector<Rgba8>(std::size_t{side} * side)};
    for (int body = 0; body < 8; ++body) {
        for (int mark = 0; mark < 8; ++mark) {
            draw_strokes(sheet, {mark, body}, glyph_bodies[body]);
            draw_strokes(sheet, {mark, body}, glyph_marks[mark]);
        }
    }
    return sheet;
}

}  // namespace terrabake
