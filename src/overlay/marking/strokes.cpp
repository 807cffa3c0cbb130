#include "overlay/marking/strokes.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "overlay/marking/simplify.h"

namespace terrabake::marking {
namespace {

constexpr double most_samples = 300'000;

/// Collects the pieces into which one stroke is cut.
class Pieces {
public:
    Pieces(std::vector<Stroke>& strokes, const Stroke& like)
        : strokes_(strokes), piece_{{}, like.colour, like.width, like.order} {}

    void add(const Point& point) {
        Path& points = piece_.points;
        if (points.empty() || glm::distance(points.back(), point) > piece_.width / 16) points.push_back(point);
    }

    void end() {
        if (piece_.points.size() >= 2) strokes_.push_back(piece_);
        piece_.points.clear();
    }

private:
    std::vector<Stroke>& strokes_;
    Stroke piece_;
};

/// The shares of the way from `a` to `b` between which it is in the box, by Liang and Barsky (1984).
std::optional<std::pair<double, double>> shares_within(const Box& box, const Point& a, const Point& b) {
    if (!std::isfinite(glm::distance(a, b))) return std::nullopt;
    double enters = 0;
    double leaves = 1;
    for (int axis = 0; axis < 2; ++axis) {
        const double run = b[axis] - a[axis];
        if (run == 0) {
            if (a[axis] < box.low[axis] || a[axis] > box.high[axis]) return std::nullopt;
            continue;
        }
        const double at_low = (box.low[axis] - a[axis]) / run;
        const double at_high = (box.high[axis] - a[axis]) / run;
        enters = std::max(enters, std::min(at_low, at_high));
        leaves = std::min(leaves, std::max(at_low, at_high));
    }
    if (enters > leaves) return std::nullopt;
    return std::pair{enters, leaves};
}

void add_within(std::vector<Stroke>& strokes, const Path& points, bool is_ring, const Stroke& like, const Box& box) {
    const Box wider = box.grown(like.width);
    Pieces pieces(strokes, like);
    for (std::size_t i = 0; i + (is_ring ? 0 : 1) < points.size(); ++i) {
        const Point& a = points[i];
        const Point& b = points[(i + 1) % points.size()];
        const auto shares = shares_within(wider, a, b);
        if (shares) {
            pieces.add(glm::clamp(glm::mix(a, b, shares->first), wider.low, wider.high));
            pieces.add(glm::clamp(glm::mix(a, b, shares->second), wider.low, wider.high));
        }
        if (!shares || shares->second < 1) pieces.end();
    }
    pieces.end();
}

/// A road or a river often comes as many short lines, whose ends would cost more triangles than its course.
std::vector<Stroke> join_end_to_end(std::vector<Stroke> strokes) {
    using End = std::tuple<double, double, double, Colour>;
    const auto end_at = [](const Stroke& stroke, const Point& point) {
        return End{point.x, point.y, stroke.width, stroke.colour};
    };
    std::multimap<End, std::size_t> ends;
    for (std::size_t i = 0; i < strokes.size(); ++i) {
        ends.emplace(end_at(strokes[i], strokes[i].points.front()), i);
        ends.emplace(end_at(strokes[i], strokes[i].points.back()), i);
    }
    // Takes the first line that goes on without a sharp turn. Only a few are tried, in case thousands meet.
    const auto extend = [&](Stroke& stroke) {
        Path& points = stroke.points;
        const Point heading = glm::normalize(points.back() - points[points.size() - 2]);
        auto [entry, last] = ends.equal_range(end_at(stroke, points.back()));
        for (int tried = 0; entry != last && tried < 8; ++entry, ++tried) {
            Path& next = strokes[entry->second].points;
            if (next.empty()) continue;
            const bool is_backward = next.front() != points.back();
            if (glm::dot(heading, glm::normalize(next[is_backward ? next.size() - 2 : 1] - points.back())) < 0.5)
                continue;
            if (is_backward) std::ranges::reverse(next);
            points.insert(points.end(), next.begin() + 1, next.end());
            next.clear();
            return true;
        }
        return false;
    };
    std::vector<Stroke> joined;
    for (Stroke& first : strokes) {
        if (first.points.empty()) continue;
        Stroke& stroke = joined.emplace_back(std::exchange(first, {}));
        for (int end = 0; end < 2; ++end) {
            while (extend(stroke)) continue;
            std::ranges::reverse(stroke.points);
        }
    }
    return joined;
}

/// Each point is about `spacing` from the last in a straight line, so a receiver that stood still leaves no knot.
Path evenly_spaced(const Path& path, double spacing) {
    Path points{path.front()};
    for (std::size_t i = 1; i < path.size(); ++i) {
        const double steps = std::ceil(4 * glm::distance(path[i - 1], path[i]) / spacing);
        for (int step = 1; step <= steps; ++step) {
            const Point point = glm::mix(path[i - 1], path[i], step / steps);
            if (glm::distance(point, points.back()) >= spacing) points.push_back(point);
        }
    }
    if (points.size() > 1 && glm::distance(points.back(), path.back()) < spacing / 2) points.pop_back();
    points.push_back(path.back());
    return points;
}

/// Takes out the kinks that are smaller than the line is wide. The ends stay.
void round_corners(Path& points) {
    for (int pass = 0; pass < 2; ++pass) {
        const Path rough = points;
        for (std::size_t i = 1; i + 1 < rough.size(); ++i)
            points[i] = (rough[i - 1] + 2.0 * rough[i] + rough[i + 1]) / 4.0;
    }
}

}  // namespace

std::vector<Stroke> strokes_within(const Overlays& overlays, const Box& box, double em) {
    std::vector<Stroke> strokes;
    for (std::size_t file = 0; file < overlays.files.size(); ++file) {
        for (const Features::Polygon& polygon : overlays.files[file].polygons) {
            const Stroke like{{}, polygon.colour.value_or(colour_of_file(file)), border_width * em, 0};
            for (const Path& ring : polygon.rings) add_within(strokes, ring, true, like, box);
        }
        for (const Features::Line& line : overlays.files[file].lines) {
            const Stroke like{{}, line.colour.value_or(colour_of_file(file)), route_width * em, 0};
            add_within(strokes, line.points, false, like, box);
        }
    }
    strokes = join_end_to_end(std::move(strokes));
    std::vector<Colour> colours;
    for (Stroke& stroke : strokes) {
        stroke.order = std::ranges::find(colours, stroke.colour) - colours.begin();
        if (stroke.order == colours.size() && colours.size() < 4) colours.push_back(stroke.colour);
    }
    return strokes;
}

std::vector<Stroke> strokes_on(const Surface& surface, const std::vector<Stroke>& strokes) {
    std::vector<Stroke> found;
    const double least_spacing = sample_spacing(strokes, 0);
    for (const Stroke& stroke : strokes) {
        Pieces pieces(found, stroke);
        const double spacing = stroke.width / 3;
        Path points = evenly_spaced(stroke.points, std::max(spacing, least_spacing));
        if (spacing >= least_spacing) round_corners(points);
        for (const Point& point : points) {
            const auto on = surface.nearest(point, 0.6 * stroke.width);
            on ? pieces.add(*on) : pieces.end();
        }
        pieces.end();
    }
    return found;
}

double simplify_strokes(std::vector<Stroke>& strokes, double tolerance, std::size_t most) {
    Path points;
    std::vector<bool> kept;
    for (const Stroke& stroke : strokes) {
        kept.push_back(true);
        points.insert(points.end(), stroke.points.begin(), stroke.points.end());
        kept.resize(points.size());
        kept.back() = true;
    }
    const auto deviation = [&](std::size_t point, std::size_t first, std::size_t last) {
        return distance_to_segment(points[point], points[first], points[last]);
    };
    const double strayed = keep_worst_points(kept, deviation, tolerance, most);

    std::vector<Stroke> simpler;
    std::size_t next = 0;
    for (const Stroke& stroke : strokes) {
        Pieces pieces(simpler, stroke);
        for (const Point& point : stroke.points) {
            if (kept[next++]) pieces.add(point);
        }
        pieces.end();
    }
    strokes = std::move(simpler);
    return strayed;
}

double length_of(const std::vector<Stroke>& strokes) {
    double length = 0;
    for (const Stroke& stroke : strokes) length += length_of(stroke.points);
    return length;
}

double sample_spacing(const std::vector<Stroke>& strokes, double wanted) {
    return std::max(wanted, length_of(strokes) / most_samples);
}

}  // namespace terrabake::marking
