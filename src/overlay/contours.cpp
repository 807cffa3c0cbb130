#include "overlay/contours.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/placement.h"
#include "core/units.h"
#include "overlay/round_number.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

constexpr double metres_in_foot = 0.3048;
constexpr double most_contours = 2000;

// How many lines would cross the model's longest side, were it all of the mean slope.
constexpr double pleasant_line_count = 130;
constexpr double crowded_line_count = 1000;

double mean_slope(const Heightfield& field) {
    // Over about a 256th of the side, so that a fine grid's roughness does not count.
    const int step = std::clamp(std::max(field.columns, field.rows) / 256, 1, std::min(field.columns, field.rows) - 1);
    double sum = 0;
    double count = 0;
    for (int row = 0; row + step < field.rows; row += step) {
        for (int column = 0; column + step < field.columns; column += step) {
            const double across = (field.at(column + step, row) - field.at(column, row)) / (step * field.cell_width());
            const double down = (field.at(column, row + step) - field.at(column, row)) / (step * field.cell_depth());
            if (across == 0 && down == 0) continue;  // A sea must not thin out the land's slopes.
            sum += std::sqrt(across * across + down * down);
            ++count;
        }
    }
    return count > 0 ? sum / count : 0;
}

bool is_near_whole(double value) {
    return std::abs(value - std::round(value)) < 1e-5 * value;
}

}  // namespace

Contours choose_contours(std::optional<double> interval, const Terrain& terrain, const Heightfield* field,
                         Remarks& remarks) {
    const Placement place = terrain.place.value_or(Placement{});
    const double stretch = place.scale / place.exaggeration;
    const double relief = terrain.size[1] * stretch;
    if (!(relief > 0 && std::isfinite(relief))) {
        remarks.warnings.emplace_back("the terrain is level, so --contours draws nothing");
        return {};
    }
    const double climb = field ? mean_slope(*field) * std::max(terrain.size[0], terrain.size[2]) * stretch : 0;
    const double ideal = std::clamp(climb / pleasant_line_count, relief / 25, relief / 8);
    const double suitable = round_number_below(1.4 * ideal, {1, 2, 2.5, 5});

    const double chosen = interval.value_or(suitable);
    const std::string span = fmt::format(
        "{} {}", terrain.place ? "the land rises" : "the source has no real elevations, and the model's height is",
        format_length(relief));
    const std::string advice = fmt::format("try --contours auto, which gives {}", format_length(suitable));
    if (!(relief / chosen <= most_contours)) {
        throw Error(fmt::format("--contours {} would draw more than {} lines, since {}; {}", format_interval(chosen),
                                format_count(most_contours), span, advice));
    }

    const double step = is_in_feet(chosen) ? chosen / metres_in_foot : chosen;
    const bool is_quarter = std::abs(step / round_number_below(step, {1}) - 2.5) < 1e-6;
    const std::uint32_t bold_every = is_quarter ? 4 : 5;
    const double bold = chosen * bold_every;
    const double first_line = (std::floor(place.floor_elevation / chosen) + 1) * chosen;

    if (!interval) {
        remarks.inferences.push_back(
            {"contours", fmt::format("{:g}", chosen),
             fmt::format("contours are {} apart{}", format_interval(chosen), terrain.place ? "" : " on the model"),
             "--contours"});
    } else if (first_line >= place.floor_elevation + relief) {
        remarks.warnings.push_back(
            fmt::format("--contours {} draws no line, since {}; {}", format_interval(chosen), span, advice));
    } else if (chosen < suitable && std::max(climb, relief * 4) / chosen > crowded_line_count) {
        remarks.warnings.push_back(fmt::format("contours {} apart are too close to tell apart on most slopes; {}",
                                               format_interval(chosen), advice));
    }
    return {static_cast<float>(chosen / stretch),
            static_cast<float>(y_of_elevation(place, std::round(place.floor_elevation / bold) * bold)), bold_every};
}

double contour_interval(const Terrain& terrain) {
    const Placement place = terrain.place.value_or(Placement{});
    return terrain.contours.spacing * place.scale / place.exaggeration;
}

bool is_in_feet(double interval) {
    return is_near_whole(interval / metres_in_foot) &&
           !is_near_whole(10 * interval / round_number_below(interval, {1}));
}

std::string format_interval(double interval) {
    if (is_in_feet(interval)) return format_count(std::llround(interval / metres_in_foot)) + " ft";
    // Elevations are given in metres, however many.
    if (interval >= 100) return format_count(std::llround(interval)) + " m";
    return format_length(interval);
}

}  // namespace terrabake
