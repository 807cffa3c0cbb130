// Stands an OBJ upright. The format says neither which axis is up nor which side of a face is the outside.
#include <fmt/format.h>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "read/obj.h"

namespace terrabake {
namespace {

// Stray vertices, such as those of lines and points, would otherwise widen the terrain.
SourceMesh mesh_of_faces(ObjContent obj) {
    std::vector<std::uint32_t> renumbered(obj.positions.size(), no_obj_index);
    for (const std::uint32_t position : obj.corner_positions) renumbered[position] = 0;
    std::uint32_t kept = 0;
    for (std::size_t i = 0; i < renumbered.size(); ++i) {
        if (renumbered[i] == no_obj_index) continue;
        obj.positions[kept] = obj.positions[i];
        renumbered[i] = kept++;
    }
    obj.positions.resize(kept);
    for (Triangle& triangle : obj.triangles) {
        for (std::uint32_t& corner : triangle) corner = renumbered[obj.corner_positions[corner]];
    }
    return {std::move(obj.positions), std::move(obj.triangles)};
}

UpAxis infer_up_axis(const SourceMesh& mesh) {
    // The area that the faces show along each axis: in all, and with those that look backwards counted against it.
    glm::dvec3 shown(0);
    glm::dvec3 net(0);
    for (const Triangle& triangle : mesh.triangles) {
        const glm::dvec3 normal = area_normal(mesh, triangle);
        shown += glm::abs(normal);
        net += normal;
    }
    net = glm::abs(net);
    if (shown == glm::dvec3(0)) throw Error("none of its faces has any area; export the mesh again");

    // However steep a terrain is, from above it shows the same side of every face.
    const auto one_sided = [&](int axis, int other) {
        return net[axis] > 0.98 * shown[axis] && shown[axis] > 0.1 * shown[other];
    };
    const bool y_fits = one_sided(1, 2);
    const bool z_fits = one_sided(2, 1);
    if (y_fits != z_fits) return y_fits ? UpAxis::y : UpAxis::z;
    if (y_fits) {
        // A hillside, which is one-sided from the front too. But only from above does it fill its rectangle.
        const auto [low, high] = corners_of(mesh);
        const glm::dvec3 size = high - low;
        const auto fills = [&](int axis, int other) { return net[axis] > 0.9999 * 2 * size.x * size[other]; };
        if (fills(1, 2) != fills(2, 1)) return fills(1, 2) ? UpAxis::y : UpAxis::z;
        return net.z > 1.001 * net.y ? UpAxis::z : UpAxis::y;
    }

    // A solid or a room. Its two level axes are much alike, so Z must stand out from both to displace the usual Y.
    const glm::dvec3 weight = shown + net;
    return weight.z > 1.25 * std::max(weight.x, weight.y) ? UpAxis::z : UpAxis::y;
}

// The faces that look one way along Y.
struct FacingFaces {
    double area = 0;
    double height_moment = 0;

    double mean_height() const { return height_moment / area; }
};

bool is_inside_out(const SourceMesh& mesh) {
    const double datum = mesh.positions.front().y;
    FacingFaces up;
    FacingFaces down;
    for (const Triangle& triangle : mesh.triangles) {
        const double area = area_normal(mesh, triangle).y;
        double height = 0;
        for (const std::uint32_t corner : triangle) height += mesh.positions[corner].y - datum;
        FacingFaces& faces = area > 0 ? up : down;
        faces.area += std::abs(area);
        faces.height_moment += std::abs(area) * height;
    }
    if (down.area > 3 * up.area) return true;
    if (down.area < 0.9 * up.area || up.area == 0) return false;
    // Upward faces that lie below downward ones are floors under ceilings, and a room is meant to be seen from
    // within.
    return up.mean_height() >= down.mean_height() && down.area > 1.1 * up.area;
}

}  // namespace

Source terrain_from_obj(ObjContent obj, std::optional<UpAxis> up, Remarks& remarks) {
    SourceMesh mesh = mesh_of_faces(std::move(obj));
    if (!up) {
        up = infer_up_axis(mesh);
        remarks.inferences.push_back({"up_axis", up == UpAxis::z ? "z" : "y",
                                      fmt::format("{} is up, by the way its faces look", up == UpAxis::z ? 'Z' : 'Y'),
                                      "--up"});
    }
    if (up == UpAxis::z) {
        for (glm::dvec3& position : mesh.positions) position = {position.x, position.z, -position.y};
    }
    if (is_inside_out(mesh)) {
        for (Triangle& triangle : mesh.triangles) std::swap(triangle[1], triangle[2]);
        remarks.inferences.push_back({"winding", "clockwise", "its faces looked down, and are turned to look up", ""});
    }
    return {.kind = Source::Kind::mesh, .format = "OBJ", .mesh = std::move(mesh), .sample_type = "text", .up = *up};
}

}  // namespace terrabake
