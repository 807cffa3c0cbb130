#include "overlay/water_search.h"

#include <algorithm>
#include <array>
#include <utility>

#include "core/placement.h"

namespace terrabake {
namespace {

// Elsewhere no land lies more than a few metres under the sea. No box reaches the middle of a sea.
constexpr auto depressions = std::to_array<Depression>({
    {35.1, 30.3, 35.9, 33.1, -440, true, true},      // Jordan rift
    {44, 36, 55.5, 50.5, -28, true, true},           // Caspian
    {55.5, 40, 59, 43.5, -100, true, false},         // Sarygamysh and Akchanaya
    {88, 42, 91, 43.3, -180, false, false},          // Turpan
    {24.5, 28.3, 29.5, 30.6, -160, false, false},    // Qattara and Siwa
    {29.5, 28.8, 31.2, 30.6, -80, true, false},      // Faiyum and Wadi Natrun
    {39.8, 12.6, 41.1, 14.7, -150, true, false},     // Danakil
    {42.2, 11.55, 42.5, 11.8, -180, true, false},    // Assal
    {5.5, 33.5, 8.5, 34.8, -60, false, false},       // Melrhir and Gharsa
    {-13.1, 27.3, -12.6, 27.8, -70, false, false},   // Tah
    {-117.5, 35.6, -116.3, 37, -110, false, false},  // Death Valley
    {-116.5, 32, -115, 34, -90, true, false},        // Salton Trough
    {-72.1, 18.3, -71.3, 18.65, -60, true, false},   // Enriquillo
    {-69, -49.9, -68, -49.3, -120, false, false},    // San Julian
    {136, -30, 139, -27, -30, false, false},         // Eyre
    {3.4, 51, 7.3, 53.5, -15, true, false},          // The Netherlands
});

}  // namespace

WaterSearch::WaterSearch(Heightfield elevations, std::function<glm::dvec2(const glm::dvec2&)> locate)
    : ground(std::move(elevations)),
      levels(ground.heights.size(), NAN),
      has_depth(levels.size()),
      locate_(std::move(locate)),
      visits_(levels.size()) {}

void WaterSearch::flood(const Samples& region, float level) {
    for (const int sample : region) levels[sample] = level;
}

double WaterSearch::rim_share(const Samples& region) const {
    const auto on_rim = std::ranges::count_if(region, [&](int sample) {
        const glm::ivec2 at = place_of(sample);
        return at.x == 0 || at.y == 0 || at.x == ground.columns - 1 || at.y == ground.rows - 1;
    });
    return static_cast<double>(on_rim) / (2 * (ground.columns + ground.rows - 2));
}

std::optional<glm::dvec2> WaterSearch::coordinates_of(const Samples& region) const {
    if (!locate_) return std::nullopt;
    glm::dvec2 sum(0);
    for (const int sample : region) sum += place_of(sample);
    return locate_(sum / static_cast<double>(region.size()) / glm::dvec2(ground.columns - 1, ground.rows - 1));
}

std::optional<Depression> WaterSearch::depression_at(const Samples& region) const {
    const std::optional<glm::dvec2> at = coordinates_of(region);
    if (!at) return std::nullopt;
    const double longitude = wrap_longitude(at->x);
    const auto found = std::ranges::find_if(depressions, [&](const Depression& box) {
        return longitude >= box.west && longitude <= box.east && at->y >= box.south && at->y <= box.north;
    });
    return found != depressions.end() ? std::optional(*found) : std::nullopt;
}

std::vector<Samples> WaterSearch::rings_round(const Samples& region, int count) {
    ++visit_;
    for (const int sample : region) visits_[sample] = visit_;
    std::vector<Samples> rings(count);
    for (int ring = 0; ring < count; ++ring) {
        for (const int inner : ring == 0 ? region : rings[ring - 1]) {
            for_each_neighbour(inner, [&](int sample) {
                if (std::exchange(visits_[sample], visit_) != visit_ && !is_void(sample)) rings[ring].push_back(sample);
            });
        }
    }
    return rings;
}

float WaterSearch::percentile(const Samples& samples, double share) const {
    const std::size_t stride = samples.size() / 4096 + 1;
    std::vector<float> heights;
    for (std::size_t i = 0; i < samples.size(); i += stride) heights.push_back(height(samples[i]));
    const auto nth = heights.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(heights.size() - 1));
    std::ranges::nth_element(heights, nth);
    return *nth;
}

}  // namespace terrabake
