#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <utility>
#include <vector>

#include "core/units.h"
#include "core/weights.h"
#include "tbk/encode/in_parallel.h"
#include "tbk/format.h"
#include "tbk/picture/block_codec.h"
#include "tbk/picture/mip_chain.h"
#include "world/export/level_parts.h"

namespace terrabake {
namespace {

/// A picture that lies as the maps do.
struct PictureKind {
    std::function<Texture&(Terrain&)> of;
    Rgba8 absent;                ///< Where no tile has it.
    const char* name = nullptr;  ///< None for the maps after the first.
};

std::vector<PictureKind> picture_kinds(const Terrain& root) {
    std::vector<PictureKind> kinds{
        {[](Terrain& terrain) -> Texture& { return terrain.maps.normal; }, {128, 128, 0, 255}, "maps"},
        {[](Terrain& terrain) -> Texture& { return terrain.maps.occlusion; }, {255, 0, 0, 255}},
        {[](Terrain& terrain) -> Texture& { return terrain.maps.weights; }, {255, 0, 0, 0}},
        {[](Terrain& terrain) -> Texture& { return terrain.maps.exact_weights; }, {255, 0, 0, 0}},
        {[](Terrain& terrain) -> Texture& { return terrain.maps.upper_weights; }, {0, 0, 0, 0}},
        {[](Terrain& terrain) -> Texture& { return terrain.water.map; }, {0, 0, 0, 255}, "water's map"},
        {[](Terrain& terrain) -> Texture& { return terrain.drape; }, {0, 0, 0, 0}, "drape"},
        {[](Terrain& terrain) -> Texture& { return terrain.grass_cover.density; }, {0, 0, 0, 255}, "meadow's density"},
    };
    for (std::size_t number = 0; number < root.scatter.size(); ++number) {
        kinds.push_back(
            {[number](Terrain& terrain) -> Texture& { return terrain.scatter[number].cover.growth.density; },
             {0, 0, 0, 255},
             "density of a species"});
    }
    return kinds;
}

/// In X and Z, from the world's -X, -Z corner.
struct TileArea {
    TileArea(const Terrain& tile, const Terrain& root) {
        const auto& [left, back, right, front] = tile.tile.margins;
        const glm::dvec2 size(tile.size[0], tile.size[2]);
        rim_low = glm::dvec2(tile.tile.centre[0], tile.tile.centre[1]) +
                  (glm::dvec2(root.size[0], root.size[2]) - size) / 2.0;
        rim_high = rim_low + size;
        low = rim_low - glm::dvec2(left, back);
        high = rim_high + glm::dvec2(right, front);
    }

    glm::dvec2 rim_low, rim_high;
    glm::dvec2 low, high;  ///< With the margins.
};

/// Of a picture of the whole world that is as fine as this one.
glm::dvec2 texels_over_world(const Texture& picture, const Terrain& tile, const Terrain& root) {
    const TileArea area(tile, root);
    return glm::dvec2(picture.width, picture.height) * glm::dvec2(root.size[0], root.size[2]) / (area.high - area.low);
}

/// How often a picture must be halved to fit a texture.
int halvings_to_fit(const glm::dvec2& texels) {
    int halvings = 0;
    while (halvings < 30 && std::ldexp(std::max(texels.x, texels.y), -halvings) > tbk::max_texture_side + 0.5)
        ++halvings;
    return halvings;
}

Rgba8 filtered_texel(const Image& image, const glm::dvec2& uv, bool keeps_sum) {
    const glm::dvec2 last(image.width - 1, image.height - 1);
    const glm::dvec2 at = glm::clamp(uv * (last + 1.0) - 0.5, glm::dvec2(0), last);
    const glm::ivec2 low(at);
    const glm::ivec2 high = glm::min(low + 1, glm::ivec2(last));
    const glm::vec2 share = at - glm::dvec2(low);
    const auto texel = [&](int x, int y) {
        const Rgba8& bytes = image.at(x, y);
        return glm::vec4(bytes[0], bytes[1], bytes[2], bytes[3]);
    };
    const glm::vec4 mean = glm::mix(glm::mix(texel(low.x, low.y), texel(high.x, low.y), share.x),
                                    glm::mix(texel(low.x, high.y), texel(high.x, high.y), share.x), share.y);
    if (keeps_sum) return quantise_weights(mean / 255.0F);
    const glm::vec<4, std::uint8_t> rounded(mean + 0.5F);
    return {rounded.r, rounded.g, rounded.b, rounded.a};
}

/// A picture of the whole world. A tile's margins count only where no tile lies.
class Stitching {
public:
    Stitching(const Terrain& root, const glm::ivec2& size, const Rgba8& absent)
        : image{size.x, size.y, std::vector<Rgba8>(static_cast<std::size_t>(size.x) * size.y, absent)},
          texel_(glm::dvec2(root.size[0], root.size[2]) / glm::dvec2(size)),
          is_taken_(image.pixels.size()) {}

    void add(const Image& picture, const TileArea& area, bool keeps_sum) {
        const glm::ivec2 first = texel_from(area.low);
        const glm::ivec2 end = texel_from(area.high);
        const glm::ivec2 own_first = texel_from(area.rim_low);
        const glm::ivec2 own_end = texel_from(area.rim_high);
        tbb::parallel_for(first.y, end.y, [&](int y) {
            for (int x = first.x; x < end.x; ++x) {
                const std::size_t i = static_cast<std::size_t>(y) * image.width + x;
                const bool is_own = x >= own_first.x && x < own_end.x && y >= own_first.y && y < own_end.y;
                if (!is_own && is_taken_[i] != 0) continue;
                const glm::dvec2 at = glm::dvec2(x + 0.5, y + 0.5) * texel_;
                image.pixels[i] = filtered_texel(picture, (at - area.low) / (area.high - area.low), keeps_sum);
                is_taken_[i] = 1;
            }
        });
    }

    Image image;

private:
    /// The first whose centre is not before the point.
    glm::ivec2 texel_from(const glm::dvec2& point) const {
        return glm::clamp(glm::ceil(point / texel_ - 0.50012), glm::dvec2(0), glm::dvec2(image.width, image.height));
    }

    glm::dvec2 texel_;
    std::vector<std::uint8_t> is_taken_;
};

Texture stitched_picture(const PictureKind& kind, std::span<Terrain> tiles, const Terrain& root, Remarks& remarks) {
    // Those on the far edges may be finer, to make up whole blocks.
    Terrain* largest = nullptr;
    for (Terrain& tile : tiles) {
        const auto area = [](const Terrain& of) { return of.size[0] * of.size[2]; };
        if (!kind.of(tile).levels.empty() && area(tile) > (largest != nullptr ? area(*largest) * (1 + 1e-9) : 0))
            largest = &tile;
    }
    if (largest == nullptr) return {};
    const glm::dvec2 texels = texels_over_world(kind.of(*largest), *largest, root);
    const int halvings = halvings_to_fit(texels);
    const glm::ivec2 size = glm::clamp(4.0 * glm::ceil(texels * std::ldexp(0.25, -halvings) - 0.01), 4.0,
                                       static_cast<double>(tbk::max_texture_side));
    if (halvings > 0 && kind.name != nullptr) {
        remarks.warnings.push_back(fmt::format(
            "one picture cannot hold the level's {} of {:.0f} x {:.0f}, so it has {} x {}; 3D Tiles keep all of it",
            kind.name, texels.x, texels.y, size.x, size.y));
    }

    TextureFormat format = kind.of(*largest).format;
    Stitching stitching(root, size, kind.absent);
    for (Terrain& tile : tiles) {
        const Texture picture = std::exchange(kind.of(tile), {});
        // A drape needs its alpha if any part of the world lacks it.
        if (format == TextureFormat::bc1_srgb && (picture.levels.empty() || picture.format != format)) {
            format = TextureFormat::bc3_srgb;
        }
        if (picture.levels.empty()) continue;
        stitching.add(decompress_level(picture, picture.levels.size() - 1), {tile, root},
                      format == TextureFormat::rgba8);
    }
    if (format == TextureFormat::bc1_srgb) {
        for (Rgba8& pixel : stitching.image.pixels) pixel[3] = 255;
    }
    std::vector<Image> levels;
    levels.push_back(std::move(stitching.image));
    return tbk::texture_with_mips(std::move(levels), format, tbk::in_parallel);
}

}  // namespace

void keep_needed_mips(Terrain& tile, const Terrain& root) {
    for (const PictureKind& kind : picture_kinds(root)) {
        Texture& picture = kind.of(tile);
        if (picture.levels.empty()) continue;
        // The finer pictures of a thin tile on the far edge say nothing of the others', so the coarser axis counts.
        const glm::dvec2 texels = texels_over_world(picture, tile, root);
        const double per_metre = std::min(texels.x / root.size[0], texels.y / root.size[2]);
        const auto halvings =
            static_cast<std::size_t>(halvings_to_fit(per_metre * glm::dvec2(root.size[0], root.size[2])));
        picture.levels.resize(std::min(halvings + 1, picture.levels.size()));
        std::for_each(picture.levels.begin(), picture.levels.end() - 1,
                      [](auto& level) { std::vector<std::uint8_t>().swap(level); });
        picture.stored = {};
    }
}

void join_pictures(std::span<Terrain> tiles, Terrain& whole, Remarks& remarks) {
    for (const PictureKind& kind : picture_kinds(whole)) kind.of(whole) = stitched_picture(kind, tiles, whole, remarks);
}

}  // namespace terrabake
