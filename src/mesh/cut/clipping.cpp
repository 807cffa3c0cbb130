#include "mesh/cut/clipping.h"

#include <algorithm>
#include <clipper.hpp>
#include <cmath>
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
        Paths part = combine(ctIntersection, {path_of(polygon[0], frame)}, frame_paths(frame), pftNonZero);
        if (!part.empty() && polygon.size() > 1) {
            // Wound alike, so that holes which overlap do not cancel.
            Paths holes;
            for (const OutlineRing& ring : std::span(polygon).subspan(1)) {
                Path& hole = holes.emplace_back(path_of(ring, frame));
                if (!Orientation(hole)) ReversePath(hole);
            }
            part = combine(ctDifference, part, holes, pftNonZero);
        }
        parts.insert(parts.end(), part.begin(), part.end());
    }
    return rings_of_paths(polygons.size() > 1 ? combine(ctUnion, parts, {}, pftPositive) : parts);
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
    if (inset > 0) {
        ClipperOffset offset;
        offset.AddPaths(paths, jtMiter, etClosedPolygon);
        offset.Execute(paths, -inset);
    }
    for (Path& path : paths) {
        for (IntPoint& point : path) {
            point = {std::clamp<cInt>(point.X, 0, frame.last.x), std::clamp<cInt>(point.Y, 0, frame.last.z)};
        }
    }
    return rings_of_paths(paths);
}

}  // namespace terrabake::cut
