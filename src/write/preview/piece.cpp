#include "write/preview/piece.h"

#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

#include "core/geometry.h"
#include "world/view/skirts.h"

namespace terrabake {

Screen screen_of(const View& view, const ViewOptions& options) {
    glm::dmat4 viewport(1);
    viewport[0].x = viewport[3].x = options.width / 2.0;
    viewport[3].y = options.height / 2.0;
    viewport[1].y = -viewport[3].y;
    const glm::dmat4 to_pixels = viewport * view.projection * view.view;
    return {{{0, 0}, {options.width, options.height}}, to_pixels, glm::inverse(to_pixels)};
}

PreviewPiece::PreviewPiece(const ShownTile& shown, const LoadedTile& root, const Shader& root_shader,
                           const ViewOptions& options, const View& view)
    : tile(*shown.loaded),
      screen(screen_of(view.from(tile.origin()), options)),
      shader(root_shader, root, tile, options, view),
      skirt_depth_(shown.skirt_depth),
      first_skirt_vertex_(tile.first_skirt_vertex()),
      has_water_(shows_overlays(options.mode)),
      water_(water_faces(tile.terrain.water)) {
    const Geometry& geometry = tile.terrain.geometry;
    projected_.reserve(geometry.vertices.size() + tile.terrain.water.vertices.size());
    for (std::uint32_t i = 0; i < geometry.vertices.size(); ++i) {
        glm::dvec3 position = to_metres(geometry.lattice, geometry.vertices[i].position);
        if (hang_of(i) > 0) position.y = std::max(position.y - hang_of(i), root.tile.low[1]);
        projected_.push_back(screen.project(position));
    }
    for (const WaterVertex& vertex : tile.terrain.water.vertices) {
        projected_.push_back(screen.project(glm::make_vec3(vertex.position.data())));
    }
}

double PreviewPiece::hang_of(std::uint32_t vertex) const {
    return vertex >= first_skirt_vertex_ && (vertex - first_skirt_vertex_) % 2 == 1 ? skirt_depth_ : 0;
}

void PreviewPiece::add_faces(BandLists<PreviewFace>& faces) const {
    using Kind = PreviewFace::Kind;
    const auto add = [&](const Triangle& corners, Kind kind) {
        const PreviewFace face{this, corners, kind};
        faces.add(box_around(corners_of(face), screen.picture), face);
    };
    const Geometry& geometry = tile.terrain.geometry;
    for (std::size_t i = 0; i < (skirt_depth_ > 0 ? geometry.chunks.size() : tile.first_skirt); ++i) {
        const Kind kind = i >= tile.first_skirt ? Kind::skirt : geometry.chunks[i].is_base ? Kind::base : Kind::ground;
        for_each_triangle(geometry, geometry.chunks[i], [&](const Triangle& triangle) { add(triangle, kind); });
    }
    if (!has_water_) return;

    const auto first = static_cast<std::uint32_t>(geometry.vertices.size());
    const auto add_water = [&](const std::vector<std::uint32_t>& list, Kind kind) {
        for (std::size_t i = 0; i < list.size(); i += 3) {
            add({first + list[i], first + list[i + 1], first + list[i + 2]}, kind);
        }
    };
    add_water(water_.level, Kind::level_water);
    add_water(water_.cut, Kind::cut_water);
}

std::pair<Fragment, float> PreviewPiece::fragment_at(const PreviewFace& face, const glm::mat3& shares) const {
    const bool is_water = face.corners[0] >= tile.terrain.geometry.vertices.size();
    return is_water ? water_fragment(face, shares) : std::pair(ground_fragment(face, shares), 0.0F);
}

Fragment PreviewPiece::ground_fragment(const PreviewFace& face, const glm::mat3& shares) const {
    const Geometry& geometry = tile.terrain.geometry;
    const glm::dvec3 origin = to_metres(geometry.lattice, geometry.vertices[face.corners[0]].position);
    Fragment fragment{.position = origin};
    for (int i = 0; i < 3; ++i) {
        const Vertex& vertex = geometry.vertices[face.corners[i]];
        glm::vec3 offset = to_metres(geometry.lattice, vertex.position) - origin;
        if (face.kind == PreviewFace::Kind::skirt) {
            offset += static_cast<float>(hang_of(face.corners[i])) * skirt_unfolding(tile.terrain, vertex);
        }
        fragment.position += shares[0][i] * offset;
        fragment.dx += shares[1][i] * offset;
        fragment.dy += shares[2][i] * offset;
        fragment.normal += shares[0][i] * decode_normal(vertex.normal);
        add_vertex_values(fragment, tile.terrain, face.corners[i], shares[0][i]);
    }
    return fragment;
}

std::pair<Fragment, float> PreviewPiece::water_fragment(const PreviewFace& face, const glm::mat3& shares) const {
    const Terrain& terrain = tile.terrain;
    glm::mat3 positions;
    glm::mat3 normals;
    glm::vec3 below;
    for (int i = 0; i < 3; ++i) {
        const std::size_t vertex = face.corners[i] - terrain.geometry.vertices.size();
        positions[i] = glm::make_vec3(terrain.water.vertices[vertex].position.data());
        normals[i] = glm::make_vec3(terrain.water.vertices[vertex].normal.data());
        below[i] = water_.below[vertex];
    }
    const glm::vec3 origin = positions[0];
    const glm::mat3 at = (positions - glm::mat3(origin, origin, origin)) * shares;
    return {{origin + at[0], at[1], at[2], normals * shares[0], {1, 0, 0, 0}}, glm::dot(below, shares[0])};
}

}  // namespace terrabake
