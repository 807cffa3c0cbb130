#include "place/vectors.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/geometric.hpp>
#include <string>
#include <utility>

#include "core/file_bytes.h"
#include "core/naming_file.h"
#include "place/projections.h"
#include "place/vector_file.h"
#include "read/coordinate_system.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

// Calls `visit` with each point of the features, which it may change.
template <class Visit>
void for_each_point(Features& features, Visit visit) {
    for (Features::Polygon& polygon : features.polygons) {
        for (Features::Path& ring : polygon.rings) std::ranges::for_each(ring, visit);
    }
    for (Features::Line& line : features.lines) std::ranges::for_each(line.points, visit);
    for (Features::Point& point : features.points) visit(point.position);
}

MapBox box_of_features(Features& features) {
    MapBox box;
    for_each_point(features, [&](const glm::dvec2& point) { box = union_of(box, {point, point}); });
    return box;
}

// Makes longitudes run on across the antimeridian. A step of a whole turn is the side of a map of the world.
void join_longitudes(MapPoints& path, double turn) {
    for (std::size_t i = 1; i < path.size() && turn > 0; ++i) {
        const double step = path[i].x - path[i - 1].x;
        if (std::isfinite(step) && std::abs(std::abs(step) - turn) > 1e-9 * turn)
            path[i].x -= turn * std::nearbyint(step / turn);
    }
}

/// A vector file on a source's grid.
class PlacedFeatures {
public:
    PlacedFeatures(const std::filesystem::path& path, const MapExtent& source, Source::Kind kind)
        : source_(source), rim_(rim_of(source)), kind_(kind), turn_(projections_.turn_of(source.grid)) {
        for (VectorLayer& layer : read_vector_file(path)) add(layer);
    }

    /// Where it lies beside the source, for a message.
    std::string whereabouts() {
        const std::string source = projections_.whereabouts(source_.grid, rim_);
        if (own_box_.is_empty()) return "it holds no features";
        if (takes_own_coordinates) {
            return fmt::format("the source has no place on Earth and spans {}, and the file {}", source,
                               projections_.whereabouts(plain_grid(""), own_box_));
        }
        return fmt::format("it lies at {}, and the terrain at {}", projections_.whereabouts(own_grid_, own_box_),
                           source);
    }

    bool meets_source(const MapPoints& path) const { return !overlap_of(box_round(path), rim_).is_empty(); }

    /// Those that meet the source.
    std::vector<Features::Polygon> outline() {
        std::vector<Features::Polygon> polygons = std::move(features.polygons);
        if (polygons.empty()) polygons = loops();
        if (polygons.empty()) throw Error("it holds no polygon and no closed line; an outline needs one");
        std::erase_if(polygons, [&](const Features::Polygon& polygon) { return !meets_source(polygon.rings[0]); });
        if (polygons.empty())
            throw Error(fmt::format("it misses the data: {}; give an outline that lies on it", whereabouts()));
        return polygons;
    }

    Features features;
    bool takes_own_coordinates = false;

private:
    // A walk round an estate ends near where it began.
    std::vector<Features::Polygon> loops() {
        std::vector<Features::Polygon> polygons;
        for (Features::Line& line : features.lines) {
            Features::Path& path = line.points;
            if (glm::distance(path.front(), path.back()) > 0.05 * glm::length(box_round(path).size())) continue;
            if (path.front() == path.back()) path.pop_back();
            if (path.size() >= 3) polygons.push_back({{std::move(path)}});
        }
        return polygons;
    }

    // GeoJSON claims degrees whatever it holds, and a shapefile may claim nothing.
    MapGrid grid_of(const VectorLayer& layer, const MapBox& box) {
        const bool could_be_degrees =
            box.low.x >= -360 && box.high.x <= 360 && box.low.y >= -90.001 && box.high.y <= 90.001;
        const MapBox source_box = projections_.box_on(plain_grid(source_.grid.crs), source_.grid, rim_);
        if (projections_.is_on_earth(source_.grid.crs)) {
            if (!layer.crs.empty() && (layer.crs != wgs84_degrees || could_be_degrees)) return plain_grid(layer.crs);
            if (!could_be_degrees && turn_ > 0) {
                throw Error(
                    "its coordinates are no degrees, and it does not say what they are; save it with its coordinate "
                    "system, as with ogr2ogr -a_srs");
            }
            const bool fits_source = !overlap_of(box, source_box).is_empty();
            return could_be_degrees && !fits_source ? degrees_grid() : plain_grid(source_.grid.crs);
        }
        takes_own_coordinates = true;
        const bool is_image = kind_ == Source::Kind::image;
        const double span = glm::length(box.size());
        if (layer.is_surely_on_earth) {
            throw Error(
                "it is in degrees, and the source has no place on Earth; give the source a .prj and a world file");
        }
        if (is_image && could_be_degrees && layer.crs == wgs84_degrees && span > 0 && span < 2) {
            throw Error(
                "it is in degrees, and the source is an image with no place on Earth; give the image a world file, or "
                "give the features in its pixels");
        }
        // A GIS program shows a plain image below the x axis.
        return is_image && box.high.y <= 0 ? MapGrid{{0, 1, 0, 0, 0, -1}} : pixel_grid();
    }

    void add(VectorLayer& layer) {
        own_box_ = box_of_features(layer.features);
        own_grid_ = grid_of(layer, own_box_);
        to_source_ = projections_.between(own_grid_, source_.grid, own_box_.centre());
        is_bent_ = !takes_own_coordinates && !projections_.are_same(own_grid_.crs, source_.grid.crs);
        own_turn_ = projections_.turn_of(own_grid_);
        for (Features::Polygon& polygon : layer.features.polygons) add_polygon(polygon);
        for (Features::Line& line : layer.features.lines) add_line(line);
        for (Features::Point& point : layer.features.points) {
            point.position = placed({point.position})[0];
            if (is_finite(point.position)) features.points.push_back(std::move(point));
        }
    }

    void add_polygon(Features::Polygon& polygon) {
        for (Features::Path& ring : polygon.rings) {
            ring.push_back(ring.front());
            ring = placed(std::move(ring));
            ring.pop_back();
            std::erase_if(ring, [](const glm::dvec2& point) { return !is_finite(point); });
        }
        if (polygon.rings[0].size() < 3) return;
        std::erase_if(polygon.rings, [](const Features::Path& ring) { return ring.size() < 3; });
        features.polygons.push_back(std::move(polygon));
    }

    // A line breaks where the projection has no answer.
    void add_line(Features::Line& line) {
        const MapPoints points = placed(std::move(line.points));
        for (auto start = points.begin(); (start = std::find_if(start, points.end(), is_finite)) != points.end();) {
            const auto end = std::find_if_not(start, points.end(), is_finite);
            if (end - start >= 2) features.lines.push_back({{start, end}, line.name, line.colour});
            start = end;
        }
    }

    MapPoints placed(MapPoints path) const {
        join_longitudes(path, own_turn_);
        MapPoints points = transformed(to_source_, path);
        if (is_bent_) points = transformed(to_source_, subdivided(path, points));
        join_longitudes(points, turn_);
        const double turns = turns_toward(box_round(points), rim_.centre().x, turn_);
        // Rounded, so that the last bit of a maths library's answer cannot change a bake.
        const double steps = kind_ == Source::Kind::mesh ? 0x1p32 : 0x1p12;
        for (glm::dvec2& point : points) point = glm::round((point + glm::dvec2(turns, 0)) * steps) / steps;
        return points;
    }

    // What is straight in one coordinate system is curved in another, so long stretches near the source get more
    // points.
    MapPoints subdivided(const MapPoints& path, const MapPoints& on_source) const {
        constexpr double longest_stretch = 128;
        MapPoints finer{path[0]};
        for (std::size_t i = 1; i < path.size(); ++i) {
            const double length = glm::distance(on_source[i - 1], on_source[i]);
            const bool is_near =
                !overlap_of(box_round({on_source[i - 1], on_source[i]}).grown(length), rim_).is_empty();
            const int parts = is_near ? static_cast<int>(std::min(length / longest_stretch, 255.0)) + 1 : 1;
            for (int part = 1; part < parts; ++part)
                finer.push_back(glm::mix(path[i - 1], path[i], 1.0 * part / parts));
            finer.push_back(path[i]);
        }
        return finer;
    }

    Projections projections_;
    MapExtent source_;
    MapBox rim_;
    Source::Kind kind_;
    double turn_;

    // Of the layer in hand.
    MapBox own_box_;
    MapGrid own_grid_;
    PointTransform to_source_;
    double own_turn_ = 0;
    bool is_bent_ = false;
};

Features on_model(Features features, const ModelFrame& frame) {
    const MapBox rim = rim_of(frame.source);
    for_each_point(features,
                   [&](glm::dvec2& point) { point = (point - rim.centre()) / rim.size() * frame.inner_size; });
    return features;
}

void remark_on_coordinates(const PlacedFeatures& placed, const std::string& name, const ModelFrame& frame,
                           Remarks& remarks) {
    if (!placed.takes_own_coordinates ||
        std::ranges::count(remarks.inferences, "vector_coordinates", &Inference::key) > 0)
        return;
    const bool is_image = frame.kind == Source::Kind::image;
    remarks.inferences.push_back({"vector_coordinates", is_image ? "pixels" : "source",
                                  fmt::format("the source has no place on Earth, so {} is taken to be in its {}", name,
                                              is_image ? "pixels" : "own coordinates")});
}

}  // namespace

Features read_features(const std::filesystem::path& path, const ModelFrame& frame, Remarks& remarks) {
    const std::string name = path_text(path);
    return naming_file(name, [&] {
        PlacedFeatures placed(path, frame.source, frame.kind);
        remark_on_coordinates(placed, name, frame, remarks);
        const Features& features = placed.features;
        bool shows = false;
        for (const Features::Polygon& polygon : features.polygons) shows |= placed.meets_source(polygon.rings[0]);
        for (const Features::Line& line : features.lines) shows |= placed.meets_source(line.points);
        for (const Features::Point& point : features.points) shows |= placed.meets_source({point.position});
        if (!shows)
            remarks.warnings.push_back(fmt::format("nothing of {} is on the model: {}", name, placed.whereabouts()));
        return on_model(std::move(placed.features), frame);
    });
}

std::vector<Features::Polygon> read_outline(const std::filesystem::path& path, const ModelFrame& frame,
                                            Remarks& remarks) {
    return naming_file(path_text(path), [&] {
        PlacedFeatures placed(path, frame.source, frame.kind);
        remark_on_coordinates(placed, path_text(path), frame, remarks);
        return on_model({placed.outline()}, frame).polygons;
    });
}

MapBox outline_box(const std::filesystem::path& path, const MapExtent& source, Source::Kind kind) {
    return naming_file(path_text(path), [&] {
        Features polygons{PlacedFeatures(path, source, kind).outline()};
        return box_of_features(polygons);
    });
}

}  // namespace terrabake
