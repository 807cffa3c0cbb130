#include "overlay/marking/canvas.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/colour.h"
#include "core/image.h"
#include "material/mips.h"
#include "overlay/marking/distance_field.h"

namespace terrabake::marking {
namespace {

// The distance field runs from 0 to 1 over twice this many texels.
constexpr double field_reach = 4;
constexpr int largest_atlas_side = 2048;

// How far beside its ink a cluster's picture goes, in ems.
constexpr double cluster_margin = 0.16;

// Neighbouring lines overlap by this much of their paper, so that no crack opens between them.
constexpr double line_overlap = 0.01;

// The share of a line's width that is not casing.
constexpr double ink_share = 0.62;

struct Atlas {
    glm::ivec2 size{0};
    std::vector<glm::ivec2> corners;
};

/// In rows, tallest first. The sides are multiples of 16, so that the first mips halve exactly.
Atlas pack_atlas(const std::vector<glm::ivec2>& sizes) {
    double area = 0;
    Atlas atlas{{0, 0}, std::vector<glm::ivec2>(sizes.size())};
    for (const glm::ivec2& size : sizes) {
        area += static_cast<double>(size.x) * size.y;
        atlas.size.x = std::max(atlas.size.x, size.x);
    }
    const auto rounded_up = [](int side) { return (side + 15) / 16 * 16; };
    atlas.size.x = rounded_up(std::max(atlas.size.x, static_cast<int>(1.1 * std::sqrt(area))));

    std::vector<std::size_t> order(sizes.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return -sizes[i].y; });
    glm::ivec2 pen(0);
    for (const std::size_t i : order) {
        if (pen.x + sizes[i].x > atlas.size.x) pen = {0, atlas.size.y};
        atlas.corners[i] = pen;
        pen.x += sizes[i].x;
        atlas.size.y = std::max(atlas.size.y, pen.y + sizes[i].y);
    }
    atlas.size.y = rounded_up(atlas.size.y);
    return atlas;
}

std::array<float, 3> to_floats(const glm::vec3& vector) {
    return {vector.x, vector.y, vector.z};
}

}  // namespace

Frame Frame::within(const Point& point, double scale) const {
    return {origin + point.x * right + point.y * up, right * scale, up * scale, facing_scale * scale, normal,
            facing_origin + point * facing_scale};
}

std::size_t Canvas::find_or_add(Shape shape) {
    std::vector<double> key{shape.texels_in_unit, shape.box.low.y, shape.box.high.y};
    for (const Path& ring : shape.rings) {
        for (const Point& point : ring) key.insert(key.end(), {point.x, point.y});
    }
    const auto [entry, is_new] = shape_numbers_.try_emplace(std::move(key), shapes_.size());
    if (is_new) shapes_.push_back(std::move(shape));
    return entry->second;
}

std::uint32_t Canvas::add_vertex(const Frame& frame, const Point& point, const Colour& ink, const Colour& paper,
                                 const std::optional<ShapePoint>& shown) {
    const Frame placed = frame.within(point, 1);
    const glm::vec2 offset = placed.facing_origin;
    markings_.vertices.push_back({to_floats(placed.origin),
                                  to_floats(frame.normal),
                                  {offset.x, offset.y},
                                  {},
                                  {ink[0], ink[1], ink[2], 255},
                                  {paper[0], paper[1], paper[2], 255}});
    shown_.push_back(shown);
    return static_cast<std::uint32_t>(shown_.size() - 1);
}

std::uint32_t Canvas::add_line_vertex(const Frame& frame, const Point& point, double outward, const Colour& colour) {
    // A line shows the few texels on either side of one edge of a square, which is large enough to outlast the mips.
    if (!line_shape_)
        line_shape_ = find_or_add({{Box{{-0.4, -0.4}, {0, 0.4}}.corners()}, {Point(-0.5), Point(0.5)}, 48});
    return add_vertex(frame, point, colour, casing_for(colour),
                      ShapePoint{*line_shape_, {added_weight + 0.09 * (outward - ink_share), 0}});
}

void Canvas::add_triangle(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
    markings_.indices.insert(markings_.indices.end(), {a, b, c});
}

void Canvas::fill(const Frame& frame, const Path& polygon, const Colour& colour) {
    const auto first = static_cast<std::uint32_t>(shown_.size());
    for (const Point& point : polygon) add_vertex(frame, point, colour, colour, {});
    for (std::uint32_t i = 2; i < polygon.size(); ++i) add_triangle(first, first + i - 1, first + i);
}

void Canvas::write(const Frame& frame, const TextBlock& text, Alignment alignment, const Colour& ink,
                   const Colour& paper, double texels_in_em) {
    double top = text.size.y;
    for (const TextLine& line : text.lines) {
        const double indent = indent_of(line, text, alignment);
        const Frame baseline = frame.within({indent, top - line.top}, 1);
        const auto strip = [&](double left, double right) {
            return Box{{left, line.bottom - line_overlap}, {right, line.top + line_overlap}};
        };
        // Each cluster has a quad of its own, up to the middle of the gap. Quads that overlapped would fight in depth.
        double covered = -indent - cluster_margin;
        for (std::size_t i = 0; i < line.clusters.size(); ++i) {
            const Cluster& cluster = line.clusters[i];
            if (const double start = cluster.x - cluster_margin; start > covered + 1e-9) {
                fill(baseline, strip(std::exchange(covered, start), start).corners(), paper);
            }
            const double ink_end = cluster.x + cluster.width;
            double end = ink_end + cluster_margin;
            if (i + 1 < line.clusters.size()) end = std::min(end, (ink_end + line.clusters[i + 1].x) / 2);

            const std::size_t shape =
                find_or_add({cluster.rings, strip(-cluster_margin, cluster.width + cluster_margin), texels_in_em});
            const auto first = static_cast<std::uint32_t>(shown_.size());
            for (const Point& corner : strip(std::exchange(covered, end), end).corners()) {
                add_vertex(baseline, corner, ink, paper, ShapePoint{shape, corner - Point(cluster.x, 0)});
            }
            add_triangle(first, first + 1, first + 2);
            add_triangle(first, first + 2, first + 3);
        }
        if (const double end = text.size.x - indent + cluster_margin; end > covered + 1e-9) {
            fill(baseline, strip(covered, end).corners(), paper);
        }
        top -= line.top - line.bottom;
    }
}

Markings Canvas::finish() && {
    if (shapes_.empty()) return std::move(markings_);
    std::vector<glm::ivec2> sizes(shapes_.size());
    Atlas atlas;
    for (;;) {
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            sizes[i] = glm::ceil(shapes_[i].box.size() * shapes_[i].texels_in_unit);
        }
        atlas = pack_atlas(sizes);
        if (std::max(atlas.size.x, atlas.size.y) <= largest_atlas_side) break;
        for (Shape& shape : shapes_) shape.texels_in_unit *= 0.9;
    }
    // From the shape's top left corner.
    const auto texel_of = [](const Shape& shape, const Point& point) {
        return Point(point.x - shape.box.low.x, shape.box.high.y - point.y) * shape.texels_in_unit;
    };

    Image image{atlas.size.x, atlas.size.y};
    image.pixels.assign(static_cast<std::size_t>(image.width) * image.height, {0, 0, 0, 255});
    tbb::parallel_for(std::size_t{0}, shapes_.size(), [&](std::size_t i) {
        Shape& shape = shapes_[i];
        for (Path& ring : shape.rings) {
            for (Point& point : ring) point = texel_of(shape, point) - 0.5;
        }
        const double weight = added_weight * shape.texels_in_unit;
        const std::vector<float> distances = signed_distances(shape.rings, sizes[i], field_reach + weight);
        for_each_grid_point({Point(0), Point(sizes[i])}, sizes[i], [&](int column, int row) {
            const double distance = distances[static_cast<std::size_t>(row) * sizes[i].x + column] + weight;
            const std::uint8_t byte = to_byte(static_cast<float>(0.5 + distance / (2 * field_reach)));
            image.at(atlas.corners[i].x + column, atlas.corners[i].y + row) = {byte, byte, byte, 255};
        });
    });
    for (std::size_t i = 0; i < shown_.size(); ++i) {
        const std::optional<ShapePoint>& shown = shown_[i];
        if (!shown) continue;
        const Point texel = Point(atlas.corners[shown->shape]) + texel_of(shapes_[shown->shape], shown->point);
        const glm::vec2 uv = texel / Point(atlas.size);
        markings_.vertices[i].uv = {uv.x, uv.y};
    }
    markings_.shapes = mipmapped_texture(std::move(image), TextureFormat::bc4);
    return std::move(markings_);
}

}  // namespace terrabake::marking
