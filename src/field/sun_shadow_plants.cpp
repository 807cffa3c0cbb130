// A plant is taken for a pile of level discs, as wide as its mesh is at each height. Their shadow is worked out once a
// species, and stamped for each instance.
#include "field/sun_shadow_plants.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <glm/vec2.hpp>
#include <numbers>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include "core/colour.h"
#include "core/grass_pose.h"
#include "core/ground.h"
#include "core/map_frame.h"
#include "tbk/picture/block_codec.h"

namespace terrabake {
namespace {

constexpr int plant_discs = 16;
constexpr int most_shadow_texels = 2048;
constexpr float texels_along_tallest = 48;
constexpr float longest_run = 5;  // Of a shadow, in heights of its plant.

// Some light always comes through a wood.
constexpr float least_sun = 0.1F;
constexpr float least_sky = 0.62F;

struct PlantProfile {
    float height = 0;
    std::array<float, plant_discs> radii{};
    float opacity = 1;

    float height_of(int disc) const { return height * (static_cast<float>(disc) + 0.5F) / plant_discs; }
};

float height_of_species(const Species& species) {
    float height = 0;
    if (species.levels.empty()) return height;
    for (const SpeciesPart& part : species.levels.front()) {
        for (const SpeciesVertex& vertex : part.vertices) height = std::max(height, vertex.position[1]);
    }
    return height;
}

PlantProfile profile_of(const Species& species) {
    PlantProfile profile{height_of_species(species)};
    if (!(profile.height > 0)) return profile;
    for (const SpeciesPart& part : species.levels.front()) {
        if (part.is_foliage) profile.opacity = 0.85F;
        // The corners of a leafy card are clear.
        const float solid = part.is_foliage ? 0.74F : 0.9F;
        for (std::size_t i = 0; i < part.indices.size() / 3 * 3; ++i) {
            const glm::vec3 from = glm::make_vec3(part.vertices[part.indices[i]].position.data());
            const glm::vec3 to = glm::make_vec3(part.vertices[part.indices[i - i % 3 + (i + 1) % 3]].position.data());
            for (int disc = 0; disc < plant_discs; ++disc) {
                const float y = profile.height_of(disc);
                if ((from.y < y) == (to.y < y)) continue;
                const glm::vec3 at = glm::mix(from, to, (y - from.y) / (to.y - from.y));
                profile.radii[disc] = std::max(profile.radii[disc], solid * glm::length(glm::vec2(at.x, at.z)));
            }
        }
    }
    return profile;
}

float scale_of_plant(const Species& species, const GrassInstance& instance) {
    return std::lerp(species.scale_range[0], species.scale_range[1], static_cast<float>(instance.scale) / 255);
}

/// One plant's shadow on level ground, at scale 1. X runs away from the sun, and Y to either side.
class ShadowStamp {
public:
    struct Shade {
        float sun = 0;  ///< The share that it takes.
        float sky = 0;
        float height = 0;
    };

    /// `run` is the length of the shadow of a metre, and `blur` the width of a texel of the picture.
    ShadowStamp(const PlantProfile& profile, float run, float blur) {
        const float widest = std::ranges::max(profile.radii);
        reach_ = 1.5F * widest + blur;
        length_ = std::max(profile.height * run + widest + blur, reach_);
        per_metre_ = glm::vec2(columns, rows) / glm::vec2(length_ + reach_, reach_);
        // A disc that is smaller than a texel is spread over it.
        const auto cover = [&](float radius, float distance, float soft) {
            const float spread = std::max(radius, 0.6F * blur);
            const float edge = std::max(blur, soft * radius);
            return std::clamp((spread - distance) / edge + 0.5F, 0.0F, 1.0F) * radius / spread;
        };
        for (int i = 0; i < columns * rows; ++i) {
            const glm::vec2 at =
                (glm::vec2(glm::ivec2(i % columns, i / columns)) + 0.5F) / per_metre_ - glm::vec2(reach_, 0);
            Shade& shade = shades_[i];
            for (int disc = 0; disc < plant_discs; ++disc) {
                const float radius = profile.radii[disc];
                const float y = profile.height_of(disc);
                const float along = std::max(std::abs(at.x - y * run) - profile.height_of(0) * run, 0.0F);
                const float soft = profile.opacity < 1 ? 0.7F : 0.15F;
                shade.sun =
                    std::max(shade.sun, profile.opacity * cover(radius, glm::length(glm::vec2(along, at.y)), soft));
                if (at.y < radius && at.x > 0) shade.height = std::max(shade.height, y - at.x / run);
            }
            shade.sun *= std::min((profile.height * run + 2 * widest) / blur, 1.0F);
            shade.sky = 0.6F * cover(widest, glm::length(at), 1) * std::min(2 * widest / blur, 1.0F);
        }
    }

    /// How far it reaches from the root towards the sun and to the sides, and then away from the sun.
    float reach() const { return reach_; }
    float length() const { return length_; }

    const Shade* at(float along, float aside) const {
        const glm::vec2 cell = glm::vec2(along + reach_, std::abs(aside)) * per_metre_;
        if (!(cell.x >= 0 && cell.x < columns && cell.y < rows)) return nullptr;
        return &shades_[static_cast<int>(cell.y) * columns + static_cast<int>(cell.x)];
    }

private:
    static constexpr int columns = 128;
    static constexpr int rows = 24;

    float reach_;
    float length_;
    glm::vec2 per_metre_;
    std::vector<Shade> shades_ = std::vector<Shade>(std::size_t{columns} * rows);
};

Image enlarged_shadow(const Image& image, int times) {
    Image large{image.width * times, image.height * times};
    large.pixels.reserve(static_cast<std::size_t>(large.width) * large.height);
    const auto source_of = [&](int texel, int side) {
        return std::clamp((static_cast<float>(texel) + 0.5F) / static_cast<float>(times) - 0.5F, 0.0F,
                          static_cast<float>(side - 1));
    };
    std::vector<glm::vec4> row(image.width + 1, glm::vec4(0));
    const auto texel = [&](int x, int y) { return glm::vec4(glm::make_vec4(image.at(x, y).data())); };
    for (int y = 0; y < large.height; ++y) {
        const float down = source_of(y, image.height);
        const int upper = static_cast<int>(down);
        for (int x = 0; x < image.width; ++x) {
            row[x] = glm::mix(texel(x, upper), texel(x, std::min(upper + 1, image.height - 1)), glm::fract(down));
        }
        for (int x = 0; x < large.width; ++x) {
            const float across = source_of(x, image.width);
            const int left = static_cast<int>(across);
            const glm::vec<4, std::uint8_t> mixed =
                row[left] + (row[left + 1] - row[left]) * (across - static_cast<float>(left)) + 0.5F;
            large.pixels.push_back({mixed.r, mixed.g, mixed.b, mixed.a});
        }
    }
    return large;
}

/// The way in which shadows fall, and the length of that of a metre.
std::pair<glm::vec2, float> shadow_fall(const glm::vec3& towards_sun) {
    const glm::vec2 bearing(towards_sun.x, towards_sun.z);
    return {glm::length(bearing) > 0 ? -glm::normalize(bearing) : glm::vec2(1, 0),
            std::clamp(glm::length(bearing) / std::max(towards_sun.y, 1e-3F), 1e-3F, longest_run)};
}

void dim_channel(std::uint8_t& light, float least, float share) {
    const float now = light;
    light = static_cast<std::uint8_t>(std::lrint(now - (now - 255 * least) * share));
}

}  // namespace

float tallest_plant(const Terrain& root) {
    float tallest = 0;
    for (const Species& species : root.scatter) {
        tallest = std::max(tallest, height_of_species(species) * std::ranges::max(species.scale_range));
    }
    return tallest;
}

std::vector<PlantShade> plant_shades(const Terrain& root, const Terrain& tile, const glm::vec3& towards_sun) {
    const auto [away, run] = shadow_fall(towards_sun);
    const Ground ground(tile.geometry);
    std::vector<PlantShade> shades;
    for (std::uint32_t i = 0; i < std::min(root.scatter.size(), tile.scatter.size()); ++i) {
        const Species& species = tile.scatter[i];
        if (!species.cover.growth.density.levels.empty()) continue;
        const float height = height_of_species(root.scatter[i]);
        for (const GrassInstance& instance : species.instances) {
            const glm::vec3 place = root_of(species.roots, instance);
            PlantShade shade{{place.x, place.z}, scale_of_plant(species, instance), 1, i};
            const float half = height * shade.scale * run / 2;
            if (!(half > 0)) continue;
            const glm::vec2 middle = shade.foot + half * away;
            const auto rise = static_cast<float>(ground.height_at(middle.x, middle.y).value_or(place.y) - place.y);
            shade.stretch = 1 / std::clamp(1 + run * rise / half, 0.6F, 2.0F);
            shades.push_back(shade);
        }
    }
    return shades;
}

void add_plant_shadows(Image& shadow, const glm::vec2& size, const Terrain& root, std::span<const PlantShade> shades,
                       const glm::vec3& towards_sun) {
    const float tallest = tallest_plant(root);
    const glm::vec2 texels(shadow.width, shadow.height);
    const glm::vec2 texel = size / texels;
    const auto [away, run] = shadow_fall(towards_sun);
    std::vector<std::optional<ShadowStamp>> stamps(root.scatter.size());
    for (const PlantShade& plant : shades) {
        std::optional<ShadowStamp>& stamp = stamps[plant.species];
        if (!stamp) {
            const Species& species = root.scatter[plant.species];
            const float usual_scale = std::midpoint(species.scale_range[0], species.scale_range[1]);
            stamp.emplace(profile_of(species), run, std::max(texel.x, texel.y) / std::max(usual_scale, 1e-6F));
        }
        const glm::vec2 start = plant.foot + size / 2.0F;
        const float length = std::max(stamp->length() * plant.stretch - stamp->reach(), 0.0F) * plant.scale;
        const glm::vec2 tip = start + away * length;
        const float margin = stamp->reach() * plant.scale;
        const glm::ivec2 first = glm::clamp((glm::min(start, tip) - margin) / texel, glm::vec2(0), texels);
        const glm::ivec2 end = glm::clamp((glm::max(start, tip) + margin) / texel + 1.0F, glm::vec2(0), texels);
        for (int y = first.y; y < end.y; ++y) {
            for (int x = first.x; x < end.x; ++x) {
                const glm::vec2 off = ((glm::vec2(x, y) + 0.5F) * texel - start) / plant.scale;
                const float along = glm::dot(off, away);
                const auto* shade =
                    stamp->at(along > 0 ? along / plant.stretch : along, off.x * away.y - off.y * away.x);
                if (shade == nullptr) continue;
                Rgba8& pixel = shadow.at(x, y);
                dim_channel(pixel[1], least_sun, shade->sun);
                dim_channel(pixel[2], least_sky, shade->sky);
                if (shade->height > 0)
                    pixel[3] = std::min(pixel[3], to_byte(1 - shade->height * plant.scale / tallest));
            }
        }
    }
}

CoverShade cover_shade(const Terrain& root, const Terrain& tile, const glm::vec3& towards_sun) {
    const float tallest = tallest_plant(root);
    const float run = shadow_fall(towards_sun).second;
    const MapFrame frame = map_frame(tile);
    CoverShade cover{{}, frame.corner, frame.size};
    Image& shadow = cover.picture;
    for (std::size_t i = 0; i < std::min(root.scatter.size(), tile.scatter.size()); ++i) {
        const Species& kind = root.scatter[i];
        const Texture& texture = tile.scatter[i].cover.growth.density;
        if (texture.levels.empty()) continue;
        const PlantProfile profile = profile_of(kind);
        const float scale = std::midpoint(kind.scale_range[0], kind.scale_range[1]);
        // Undergrowth shades little but itself.
        if (!(profile.height * scale > tallest / 8)) continue;
        const float crowding =
            kind.cover.growth.tufts_per_square_metre * scale * scale * (1 - 0.6F * kind.cover.clumping) / 255;
        const float widest = std::ranges::max(profile.radii);
        const float from_above = crowding * std::numbers::pi_v<float> * widest * widest;
        const float from_aside =
            crowding * 4 * profile.height_of(0) * std::accumulate(profile.radii.begin(), profile.radii.end(), 0.0F);
        const Image density = decompress_level(texture, 0);
        if (shadow.pixels.empty())
            shadow = {density.width, density.height, std::vector<Rgba8>(density.pixels.size(), {255, 255, 255, 255})};
        for (int y = 0; y < shadow.height; ++y) {
            for (int x = 0; x < shadow.width; ++x) {
                const float here = density.at(x * density.width / shadow.width, y * density.height / shadow.height)[0];
                const auto covered = [&](float layers) { return here * layers / (1 + here * layers); };
                Rgba8& pixel = shadow.at(x, y);
                dim_channel(pixel[1], least_sun, covered(from_above + run * from_aside));
                dim_channel(pixel[2], least_sky, covered(from_above));
                pixel[3] = std::min(pixel[3],
                                    to_byte(1 - 0.7F * covered(run * from_aside) * profile.height * scale / tallest));
            }
        }
    }
    return cover;
}

void add_cover_shade(Image& shadow, const glm::vec2& size, const CoverShade& cover) {
    const Image& picture = cover.picture;
    if (picture.pixels.empty()) return;
    const glm::vec2 texels(picture.width, picture.height);
    const auto texel = [&](int x, int y) { return glm::vec4(glm::make_vec4(picture.at(x, y).data())); };
    for (int y = 0; y < shadow.height; ++y) {
        for (int x = 0; x < shadow.width; ++x) {
            const glm::vec2 place = ((glm::vec2(x, y) + 0.5F) / glm::vec2(shadow.width, shadow.height) - 0.5F) * size;
            const glm::vec2 at =
                glm::clamp((place - cover.corner) / cover.size * texels - 0.5F, glm::vec2(0), texels - 1.0F);
            const glm::ivec2 low = at;
            const glm::ivec2 high = glm::min(at + 1.0F, texels - 1.0F);
            const auto along = [&](int row) {
                return glm::mix(texel(low.x, row), texel(high.x, row), glm::fract(at.x));
            };
            const glm::vec4 shade = glm::mix(along(low.y), along(high.y), glm::fract(at.y)) / 255.0F;
            Rgba8& pixel = shadow.at(x, y);
            dim_channel(pixel[1], least_sun, (1 - shade.g) / (1 - least_sun));
            dim_channel(pixel[2], least_sky, (1 - shade.b) / (1 - least_sky));
            pixel[3] = std::min(pixel[3], to_byte(shade.a));
        }
    }
}

void shade_with_plants(Image& shadow, const Terrain& terrain, const glm::vec3& towards_sun) {
    const glm::vec2 size(terrain.size[0], terrain.size[2]);
    add_cover_shade(shadow, size, cover_shade(terrain, terrain, towards_sun));
    const std::vector<PlantShade> shades = plant_shades(terrain, terrain, towards_sun);
    if (shades.empty()) return;
    const float wanted = size.x / static_cast<float>(shadow.width) * texels_along_tallest / tallest_plant(terrain);
    const int most = most_shadow_texels / std::max(shadow.width, shadow.height);
    const auto times = static_cast<int>(std::min(wanted + 1, static_cast<float>(most)));
    if (times > 1) shadow = enlarged_shadow(shadow, times);
    add_plant_shadows(shadow, size, terrain, shades, towards_sun);
}

void add_plant_shadows_from_sun(Image& depths, const Terrain& terrain, const glm::vec3& towards_sun,
                                const glm::vec4& sphere) {
    const glm::vec3 right = glm::normalize(glm::vec3(towards_sun.z, 0, 1e-6F - towards_sun.x));
    const glm::vec3 down = glm::cross(right, towards_sun);
    const glm::vec2 texels(depths.width, depths.height);
    for (const Species& species : terrain.scatter) {
        const PlantProfile profile = profile_of(species);
        const std::uint8_t dark = to_byte(std::lerp(1.0F, least_sun, profile.opacity));
        for (const GrassInstance& instance : species.instances) {
            const float scale = scale_of_plant(species, instance) / (2 * sphere.w);
            const glm::vec3 foot = (root_of(species.roots, instance) - glm::vec3(sphere)) / (2 * sphere.w);
            for (int disc = 0; disc < plant_discs; ++disc) {
                const glm::vec3 at = foot + glm::vec3(0, profile.height_of(disc) * scale, 0);
                const glm::vec2 centre = (glm::vec2(glm::dot(at, right), glm::dot(at, down)) + 0.5F) * texels;
                const float radius = profile.radii[disc];
                const glm::vec2 radii =
                    glm::vec2(radius, radius * std::abs(towards_sun.y) + profile.height_of(0)) * scale * texels;
                if (!(radii.x > 0)) continue;
                const int depth = to_byte(0.5F - glm::dot(at, towards_sun));
                const glm::ivec2 first = glm::clamp(centre - radii, glm::vec2(0), texels);
                const glm::ivec2 end = glm::clamp(centre + radii + 1.0F, glm::vec2(0), texels);
                for (int y = first.y; y < end.y; ++y) {
                    for (int x = first.x; x < end.x; ++x) {
                        Rgba8& pixel = depths.at(x, y);
                        const glm::vec2 off = (glm::vec2(x, y) + 0.5F - centre) / radii;
                        if (pixel[0] >= depth && glm::dot(off, off) < 1) pixel[1] = std::min(pixel[1], dark);
                    }
                }
            }
        }
    }
}

}  // namespace terrabake
