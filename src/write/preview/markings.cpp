#include "write/preview/markings.h"

#include <glm/gtc/type_ptr.hpp>

namespace terrabake {

MarkingPainter::MarkingPainter(const Markings& markings, std::size_t from, std::size_t to, const Screen& screen,
                               const Shader& shader)
    : markings_(markings), shader_(shader), triangles_(screen) {
    projected_.reserve(markings.vertices.size());
    for (const MarkingVertex& vertex : markings.vertices) {
        projected_.push_back(screen.project(shader.marking_position(vertex)));
    }
    for (std::size_t first = from; first + 2 < to; first += 3) {
        triangles_.add(box_around(corners_of(first), screen.picture), first);
    }
}

ClipTriangle MarkingPainter::corners_of(std::size_t first) const {
    const auto corner = [&](int i) { return projected_[markings_.indices[first + i]]; };
    return {corner(0), corner(1), corner(2)};
}

glm::vec4 MarkingPainter::colour_at(std::size_t first, const glm::mat3& shares) const {
    glm::mat3 positions;
    glm::mat3 normals;
    glm::mat3x2 uvs;
    glm::mat3x4 inks;
    glm::mat3x4 papers;
    for (int i = 0; i < 3; ++i) {
        const MarkingVertex& vertex = markings_.vertices[markings_.indices[first + i]];
        positions[i] = glm::make_vec3(vertex.position.data());
        normals[i] = glm::make_vec3(vertex.normal.data());
        uvs[i] = glm::make_vec2(vertex.uv.data());
        inks[i] = linear_with_alpha(vertex.ink);
        papers[i] = linear_with_alpha(vertex.paper);
    }
    const glm::mat3x2 at = uvs * shares;
    return shader_.marking_colour(positions * shares[0], normals * shares[0], inks * shares[0], papers * shares[0],
                                  {at[0], at[1], at[2]});
}

void MarkingPainter::draw(BandBuffer& buffer) const {
    if (triangles_.of(buffer).empty()) return;
    buffer.cutout_colours.resize(buffer.pixels.size());
    for (const std::size_t first : triangles_.of(buffer)) {
        const ClipTriangle corners = corners_of(first);
        const ScreenTriangle triangle(corners);
        std::size_t current = buffer.pixels.size();
        glm::vec4 colour(0);
        triangle.scan(box_around(corners, buffer.box), [&](int x, int y, int sample, float depth) {
            const std::size_t pixel = buffer.index(x, y);
            if (depth > buffer.pixels[pixel].depth[sample]) return;
            if (pixel != current) colour = colour_at(first, triangle.shares_at(glm::dvec2(x, y) + 0.5));
            current = pixel;
            if (colour.a * pixel_samples > sample + 0.5F) buffer.set_cutout(pixel, sample, depth, colour);
        });
    }
}

}  // namespace terrabake
