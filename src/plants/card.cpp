#include "plants/card.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/mat3x3.hpp>
#include <utility>
#include <vector>

#include "core/colour.h"
#include "core/image.h"
#include "material/cutout.h"
#include "plants/parts.h"
#include "tbk/encode/pictures.h"
#include "tbk/picture/block_codec.h"

namespace terrabake::plants {
namespace {

// Each picture is drawn at this size and kept at half of it.
constexpr int drawn_side = 256;

// Of a picture's side, left clear so that its mips do not run into the other's.
constexpr float card_margin = 0.04F;

// The card's own share of sky light. The differences from it are in the picture.
constexpr float card_sky = 0.95F;

glm::vec3 linear_of(const std::array<std::uint8_t, 4>& colour) {
    return {linear_of_byte(colour[0]), linear_of_byte(colour[1]), linear_of_byte(colour[2])};
}

/// One whose texels are about as large as the card's.
Image small_mip(const Texture& texture) {
    std::size_t level = 0;
    while (level + 1 < texture.levels.size() && std::max(texture.width, texture.height) >> level > 64) ++level;
    return decompress_level(texture, level);
}

struct CardPicture {
    Image image{2 * drawn_side, drawn_side, std::vector<Rgba8>(std::size_t{2} * drawn_side * drawn_side)};
    std::vector<float> nearness = std::vector<float>(image.pixels.size(), -HUGE_VALF);
};

/// `project` gives a point's pixel, and how near to the eye it is.
template <class Project>
void draw_part(CardPicture& picture, const SpeciesPart& part, const Image* texture, Project project) {
    for (std::size_t i = 0; i + 2 < part.indices.size(); i += 3) {
        glm::mat3 places;
        glm::mat3 colours;
        glm::mat3 uvs_and_sky;
        for (int k = 0; k < 3; ++k) {
            const SpeciesVertex& vertex = part.vertices[part.indices[i + k]];
            places[k] = project(glm::make_vec3(vertex.position.data()));
            colours[k] = linear_of(vertex.colour);
            uvs_and_sky[k] = {vertex.uv[0], vertex.uv[1], static_cast<float>(vertex.colour[3]) / 255};
        }
        const auto area = [](const glm::vec2& a, const glm::vec2& b, const glm::vec2& c) {
            return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
        };
        const float whole = area(places[0], places[1], places[2]);
        if (!(std::abs(whole) > 1e-9F)) continue;
        const glm::ivec2 first = glm::max(glm::ivec2(glm::min(glm::min(places[0], places[1]), places[2])), 0);
        const glm::ivec2 last = glm::min(glm::ivec2(glm::max(glm::max(places[0], places[1]), places[2])),
                                         glm::ivec2(2 * drawn_side - 1, drawn_side - 1));
        for (int y = first.y; y <= last.y; ++y) {
            for (int x = first.x; x <= last.x; ++x) {
                const glm::vec2 p = glm::vec2(x, y) + 0.5F;
                const glm::vec3 shares = glm::vec3(area(p, places[1], places[2]), area(places[0], p, places[2]),
                                                   area(places[0], places[1], p)) /
                                         whole;
                float& nearness = picture.nearness[static_cast<std::size_t>(y) * picture.image.width + x];
                if (std::min({shares.x, shares.y, shares.z}) < 0 || (places * shares).z <= nearness) continue;
                const glm::vec3 at = uvs_and_sky * shares;
                glm::vec3 colour = colours * shares * std::lerp(0.1F, 1.0F, at.z) / card_sky;
                if (texture) {
                    const glm::ivec2 size(texture->width, texture->height);
                    const glm::ivec2 texel =
                        glm::min(glm::ivec2(glm::fract(glm::vec2(at)) * glm::vec2(size)), size - 1);
                    if (texture->at(texel.x, texel.y)[3] < 128) continue;
                    colour *= linear_of(texture->at(texel.x, texel.y));
                }
                nearness = (places * shares).z;
                picture.image.at(x, y) = {srgb_byte(colour.r), srgb_byte(colour.g), srgb_byte(colour.b), 255};
            }
        }
    }
}

}  // namespace

void add_card_level(Species& species) {
    float radius = 0;
    float low = HUGE_VALF;
    float high = -HUGE_VALF;
    float widest_y = 0;
    bool has_foliage = false;
    for (const SpeciesPart& part : species.levels.front()) {
        has_foliage |= part.is_foliage;
        for (const SpeciesVertex& vertex : part.vertices) {
            const auto [x, y, z] = vertex.position;
            if (const float out = std::max(std::abs(x), std::abs(z)); out > radius) {
                radius = out;
                widest_y = y;
            }
            low = std::min(low, y);
            high = std::max(high, y);
        }
    }
    if (!(radius > 0 && high > low)) return;
    const float spare = card_margin * (high - low);
    radius *= 1 + 2 * card_margin;
    low -= spare;
    high += spare;

    std::vector<Image> textures;
    textures.reserve(species.textures.size());
    for (const Texture& texture : species.textures) textures.push_back(small_mip(texture));
    CardPicture picture;
    for (const SpeciesPart& part : species.levels.front()) {
        const Image* texture = part.texture < 0 ? nullptr : &textures[part.texture];
        draw_part(picture, part, texture, [&](const glm::vec3& p) {
            return glm::vec3(0.5F + p.x / (2 * radius), (high - p.y) / (high - low), p.z) * float{drawn_side};
        });
        draw_part(picture, part, texture, [&](const glm::vec3& p) {
            return glm::vec3(1.5F + p.x / (2 * radius), 0.5F + p.z / (2 * radius), p.y) * float{drawn_side};
        });
    }
    std::vector<Image> mips = cutout_levels(picture.image);
    mips.erase(mips.begin());

    // The normals bulge, so that the side towards the sun is the lighter.
    SpeciesPart card{
        .texture = static_cast<std::int32_t>(species.textures.size()), .is_foliage = has_foliage, .faces_eye = true};
    const auto add = [&](const glm::vec3& position, const glm::vec3& normal, const glm::vec2& uv) {
        const glm::vec3 unit = glm::normalize(normal);
        card.vertices.push_back({{position.x, position.y, position.z},
                                 {unit.x, unit.y, unit.z},
                                 {uv.x, uv.y},
                                 {255, 255, 255, to_byte(card_sky)}});
    };
    constexpr std::array<glm::vec2, 4> corners{{{-1, 1}, {1, 1}, {-1, -1}, {1, -1}}};
    for (const glm::vec2& c : corners) {
        add({c.x * radius, c.y > 0 ? low : high, 0}, {1.5F * c.x, c.y > 0 ? 0.1F : 1.0F, 0.8F},
            {(1 + c.x) / 4, (1 + c.y) / 2});
    }
    join_last_grid(card, 2, 2);
    for (const glm::vec2& c : corners) {
        add({c.x * radius, widest_y, c.y * radius}, {c.x, 0.9F, c.y + 0.3F}, {(3 + c.x) / 4, (1 + c.y) / 2});
    }
    join_last_grid(card, 2, 2);
    species.textures.push_back(mipmapped_texture(std::move(mips), TextureFormat::bc3_srgb));
    species.levels.push_back({card});
}

}  // namespace terrabake::plants
