#include "vegetation/plots.h"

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

namespace terrabake::vegetation {
namespace {

constexpr int places_in_plot = 512;
constexpr int most_plots_from_eye = 40;
constexpr std::size_t most_plots_kept = 16'384;

constexpr double clumps_in_plot = 3;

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

Plots::Plots(const Sowing& sowing, const Terrain& tile)
    : sowing_(sowing),
      ground_(tile.geometry),
      origin_(tile.tile.centre[0], tile.tile.centre[1]),
      half_size_(tile.size[0] / 2, tile.size[2] / 2),
      mapped_(map_frame(tile)) {
    const float per_area = sowing.cover->tufts_per_square_metre;
    if (sowing.density->levels.empty() || !(per_area > 0) || !(sowing.reach > 0)) return;
    plot_side_ = std::sqrt(places_in_plot / double{per_area});
    // Plots are numbered in 32 bits.
    const glm::dvec2 furthest = (glm::abs(origin_) + half_size_) / plot_side_;
    if (!(half_size_.x > 0 && half_size_.y > 0 && furthest.x < 1e9 && furthest.y < 1e9)) return;
    const Image image = decompress_level(*sowing.density, 0);
    density_size_ = {image.width, image.height};
    for (const Rgba8& pixel : image.pixels) density_.push_back(pixel[0]);
    summit_ = bounds_of(tile.geometry).high[1];
}

float Plots::density_at(const glm::dvec2& point) const {
    // Two of the four edges are left to the neighbours.
    if (point.x < -half_size_.x || point.y < -half_size_.y || point.x >= half_size_.x || point.y >= half_size_.y)
        return 0;
    const glm::dvec2 uv = glm::clamp((point - mapped_.corner) / mapped_.size, 0.0, 1.0);
    return interpolate_grid(uv * glm::dvec2(density_size_) - 0.5, [&](int column, int row) {
        const glm::ivec2 texel = glm::clamp({column, row}, glm::ivec2(0), density_size_ - 1);
        // The stored picture is lossy, and what it adds to bare ground must not grow.
        constexpr float noise = 6;
        const float byte = density_[static_cast<std::size_t>(texel.y) * density_size_.x + texel.x];
        return (byte - noise) / (255 - 2 * noise);
    });
}

Plots::Plot& Plots::plot_at(const glm::ivec2& place) {
    const auto [entry, is_new] = plots_.try_emplace({place.x, place.y});
    Plot& plot = entry->second;
    if (!is_new) return plot;
    plot.place = place;
    const glm::dvec2 first = glm::max(glm::dvec2(place) * plot_side_ - origin_, -half_size_);
    const glm::dvec2 last = glm::min(glm::dvec2(place + 1) * plot_side_ - origin_, half_size_);
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    float density = 0;
    for (const glm::dvec2& within : {glm::dvec2(0.1, 0.1), {0.9, 0.1}, {0.1, 0.9}, {0.9, 0.9}, {0.5, 0.5}}) {
        const glm::dvec2 point = glm::mix(first, last, within);
        const std::optional<double> height = ground_.height_at(point.x, point.y);
        if (!height) continue;
        low = std::min(low, *height);
        high = std::max(high, *height);
        density += std::clamp(density_at(point), 0.0F, 1.0F) / 5;
    }
    if (low > high) return plot;
    plot.centre = glm::vec3((first.x + last.x) / 2, (low + high) / 2, (first.y + last.y) / 2);
    plot.radius = static_cast<float>(glm::distance(first, last) / 2 + 0.7 * (high - low)) + sowing_.reach;
    plot.fullness = density * (1 - 0.6F * sowing_.clumping) *
                    static_cast<float>((last.x - first.x) * (last.y - first.y) / (plot_side_ * plot_side_));
    return plot;
}

float Plots::patch_at(const glm::dvec2& point, double patches, int draw) const {
    const auto octave = [&](double times, int number) {
        return interpolate_grid((point + origin_) * (times * patches / plot_side_), [&](int column, int row) {
            return random_unit(sowing_.cover->seed, column, row, draw, number);
        });
    };
    return std::midpoint(octave(0.5, 0), octave(1.55, 1));
}

PlantPose Plots::plant_at(const glm::dvec2& point, const Ground::Point& ground, std::uint64_t key) const {
    const GrassCover& cover = *sowing_.cover;
    // Colour and height vary in patches as well as from tuft to tuft, as a real meadow's do.
    const auto patchy = [&](int draw, double patches_in_plot) {
        return std::lerp(random_unit(key, draw), glm::smoothstep(0.25F, 0.75F, patch_at(point, patches_in_plot, draw)),
                         0.7F);
    };
    const glm::vec3 up = glm::normalize(glm::mix(glm::vec3(0, 1, 0), ground.normal, sowing_.lean));
    const float yaw = glm::radians(std::lerp(cover.yaw_range[0], cover.yaw_range[1], random_unit(key, 3)));
    const glm::quat lean = glm::normalize(glm::quat(1 + std::abs(up.y), up.z, 0, -up.x));
    const std::array<float, 2>& scales = sowing_.scale_range;
    PlantPose plant{{glm::vec3(point.x, ground.height, point.y),
                     lean * glm::quat(maths::cos(yaw / 2), 0, maths::sin(yaw / 2), 0),
                     std::lerp(scales[0], scales[1], patchy(4, 2.6))}};
    const float shade = patchy(5, 1.6);
    for (std::size_t i = 0; i < 3; ++i) {
        const float first = cover.colours[0][i];
        const float second = cover.colours[1][i];
        plant.colour[i] = static_cast<std::uint8_t>(std::lrint(std::lerp(first, second, shade)));
    }
    return plant;
}

void Plots::grow(Plot& plot, float last_rank) const {
    const std::uint64_t key = hash_of(sowing_.cover->seed, plot.place.x, plot.place.y);
    const glm::dvec2 start(random_unit(key, -1), random_unit(key, -2));
    for (; plot.tried < places_in_plot; ++plot.tried) {
        const float rank = (static_cast<float>(plot.tried) + random_unit(key, -3)) / places_in_plot;
        if (rank >= last_rank) break;
        const std::uint64_t own = hash_of(key, plot.tried);
        const glm::dvec2 jitter = sowing_.jitter * glm::dvec2(random_unit(own, 0), random_unit(own, 1));
        const glm::dvec2 within = glm::fract(start + static_cast<double>(plot.tried) * even_step + jitter);
        const glm::dvec2 point = (glm::dvec2(plot.place) + within) * plot_side_ - origin_;
        if (random_unit(own, 2) >= density_at(point)) continue;
        if (random_unit(own, 6) < sowing_.clumping &&
            random_unit(own, 7) >= glm::smoothstep(0.45F, 0.62F, patch_at(point, clumps_in_plot, 6)))
            continue;
        if (const auto ground = ground_.at(point.x, point.y))
            plot.plants.push_back({plant_at(point, *ground, own), rank});
    }
}

float Plots::range() const {
    return static_cast<float>(most_plots_from_eye * plot_side_);
}

void Plots::look(const Sight& sight, float distance) {
    seen_.clear();
    const float end = std::min(distance, range());
    const glm::dvec2 eye(sight.eye.x, sight.eye.z);
    const double outside = glm::length(glm::max(glm::abs(eye) - half_size_, 0.0));
    const bool is_near = outside < end && sight.eye.y < summit_ + end;
    if (!is_near || plots_.size() > most_plots_kept) plots_.clear();
    if (!is_near || density_.empty()) return;

    const auto place_at = [&](double offset) {
        return glm::ivec2(glm::floor((glm::clamp(eye + offset, -half_size_, half_size_) + origin_) / plot_side_));
    };
    const glm::ivec2 first = place_at(-end);
    const glm::ivec2 last = place_at(end);
    for (int row = first.y; row <= last.y; ++row) {
        for (int column = first.x; column <= last.x; ++column) {
            const glm::dvec2 middle = (glm::dvec2(column, row) + 0.5) * plot_side_ - origin_;
            if (glm::distance(middle, eye) > end + plot_side_) continue;
            Plot& plot = plot_at({column, row});
            if (!plot.centre || glm::distance(*plot.centre, sight.eye) - plot.radius >= end) continue;
            if (!sight.may_see(*plot.centre, plot.radius)) continue;
            plot.in_view = sight.may_see(*plot.centre, 0) ? 1 : 0.15F;
            seen_.push_back(&plot);
        }
    }
    std::ranges::stable_sort(seen_, {}, [&](const Plot* plot) { return glm::distance(*plot->centre, sight.eye); });
}

double Plots::estimate(const Sight& sight, const Thinning& thinning, const std::function<double(float)>& cost) const {
    double sum = 0;
    for (const Plot* plot : seen_) {
        // Most of a plot is some way off even from an eye in its middle.
        const float distance = std::max(glm::distance(*plot->centre, sight.eye), static_cast<float>(plot_side_) / 4);
        const float share = plot->in_view * plot->fullness * std::min(thinning.last_rank(distance), 1.0F);
        if (share > 0) sum += share * cost(distance);
    }
    return sum * places_in_plot;
}

std::vector<PlantPose> Plots::select(const Sight& sight, const Thinning& thinning) {
    std::vector<PlantPose> plants;
    for (Plot* plot : seen_) {
        const float last_rank = thinning.last_rank(glm::distance(*plot->centre, sight.eye) - plot->radius);
        grow(*plot, last_rank);
        for (const Grown& grown : plot->plants) {
            if (grown.rank >= last_rank) break;
            const glm::vec3& root = grown.plant.pose.position;
            const float growth = thinning.growth(glm::distance(root, sight.eye), grown.rank);
            if (!(growth > 0) || !sight.may_see(root, sowing_.reach)) continue;
            plants.push_back(grown.plant);
            plants.back().pose.scale *= growth;
        }
    }
    return plants;
}

}  // namespace terrabake::vegetation
