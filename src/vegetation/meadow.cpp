#include "vegetation/meadow.h"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <glm/trigonometric.hpp>
#include <numeric>

#include "core/geometry.h"
#include "core/maths.h"
#include "core/random.h"
#include "tbk/picture/block_codec.h"
#include "vegetation/thinning.h"

namespace terrabake::vegetation {
namespace {

constexpr int tufts_in_plot = 512;
constexpr int most_plots_from_eye = 40;
constexpr std::size_t most_plots_kept = 16'384;

// A tuft's height on the screen where thinning starts, and where the last has shrunk into the ground's colour.
constexpr float tuft_thinning_pixels = 26;
constexpr float tuft_vanishing_pixels = 4;

// Roberts's R2 sequence, of which every leading part is evenly spread.
constexpr glm::dvec2 even_step(0.7548776662466927, 0.5698402909980532);

/// Bilinear between `value(column, row)` at the whole numbers round a point.
template <class Value>
float interpolate_grid(const glm::dvec2& point, Value value) {
    const glm::ivec2 low(glm::floor(point));
    const glm::vec2 share(point - glm::floor(point));
    return std::lerp(std::lerp(value(low.x, low.y), value(low.x + 1, low.y), share.x),
                     std::lerp(value(low.x, low.y + 1), value(low.x + 1, low.y + 1), share.x), share.y);
}

}  // namespace

Meadow::Meadow(const Terrain& terrain) : terrain_(&terrain), ground_(terrain.geometry) {
    const GrassCover& cover = terrain.grass_cover;
    if (cover.density.levels.empty() || !(cover.tufts_per_square_metre > 0) || tuft_triangles() == 0) return;
    plot_side_ = std::sqrt(tufts_in_plot / double{cover.tufts_per_square_metre});
    // Plots are numbered in 32 bits.
    const auto [narrower, wider] = std::minmax(terrain.size[0], terrain.size[2]);
    if (!(narrower > 0 && wider / plot_side_ < 1e9)) return;
    const Image image = decompress_level(cover.density, 0);
    density_size_ = {image.width, image.height};
    for (const Rgba8& pixel : image.pixels) density_.push_back(pixel[0]);
    for (const GrassVertex& vertex : terrain.grass.vertices) tuft_height_ = std::max(tuft_height_, vertex.position[1]);
    tuft_height_ *= std::midpoint(terrain.grass.scale_range[0], terrain.grass.scale_range[1]);
    summit_ = bounds_of(terrain.geometry).high[1];
}

float Meadow::density_at(const glm::dvec2& point) const {
    const glm::dvec2 uv = glm::clamp(point / glm::dvec2(terrain_->size[0], terrain_->size[2]) + 0.5, 0.0, 1.0);
    return interpolate_grid(uv * glm::dvec2(density_size_) - 0.5, [&](int column, int row) {
        const glm::ivec2 texel = glm::clamp({column, row}, glm::ivec2(0), density_size_ - 1);
        // The stored picture is lossy, and what it adds to bare ground must not grow.
        constexpr float noise = 6;
        const float byte = density_[static_cast<std::size_t>(texel.y) * density_size_.x + texel.x];
        return (byte - noise) / (255 - 2 * noise);
    });
}

Meadow::Plot& Meadow::plot_at(const glm::ivec2& place) {
    const auto [entry, is_new] = plots_.try_emplace({place.x, place.y});
    Plot& plot = entry->second;
    if (!is_new) return plot;
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    for (const glm::dvec2& within : {glm::dvec2(0, 0), {1, 0}, {0, 1}, {1, 1}, {0.5, 0.5}}) {
        const glm::dvec2 point = (glm::dvec2(place) + within) * plot_side_;
        const std::optional<double> height = ground_.height_at(point.x, point.y);
        low = std::min(low, height.value_or(low));
        high = std::max(high, height.value_or(high));
    }
    if (low > high) return plot;
    plot.centre = glm::vec3((place.x + 0.5) * plot_side_, (low + high) / 2, (place.y + 0.5) * plot_side_);
    plot.radius = static_cast<float>(0.75 * plot_side_ + (high - low) / 2) + 3 * tuft_height_;
    return plot;
}

void Meadow::grow(Plot& plot, const glm::ivec2& place, float last_rank) const {
    const GrassCover& cover = terrain_->grass_cover;
    const std::uint64_t key = hash_of(cover.seed, place.x, place.y);
    const glm::dvec2 start(random_unit(key, -1), random_unit(key, -2));
    for (; plot.tried < tufts_in_plot; ++plot.tried) {
        const float rank = (static_cast<float>(plot.tried) + random_unit(key, -3)) / tufts_in_plot;
        if (rank >= last_rank) break;
        const auto random = [&](int draw) { return random_unit(key, plot.tried, draw); };
        // The jitter hides the sequence's rows.
        const glm::dvec2 jitter = 0.04 * glm::dvec2(random(0), random(1));
        const glm::dvec2 within = glm::fract(start + static_cast<double>(plot.tried) * even_step + jitter);
        const glm::dvec2 point = (glm::dvec2(place) + within) * plot_side_;
        if (random(2) >= density_at(point)) continue;
        const std::optional<Ground::Point> ground = ground_.at(point.x, point.y);
        if (!ground) continue;

        // Colour and height vary in patches as well as from tuft to tuft, as a real meadow's do.
        const auto patchy = [&](int draw, double patches_in_plot) {
            const float patch = interpolate_grid(point * (patches_in_plot / plot_side_), [&](int column, int row) {
                return random_unit(cover.seed, column, row, draw);
            });
            return std::lerp(random(draw), patch, 0.6F);
        };
        const glm::vec3 up = ground->normal;
        const float yaw = glm::radians(std::lerp(cover.yaw_range[0], cover.yaw_range[1], random(3)));
        const glm::quat lean = glm::normalize(glm::quat(1 + std::abs(up.y), up.z, 0, -up.x));
        const std::array<float, 2>& scales = terrain_->grass.scale_range;
        PlantPose plant{{glm::vec3(point.x, ground->height, point.y),
                         lean * glm::quat(maths::cos(yaw / 2), 0, maths::sin(yaw / 2), 0),
                         std::lerp(scales[0], scales[1], patchy(4, 2))}};
        const float shade = patchy(5, 1);
        for (std::size_t i = 0; i < 3; ++i) {
            const float first = cover.colours[0][i];
            const float second = cover.colours[1][i];
            plant.colour[i] = static_cast<std::uint8_t>(std::lrint(std::lerp(first, second, shade)));
        }
        plot.tufts.push_back({plant, rank});
    }
}

std::optional<std::vector<PlantPose>> Meadow::select(const Sight& sight, float focal_pixels, std::size_t most) {
    std::vector<PlantPose> tufts;
    const float span = tuft_height_ * focal_pixels;
    const float end = std::min(span / tuft_vanishing_pixels, static_cast<float>(most_plots_from_eye * plot_side_));
    const Thinning thinning{std::min(span / tuft_thinning_pixels, end / 3), end};
    if (density_.empty() || !(end > 0) || !(sight.eye.y < summit_ + end)) return tufts;
    if (plots_.size() > most_plots_kept) plots_.clear();

    struct SeenPlot {
        float distance;
        glm::ivec2 place;
    };
    const glm::dvec2 half(terrain_->size[0] / 2, terrain_->size[2] / 2);
    const auto place_at = [&](double offset) {
        return glm::ivec2(
            glm::floor(glm::clamp(glm::dvec2(sight.eye.x, sight.eye.z) + offset, -half, half) / plot_side_));
    };
    const glm::ivec2 first = place_at(-end);
    const glm::ivec2 last = place_at(end);
    std::vector<SeenPlot> seen;
    for (int row = first.y; row <= last.y; ++row) {
        for (int column = first.x; column <= last.x; ++column) {
            const Plot& plot = plot_at({column, row});
            if (!plot.centre) continue;
            const float distance = glm::distance(*plot.centre, sight.eye) - plot.radius;
            if (distance < end && sight.may_see(*plot.centre, plot.radius)) seen.push_back({distance, {column, row}});
        }
    }
    std::ranges::stable_sort(seen, {}, &SeenPlot::distance);

    for (const auto& [distance, place] : seen) {
        Plot& plot = plot_at(place);
        const float last_rank = thinning.last_rank(distance);
        grow(plot, place, last_rank);
        for (const Tuft& tuft : plot.tufts) {
            if (tuft.rank >= last_rank) break;
            const glm::vec3& root = tuft.plant.pose.position;
            const float growth = thinning.growth(glm::distance(root, sight.eye), tuft.rank);
            if (!(growth > 0) || !sight.may_see(root, 3 * tuft_height_)) continue;
            tufts.push_back(tuft.plant);
            tufts.back().pose.scale *= growth;
        }
        if (tufts.size() > most) return std::nullopt;
    }
    return tufts;
}

}  // namespace terrabake::vegetation
