#include "tbk/encode/surface.h"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>

#include "core/random.h"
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

// Of the normals of some blocks, once compressed, from the true ones.
struct NormalError {
    double sum = 0;
    double squares = 0;

    double ratio_to(const NormalError& other) const {
        return std::max(sum / std::max(other.sum, 1e-30), std::sqrt(squares / std::max(other.squares, 1e-30)));
    }
};

NormalError block_error(const StoredSurface& truth, const StoredSurface& surface, TextureFormat format, int left,
                        int top) {
    std::array<ChannelBlock, 2> channels;
    for (int i = 0; i < 16; ++i) {
        const glm::vec3 normal = surface.normal_at(left + i % 4, top + i / 4);
        channels[0][i] = signed_byte(normal.x);
        channels[1][i] = signed_byte(normal.z);
    }
    for (ChannelBlock& channel : channels) channel = after_compression(channel, format);
    NormalError error;
    for (int i = 0; i < 16; ++i) {
        glm::vec3 normal(static_cast<float>(channels[0][i] - 128) / 127, 0,
                         static_cast<float>(channels[1][i] - 128) / 127);
        normal.y = std::sqrt(std::max(1 - glm::dot(normal, normal), 0.0F));
        const double miss = glm::distance(normal, truth.normal_at(left + i % 4, top + i / 4));
        error.sum += miss;
        error.squares += miss * miss;
    }
    return error;
}

NormalError sampled_error(const StoredSurface& truth, const StoredSurface& surface, TextureFormat format) {
    const std::uint64_t across = truth.header.width / 4;
    const std::uint64_t blocks = across * (truth.header.height / 4);
    std::vector<NormalError> errors(std::min<std::uint64_t>(blocks, sampled_blocks));
    in_parallel(static_cast<int>(errors.size()), [&](int i) {
        const std::uint64_t block = (i * blocks + hash_of(i) % blocks) / errors.size();
        errors[i] = block_error(truth, surface, format, static_cast<int>(4 * (block % across)),
                                static_cast<int>(4 * (block / across)));
    });
    NormalError total;
    for (const NormalError& error : errors) total = {total.sum + error.sum, total.squares + error.squares};
    return total;
}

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
            const float root = std::sqrt(range);
            steps.row(row)[column] = 0.07F * root * std::sqrt(root) / std::max(upness * upness, 0.02F);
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

SurfaceEncoder::SurfaceEncoder(const Heightfield& corners, double horizon_reach) {
    const auto [lowest, highest] = std::ranges::minmax(corners.heights);
    const double texel = corners.cell_width();
    lowest_ = lowest;
    metres_per_unit_ = std::max(double{highest} - lowest, texel) / largest_plane_value;
    const double texel_depth = std::clamp(corners.cell_depth() / texel, 2e-6, 1e6);
    StoredSurface truth{{static_cast<std::uint32_t>(corners.columns - 1), static_cast<std::uint32_t>(corners.rows - 1),
                         static_cast<float>(texel_depth),
                         static_cast<float>(std::min(metres_per_unit_ / texel, 999 * std::min(texel_depth, 1.0))),
                         static_cast<float>(horizon_reach / texel)},
                        Plane(corners.columns, corners.rows)};
    std::ranges::transform(corners.heights, truth.corners.values.begin(), [&](float height) {
        return static_cast<std::int32_t>((height - lowest_) / metres_per_unit_ + 0.5);
    });
    surface_.header = truth.header;

    Bands bands;
    PlaneOf<float> hidden;
    NormalError allowed;
    double least_ratio = 0;
    tbb::parallel_invoke([&] { bands = split_into_bands(truth.corners); },
                         [&] {
                             hidden = hidden_steps(truth);
                             allowed = sampled_error(truth, truth, TextureFormat::bc4);
                             least_ratio = sampled_error(truth, truth, TextureFormat::bc5).ratio_to(allowed);
                         });

    // The two errors add as squares, so one trial says how much coarser or finer the next should be.
    constexpr double aim = 0.98;
    const auto added = [&](double ratio) {
        return std::sqrt(std::max(ratio * ratio - least_ratio * least_ratio, 1e-4));
    };
    const double unit = truth.header.height_unit / std::min(texel_depth, 1.0);
    double scale = 1;
    for (int trial = 0; trial < 4; ++trial) {
        heights_ = quantise_heights(bands, hidden, scale, unit);
        surface_.corners = reconstruct(heights_);
        const double ratio = sampled_error(truth, surface_, TextureFormat::bc5).ratio_to(allowed);
        if (ratio <= aim + 0.01 && (trial > 0 || ratio >= aim - 0.015)) break;
        scale *= std::min(added(aim) / added(ratio), 3.0);
    }
}

double SurfaceEncoder::height_at(int x, int y) const {
    const std::int32_t* back = surface_.corners.row(y) + x;
    const std::int32_t* front = surface_.corners.row(y + 1) + x;
    return lowest_ + metres_per_unit_ * (back[0] + back[1] + front[0] + front[1]) / 4;
}

Maps SurfaceEncoder::finish(std::vector<Cover> covers) && {
    surface_.header.covers = static_cast<std::uint8_t>(covers.size());
    surface_.covers = std::move(covers);
    Maps maps;
    ByteWriter section;
    std::vector<ByteWriter> coded_covers(surface_.covers.size());
    tbb::parallel_invoke([&] { maps = maps_of(surface_, in_parallel); },
                         [&] {
                             transfer_surface_header(section, surface_.header);
                             write_plane(section, heights_);
                         },
                         [&] {
                             if (coded_covers.empty()) return;
                             const LandClasses land = classify_land(surface_, in_parallel);
                             in_parallel(static_cast<int>(coded_covers.size()),
                                         [&](int i) { write_cover(coded_covers[i], surface_.covers[i], land); });
                         });
    for (ByteWriter& cover : coded_covers) section.append(cover.finish());
    maps.normal.stored = stored_form(section.finish(), memory_for(surface_.header),
                                     {&maps.normal, &maps.occlusion, &maps.weights, &maps.exact_weights});
    return maps;
}

}  // namespace terrabake::tbk
