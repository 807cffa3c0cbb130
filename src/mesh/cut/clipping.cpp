#include "mesh/cut/clipping.h"

#include <algorithm>
#include <clipper.hpp>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <glm/common.hpp>

namespace terrabake::cut {
namespace {

using ClipperLib::Path;
using ClipperLib::Paths;

Path path_of(const OutlineRing& ring, const Frame& frame) {
    // Far past the frame, and well within Clipper's range.
    constexpr double furthest = 1e15;
    Path path;
    for (const glm::dvec2& point : ring) {
        if (!std::isfinite(point.x) || !std::isfinite(point.y)) continue;
        const glm::dvec2 place =
            glm::clamp((point / frame.size + 0.5) * glm::dvec2(frame.last.x, frame.last.z), -furthest, furthest);
        path.emplace_back(std::llround(place.x), std::llround(place.y));
    }
    return path;
}

Paths paths_of(const Rings& rings) {
    Paths paths;
    for (const Ring& ring : rings) {
        Path& path = paths.emplace_back();
        for (const Corner& corner : ring) path.emplace_back(corner.x, corner.z);
    }
    return paths;
}

Rings rings_of_paths(const Paths& paths) {
    Rings rings;
    for (const Path& path : paths) {
        Ring& ring = rings.emplace_back();
        for (const auto& p : path) ring.push_back({static_cast<std::int32_t>(p.X), static_cast<std::int32_t>(p.Y)});
    }
    return rings;
}

Paths combine(ClipperLib::ClipType operation, const Paths& subject, const Paths& clip, ClipperLib::PolyFillType fill) {
    ClipperLib::Clipper clipper;
    clipper.AddPaths(subject, ClipperLib::ptSubject, true);
    clipper.AddPaths(clip, ClipperLib::ptClip, true);
    Paths result;
    clipper.Execute(operation, result, fill, fill);
    return result;
}

// Draws a corner in towards the frame if both of its edges lie beyond one of the frame's sides, where they then stay.
void draw_in_far_corners(Path& path, const Frame& frame) {
    const auto sides_passed = [&](std::size_t i) {
        const ClipperLib::IntPoint& p = path[i % path.size()];
        return (p.X < 0 ? 1 : 0) | (p.X > frame.last.x ? 2 : 0) | (p.Y < 0 ? 4 : 0) | (p.Y > frame.last.z ? 8 : 0);
    };
    const auto drawn_in = [](ClipperLib::cInt at, ClipperLib::cInt last) {
        return std::clamp(at, -last / 8, last + last / 8);
    };
    for (std::size_t i = 0; i < path.size(); ++i) {
        const int here = sides_passed(i);
        if ((here & sides_passed(i + 1)) == 0 || (here & sides_passed(i + path.size() - 1)) == 0) continue;
        path[i] = {drawn_in(path[i].X, frame.last.x), drawn_in(path[i].Y, frame.last.z)};
    }
}

// Clipper's time goes as the square of a winding ring's corners. Raises `moved` to how far this one may have strayed.
Path thinned_path(const OutlineRing& ring, const Frame& frame, double& moved) {
    constexpr std::size_t most_corners = 20'000;
    Path path = path_of(ring, frame);
    if (path.size() <= most_corners) return path;
    draw_in_far_corners(path, frame);
    if (std::ranges::any_of(path, [](const auto& p) { return std::max(std::abs(p.X), std::abs(p.Y)) > 1 << 29; }))
        return path;
    const Rings dense = rings_of_paths({path});
    for (double tolerance = 16;; tolerance *= 2) {
        const Rings thin = simplify_rings(dense, tolerance);
        if (corner_count(thin) > most_corners) continue;
        moved = std::max(moved, tolerance);
        return thin.empty() ? Path() : paths_of(thin).front();
    }
}

Paths offset_paths(const Paths& paths, double distance) {
    ClipperLib::ClipperOffset offset;
    offset.AddPaths(paths, ClipperLib::jtMiter, ClipperLib::etClosedPolygon);
    Paths result;
    offset.Execute(result, distance);
    return result;
}

Paths frame_paths(const Frame& frame) {
    return {{{0, 0}, {frame.last.x, 0}, {frame.last.x, frame.last.z}, {0, frame.last.z}}};
}

}  // namespace

Rings Frame::rings_of(const Outline& outline) const {
    Paths paths;
    for (const OutlineRing& ring : outline.rings) paths.push_back(path_of(ring, *this));
    return rings_of_paths(paths);
}

Outline Frame::outline_of(const Rings& rings) const {
    Outline outline;
    for (const Ring& ring : rings) {
        OutlineRing& points = outline.rings.emplace_back();
        for (const Corner& c : ring) points.push_back((glm::dvec2(c.x, c.z) / glm::dvec2(last.x, last.z) - 0.5) * size);
    }
    return outline;
}

Rings unite_polygons(std::span<const std::vector<OutlineRing>> polygons, const Frame& frame) {
    using namespace ClipperLib;
    Paths parts;
    for (const std::vector<OutlineRing>& polygon : polygons) {
        if (polygon.empty()) continue;
        double moved = 0;
        Paths part = combine(ctIntersection, {thinned_path(polygon[0], frame, moved)}, frame_paths(frame), pftNonZero);
        if (!part.empty() && polygon.size() > 1) {
            // Wound alike, so that holes which overlap do not cancel.
            Paths holes;
            for (const OutlineRing& ring : std::span(polygon).subspan(1)) {
                Path& hole = holes.emplace_back(thinned_path(ring, frame, moved));
                if (!Orientation(hole)) ReversePath(hole);
            }
            part = combine(ctDifference, part, holes, pftNonZero);
        }
        // So that thinning opens no crack along a border that is shared.
        if (moved > 0 && polygons.size() > 1) part = offset_paths(part, moved);
        parts.insert(parts.end(), part.begin(), part.end());
    }
    return rings_of_paths(polygons.size() > 1 ? combine(ctIntersection, parts, frame_paths(frame), pftPositive)
                                              : parts);
}

Rings intersect_rings(const Rings& a, const Rings& b) {
    return rings_of_paths(combine(ClipperLib::ctIntersection, paths_of(a), paths_of(b), ClipperLib::pftPositive));
}

Rings untangle_rings(const Rings& rings, int inset, const Frame& frame) {
    using namespace ClipperLib;
    Paths paths = paths_of(rings);
    const auto push_out = [&](cInt& at, cInt last) { at += at <= 0 ? -inset : at >= last ? inset : 0; };
    for (Path& path : paths) {
        for (IntPoint& point : path) {
            push_out(point.X, frame.last.x);
            push_out(point.Y, frame.last.z);
        }
    }
    paths = combine(ctUnion, paths, {}, pftPositive);
    if (inset > 0) paths = offset_paths(paths, -inset);
    for (Path& path : paths) {
        for (IntPoint& point : path) {
            point = {std::clamp<cInt>(point.X, 0, frame.last.x), std::clamp<cInt>(point.Y, 0, frame.last.z)};
        }
    }
    return rings_of_paths(paths);
}

}  // namespace terrabake::cut
