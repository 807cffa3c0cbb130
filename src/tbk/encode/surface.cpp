#include "tbk/encode/surface.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/vec2.hpp>
#include <numeric>

#include "core/random.h"
#include "core/texture.h"
#include "tbk/encode/covers.h"
#include "tbk/encode/in_parallel.h"
#include "tbk/encode/planes.h"
#include "tbk/picture/block_codec.h"
#include "tbk/picture/mip_chain.h"
#include "tbk/stored_form.h"

namespace terrabake::tbk {
namespace {

// As a slope. Its error is then well below the rounding of a normal to bytes.
constexpr double finest_step = 0.003;

constexpr int sampled_blocks = 4096;

// A tile is too small to pay for trials, and takes the multiple of the hidden steps that they find on typical land.
constexpr double tile_step_scale = 0.7;
constexpr double far_tile_step_scale = 1.2;

// A tile's heights count in a power of two of a texel's width, so that neighbours round them alike. The step of its rim
// is too small to tip the normal of level ground by a byte.
constexpr int tile_unit_bits = 12;
constexpr int rim_slope_bits = 7;

// In bytes of darkness.
constexpr double shade_step = 5;
constexpr std::uint8_t rim_darkness_bits = 2;

Plane without_border(const Plane& plane, int border) {
    Plane inner(plane.width - 2 * border, plane.height - 2 * border);
    for (int y = 0; y < inner.height; ++y) std::copy_n(plane.row(y + border) + border, inner.width, inner.row(y));
    return inner;
}

Maps blank_maps(const SurfaceHeader& header) {
    const auto blank = [&](TextureFormat format) {
        Texture texture{format, header.width, header.height};
        texture.levels.emplace_back(level_bytes(texture, 0));
        return texture;
    };
    using enum TextureFormat;
    return {blank(bc5), blank(bc4), blank(bc3), {}, header.covers < max_layers ? Texture{} : blank(rgba8)};
}

SurfaceHeader header_for(int columns, int rows, const glm::dvec2& texel, double metres_per_unit, double reach) {
    const double texel_depth = std::clamp(texel.y / texel.x, 2e-6, 1e6);
    return {static_cast<std::uint32_t>(columns - 1), static_cast<std::uint32_t>(rows - 1),
            static_cast<float>(texel_depth),
            static_cast<float>(std::min(metres_per_unit / texel.x, 999 * std::min(texel_depth, 1.0))),
            static_cast<float>(reach)};
}

// The sums of some blocks' errors, once compressed: from the normals of the exact corners, the same squared, and from
// the grid's own normals, which differ where the corners were resampled or smoothed.
using NormalErrors = glm::dvec3;

// A sample of the normal map's blocks.
class NormalAudit {
public:
    NormalAudit(const StoredSurface& exact, const Heightfield& grid) {
        const glm::dvec2 texels(exact.header.width, exact.header.height);
        const std::uint64_t across = exact.header.width / 4;
        const std::uint64_t all = across * (exact.header.height / 4);
        blocks_.resize(std::min<std::uint64_t>(all, sampled_blocks));
        in_parallel(static_cast<int>(blocks_.size()), [&](int number) {
            const std::uint64_t place = (number * all + hash_of(number) % all) / blocks_.size();
            SampledBlock& block = blocks_[number];
            block.corner = 4 * glm::ivec2(place % across, place / across);
            for (int i = 0; i < 16; ++i) {
                const glm::ivec2 texel = block.corner + glm::ivec2(i % 4, i / 4);
                const glm::dvec2 at = ((glm::dvec2(texel) + 0.5) / texels - 0.5) * glm::dvec2(grid.width, grid.depth);
                block.exact[i] = exact.normal_at(texel.x, texel.y);
                block.of_grid[i] = grid.normal_at(at.x, at.y);
            }
        });
    }

    NormalErrors errors_of(const StoredSurface& surface, TextureFormat format) const {
        std::vector<NormalErrors> errors(blocks_.size());
        in_parallel(static_cast<int>(errors.size()),
                    [&](int i) { errors[i] = errors_of(blocks_[i], surface, format); });
        const NormalErrors sums = std::accumulate(errors.begin(), errors.end(), NormalErrors(1e-20));
        return {sums.x, std::sqrt(sums.y), sums.z};
    }

private:
    struct SampledBlock {
        glm::ivec2 corner;
        std::array<glm::vec3, 16> exact;
        std::array<glm::vec3, 16> of_grid;
    };

    static NormalErrors errors_of(const SampledBlock& block, const StoredSurface& surface, TextureFormat format) {
        std::array<ChannelBlock, 2> channels;
        for (int i = 0; i < 16; ++i) {
            const glm::vec3 normal = surface.normal_at(block.corner.x + i % 4, block.corner.y + i / 4);
            channels[0][i] = signed_byte(normal.x);
            channels[1][i] = signed_byte(normal.z);
        }
        for (ChannelBlock& channel : channels) channel = after_compression(channel, format);
        NormalErrors errors(0);
        for (int i = 0; i < 16; ++i) {
            glm::vec3 normal = glm::vec3(channels[0][i] - 128, 0, channels[1][i] - 128) / 127.0F;
            normal.y = std::sqrt(std::max(1 - glm::dot(normal, normal), 0.0F));
            const double miss = glm::distance(normal, block.exact[i]);
            // A few spikes would outweigh all the rest, and no step helps them.
            errors += NormalErrors(miss, std::min(miss * miss, 0.01), glm::distance(normal, block.of_grid[i]));
        }
        return errors;
    }

    std::vector<SampledBlock> blocks_;
};

// For each region, a step that its own roughness hides: block compression errs by a share of a block's range, and a
// slope's error turns a steep normal less.
PlaneOf<float> hidden_steps(const StoredSurface& truth) {
    PlaneOf<float> steps(regions_along(truth.corners.width), regions_along(truth.corners.height));
    const int last_left = static_cast<int>(truth.header.width) - 4;
    const int last_top = static_cast<int>(truth.header.height) - 4;
    in_parallel(steps.height, [&](int row) {
        for (int column = 0; column < steps.width; ++column) {
            float range = 0;
            float upness = 0;
            // The blocks of its diagonal.
            for (int block = 0; block < 4; ++block) {
                const int left = std::min((column << region_bits) + 4 * block, last_left);
                const int top = std::min((row << region_bits) + 4 * block, last_top);
                glm::vec3 low(1);
                glm::vec3 high(-1);
                for (int i = 0; i < 16; ++i) {
                    const glm::vec3 normal = truth.normal_at(left + i % 4, top + i / 4);
                    low = glm::min(low, normal);
                    high = glm::max(high, normal);
                    upness += normal.y / 64;
                }
                range += (high.x - low.x + high.z - low.z) / 8;
            }
            // Rounding to bytes errs as much as a range of this does.
            constexpr float least_range = 0.055F;
            steps.row(row)[column] = 0.07F * std::sqrt(std::max(range, least_range)) / std::max(upness * upness, 0.02F);
        }
    });
    return steps;
}

// `scale` multiplies the hidden steps.
QuantisedPlane quantise_heights(const Bands& bands, const PlaneOf<float>& hidden, double scale, double height_unit) {
    constexpr double half_octave = 1.4142135623730951;
    const double base = std::max(finest_step, scale * std::ranges::min(hidden.values));
    BytePlane coarseness(hidden.width, hidden.height);
    std::ranges::transform(hidden.values, coarseness.values.begin(), [&](float step) {
        std::uint8_t count = 0;
        for (double next = base * std::sqrt(half_octave); next < scale * step && count < most_coarseness;
             next *= half_octave)
            ++count;
        return count;
    });
    return quantise_bands(bands, Keep::slopes, base / height_unit, coarseness);
}

}  // namespace

SurfaceEncoder::SurfaceEncoder(const Heightfield& corners, const Heightfield& grid, double horizon_reach) {
    const auto [lowest, highest] = std::ranges::minmax(corners.heights);
    const double texel = corners.cell_width();
    lowest_ = lowest;
    metres_per_unit_ = std::max(double{highest} - lowest, texel) / largest_plane_value;
    const double texel_depth = std::clamp(corners.cell_depth() / texel, 2e-6, 1e6);
    StoredSurface truth{header_for(corners.columns, corners.rows, {texel, corners.cell_depth()}, metres_per_unit_,
                                   horizon_reach / texel),
                        Plane(corners.columns, corners.rows)};
    std::ranges::transform(corners.heights, truth.corners.values.begin(), [&](float height) {
        return static_cast<std::int32_t>((height - lowest_) / metres_per_unit_);
    });
    surface_.header = truth.header;

    Bands bands;
    PlaneOf<float> hidden;
    tbb::parallel_invoke([&] { bands = split_into_bands(truth.corners); }, [&] { hidden = hidden_steps(truth); });
    const NormalAudit audit(truth, grid);
    const NormalErrors allowed = audit.errors_of(truth, TextureFormat::bc4);
    const NormalErrors least = audit.errors_of(truth, TextureFormat::bc5) / allowed;

    // Quantising and compressing err apart, and add as squares, so one trial says what the next should be.
    const auto added = [&](const NormalErrors& ratios) {
        return glm::sqrt(glm::max(ratios * ratios - least * least, 1e-4));
    };
    const NormalErrors most(0.99, 0.99, 0.996);
    const double unit = truth.header.height_unit / std::min(texel_depth, 1.0);
    double scale = 0.75;
    for (int trial = 0; trial < 4; ++trial) {
        heights_ = quantise_heights(bands, hidden, scale, unit);
        surface_.corners = reconstruct(heights_);
        const NormalErrors rooms = added(most) / added(audit.errors_of(surface_, TextureFormat::bc5) / allowed);
        const double room = std::min({rooms.x, rooms.y, rooms.z});
        if (room >= 1 && (trial > 0 || room < 1.1)) break;
        scale *= std::clamp(0.97 * room, 0.3, 2.0);
    }
}

SurfaceEncoder::SurfaceEncoder(const TileSurface& tile) {
    const auto [lowest, highest] = std::ranges::minmax(tile.corners.heights);
    metres_per_unit_ = std::ldexp(tile.texel.x, -tile_unit_bits);
    int rim_bits = tile_unit_bits - rim_slope_bits + (tile.is_far ? 1 : 0);
    for (; double{highest} - lowest > metres_per_unit_ * largest_plane_value / 2; --rim_bits) metres_per_unit_ *= 2;
    const auto units = [&](float height) { return static_cast<std::int64_t>(std::floor(height / metres_per_unit_)); };
    foot_ = units(lowest) >> tile_unit_bits << tile_unit_bits;
    Plane wide(tile.corners.columns, tile.corners.rows);
    std::ranges::transform(tile.corners.heights, wide.values.begin(),
                           [&](float height) { return static_cast<std::int32_t>(units(height) - foot_); });

    StoredSurface truth{{.kind = tile.kind}};
    truth.corners = without_border(wide, TileSurface::apron - truth.header.margin());
    // The reach is in widths, and must not pass the apron where a texel is less deep than wide.
    truth.header = header_for(truth.corners.width, truth.corners.height, tile.texel, metres_per_unit_,
                              shade_reach * std::min(tile.texel.y / tile.texel.x, 1.0));
    truth.header.kind = tile.kind;
    surface_.header = truth.header;
    heights_ = quantise_heights(split_into_bands(truth.corners), hidden_steps(truth),
                                tile.is_far ? far_tile_step_scale : tile_step_scale,
                                truth.header.height_unit / std::min(truth.header.texel_depth, 1.0F));
    surface_.corners = reconstruct(heights_);
    if (tile.kind == SurfaceKind::tile) {
        ByteWriter rim;
        write_rim(rim, surface_.corners, truth.corners,
                  {2 * tile_margin + 1, static_cast<std::uint8_t>(std::max(rim_bits, 0))});
        rim_ = rim.finish();
    }
    shade(wide, tile.shade);
}

void SurfaceEncoder::shade(const Plane& true_corners, const Plane& means) {
    const QuantisedPlane coded = quantise_bands(split_into_bands(means), Keep::values, shade_step * shade_unit);
    ByteWriter out;
    write_plane(out, coded);
    if (surface_.header.kind == SurfaceKind::root) {
        surface_.darkness = darkness_of(surface_, reconstruct(coded), in_parallel);
    } else {
        // Only the rim is needed, and the texels that count in the means there.
        Plane derived = darkness_of(surface_, reconstruct(coded), in_parallel, tile_margin + shade_spacing);
        const Image detail =
            own_occlusion(surface_.header, true_corners, in_parallel, TileSurface::apron + shade_spacing);
        const Plane exact = shaded_darkness(detail, means, TileSurface::apron, 0);
        write_rim(out, derived, without_border(exact, TileSurface::apron - tile_margin),
                  {.step_bits = rim_darkness_bits});
    }
    shade_ = out.finish();
}

double SurfaceEncoder::height_at(int x, int y) const {
    const std::int32_t* back = surface_.corners.row(y) + x;
    const std::int32_t* front = surface_.corners.row(y + 1) + x;
    return lowest_ + metres_per_unit_ * static_cast<double>(4 * foot_ + back[0] + back[1] + front[0] + front[1]) / 4;
}

Maps SurfaceEncoder::finish(std::vector<Cover> covers, bool drawn) && {
    surface_.header.covers = static_cast<std::uint8_t>(covers.size());
    surface_.covers = std::move(covers);
    const bool is_tile = surface_.header.kind == SurfaceKind::tile;
    Maps maps;
    ByteWriter section;
    std::vector<ByteWriter> coded_covers(surface_.covers.size());
    tbb::parallel_invoke(
        [&] { maps = drawn ? maps_of(surface_, in_parallel) : blank_maps(surface_.header); },
        [&] {
            const auto contents =
                static_cast<std::uint8_t>(surface_.header.covers + 16 * static_cast<int>(surface_.header.kind));
            transfer_surface_header(section, surface_.header, contents);
            write_plane(section, heights_);
            section.append(rim_);
        },
        [&] {
            if (coded_covers.empty()) return;
            const LandClasses land = classify_land(surface_, in_parallel);
            in_parallel(static_cast<int>(coded_covers.size()),
                        [&](int i) { write_cover(coded_covers[i], surface_.covers[i], land, is_tile); });
        });
    for (ByteWriter& cover : coded_covers) section.append(cover.finish());
    section.append(shade_);
    keep_stored_form(maps, section.finish(), memory_for(surface_.header));
    return maps;
}

}  // namespace terrabake::tbk
