// The picture is drawn in bands of rows, in parallel. A band first finds the nearest triangle at each of a pixel's
// samples, then shades each surface that the pixel shows once.
#include "write/preview/preview.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstdint>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>
#include <vector>

#include "core/colour.h"
#include "core/geometry.h"
#include "core/grass_pose.h"
#include "core/plinth.h"
#include "write/preview/raster.h"
#include "write/preview/shading.h"

namespace terrabake {
namespace {

constexpr int band_rows = 16;
constexpr double wire_half_width = 0.4;

struct Face {
    Triangle corners;
    bool is_base;
};

/// What may touch one band.
struct Band {
    std::vector<Face> faces;
    std::vector<std::uint32_t> tufts;
};

struct PixelSamples {
    static constexpr int backdrop = -1;
    static constexpr int grass = -2;

    std::array<float, pixel_samples> depth;
    std::array<int, pixel_samples> shows;  ///< One of the above, or a face of the band.

    PixelSamples() {
        depth.fill(1);
        shows.fill(backdrop);
    }
};

struct BandBuffer {
    PixelBox box;
    std::vector<PixelSamples> pixels;
    std::vector<std::array<glm::vec3, pixel_samples>> grass_colours;

    std::size_t index(int x, int y) const { return static_cast<std::size_t>(y - box.first.y) * box.end.x + x; }
};

glm::dmat4 terrain_to_pixels(const Terrain& terrain, const ViewOptions& options) {
    const View view = frame_view(terrain, options);
    glm::dmat4 viewport(1);
    viewport[0].x = viewport[3].x = options.width / 2.0;
    viewport[3].y = options.height / 2.0;
    viewport[1].y = -viewport[3].y;
    return viewport * glm::dmat4(view.projection) * glm::dmat4(view.view);
}

class PreviewRenderer {
public:
    PreviewRenderer(const Terrain& terrain, const ViewOptions& options)
        : terrain_(terrain),
          mode_(options.mode),
          picture_{{0, 0}, {options.width, options.height}},
          to_pixels_(terrain_to_pixels(terrain, options)),
          from_pixels_(glm::inverse(to_pixels_)),
          shader_(terrain, options),
          blades_(terrain.grass.texture, Sampler::Edge::clamp),
          bands_((options.height + band_rows - 1) / band_rows) {
        sort_faces_into_bands();
        if (options.grass && mode_ == ViewMode::shaded) sort_tufts_into_bands();
    }

    Image draw() const {
        Image image{picture_.end.x, picture_.end.y};
        image.pixels.resize(static_cast<std::size_t>(image.width) * image.height);
        tbb::parallel_for(0, static_cast<int>(bands_.size()), [&](int band) { draw_band(band, image); });
        return image;
    }

private:
    glm::vec4 project(const glm::dvec3& position) const { return to_pixels_ * glm::dvec4(position, 1); }

    ClipTriangle corners_of(const Face& face) const {
        return {projected_[face.corners[0]], projected_[face.corners[1]], projected_[face.corners[2]]};
    }

    template <class Visit>
    void for_each_band(const PixelBox& box, Visit visit) {
        if (box.empty()) return;
        for (int band = box.first.y / band_rows; band <= (box.end.y - 1) / band_rows; ++band) visit(bands_[band]);
    }

    void sort_faces_into_bands() {
        const Geometry& geometry = terrain_.geometry;
        projected_.reserve(geometry.vertices.size());
        for (const Vertex& vertex : geometry.vertices) {
            projected_.push_back(project(to_metres(geometry.lattice, vertex.position)));
        }
        for (const Chunk& chunk : geometry.chunks) {
            for_each_triangle(geometry, chunk, [&](const Triangle& triangle) {
                const Face face{triangle, chunk.is_base};
                for_each_band(box_around(corners_of(face), picture_), [&](Band& band) { band.faces.push_back(face); });
            });
        }
    }

    void sort_tufts_into_bands() {
        const Grass& grass = terrain_.grass;
        float reach = 0;
        for (const GrassVertex& vertex : grass.vertices) {
            reach = std::max(reach, glm::length(glm::make_vec3(vertex.position.data())));
        }
        // The most that each clip coordinate changes over a metre.
        const glm::dmat4 rows = glm::transpose(to_pixels_);
        glm::vec4 per_metre;
        for (int i = 0; i < 4; ++i) per_metre[i] = static_cast<float>(glm::length(glm::dvec3(rows[i])));

        for (std::uint32_t tuft = 0; tuft < grass.instances.size(); ++tuft) {
            const GrassPose pose = pose_of(grass, grass.instances[tuft]);
            const glm::vec4 low = project(pose.position) - per_metre * (reach * pose.scale);
            const glm::vec4 high = project(pose.position) + per_metre * (reach * pose.scale);
            if (high.z < 0) continue;
            PixelBox box = picture_;
            if (low.w > 0) {
                const glm::vec2 size = picture_.end;
                box.first = glm::clamp(glm::vec2(low) / high.w, glm::vec2(0), size);
                box.end = glm::clamp(glm::vec2(high) / low.w + 1.0F, glm::vec2(0), size);
            }
            for_each_band(box, [&](Band& band) { band.tufts.push_back(tuft); });
        }
    }

    void draw_band(int number, Image& image) const {
        const Band& band = bands_[number];
        BandBuffer buffer{{{0, number * band_rows}, {image.width, std::min((number + 1) * band_rows, image.height)}}};
        buffer.pixels.resize(static_cast<std::size_t>(image.width) * band_rows);
        if (!band.tufts.empty()) buffer.grass_colours.resize(buffer.pixels.size());

        for (int face = 0; face < static_cast<int>(band.faces.size()); ++face) draw_face(band, face, buffer);
        for (const std::uint32_t tuft : band.tufts) draw_tuft(terrain_.grass.instances[tuft], buffer);
        for (int y = buffer.box.first.y; y < buffer.box.end.y; ++y) {
            for (int x = 0; x < image.width; ++x) {
                const glm::vec3 colour = resolve(band, buffer, x, y);
                image.at(x, y) = {srgb_byte(colour.r), srgb_byte(colour.g), srgb_byte(colour.b), 255};
            }
        }
    }

    void draw_face(const Band& band, int face, BandBuffer& buffer) const {
        const ClipTriangle corners = corners_of(band.faces[face]);
        const ScreenTriangle triangle(corners);
        if (!triangle.faces_front()) return;
        triangle.scan(box_around(corners, buffer.box), [&](int x, int y, int sample, float depth) {
            PixelSamples& pixel = buffer.pixels[buffer.index(x, y)];
            if (depth >= pixel.depth[sample]) return;
            pixel.depth[sample] = depth;
            pixel.shows[sample] = face;
        });
    }

    void draw_tuft(const GrassInstance& instance, BandBuffer& buffer) const {
        const glm::vec4 mean = blades_.sample({}, {1, 0}, {0, 1});
        const float mean_sum = std::max(mean.r + mean.g + mean.b, 1e-3F);
        const Grass& grass = terrain_.grass;
        const GrassPose pose = pose_of(grass, instance);
        glm::vec3 tint;
        for (int i = 0; i < 3; ++i) tint[i] = linear_of_byte(instance.colour[i]);

        for (std::size_t first = 0; first + 2 < grass.indices.size(); first += 3) {
            glm::mat3 positions;
            glm::mat3 normals;
            glm::mat3x2 uvs;
            ClipTriangle corners;
            for (int i = 0; i < 3; ++i) {
                const GrassVertex& vertex = grass.vertices[grass.indices[first + i]];
                positions[i] = pose.position + pose.rotation * (pose.scale * glm::make_vec3(vertex.position.data()));
                normals[i] = pose.rotation * glm::make_vec3(vertex.normal.data());
                uvs[i] = glm::make_vec2(vertex.uv.data());
                corners[i] = project(positions[i]);
            }
            const ScreenTriangle triangle(corners);
            triangle.scan(box_around(corners, buffer.box), [&](int x, int y, int sample, float depth) {
                PixelSamples& pixel = buffer.pixels[buffer.index(x, y)];
                if (depth >= pixel.depth[sample]) return;
                const glm::mat3 shares = triangle.shares_at(glm::dvec2(x, y) + 0.5 + sample_offsets[sample]);
                const glm::vec4 texel = blades_.sample(uvs * shares[0], uvs * shares[1], uvs * shares[2]);
                if (texel.a < 0.5F) return;
                pixel.depth[sample] = depth;
                pixel.shows[sample] = PixelSamples::grass;
                const Fragment fragment{positions * shares[0], positions * shares[1], positions * shares[2],
                                        normals * shares[0]};
                buffer.grass_colours[buffer.index(x, y)][sample] =
                    shader_.grass_colour(fragment, tint * glm::vec3(texel), (texel.r + texel.g + texel.b) / mean_sum);
            });
        }
    }

    Fragment fragment_of(const Face& face, const glm::dvec2& point) const {
        const glm::mat3 shares = ScreenTriangle(corners_of(face)).shares_at(point);
        const Geometry& geometry = terrain_.geometry;
        const glm::dvec3 origin = to_metres(geometry.lattice, geometry.vertices[face.corners[0]].position);
        Fragment fragment{.position = origin, .normal = {}, .weights = {}};
        for (int i = 0; i < 3; ++i) {
            const Vertex& vertex = geometry.vertices[face.corners[i]];
            const glm::vec3 offset = to_metres(geometry.lattice, vertex.position) - origin;
            fragment.position += shares[0][i] * offset;
            fragment.dx += shares[1][i] * offset;
            fragment.dy += shares[2][i] * offset;
            fragment.normal += shares[0][i] * decode_normal(vertex.normal);
            if (terrain_.vertex_weights.empty()) continue;
            fragment.weights +=
                shares[0][i] * glm::vec4(glm::make_vec4(terrain_.vertex_weights[face.corners[i]].data()));
        }
        return fragment;
    }

    glm::dvec3 unproject(const glm::dvec2& point, double depth) const {
        const glm::dvec4 position = from_pixels_ * glm::dvec4(point, depth, 1);
        return glm::dvec3(position) / position.w;
    }

    glm::vec3 backdrop_at(const glm::dvec2& point) const {
        const glm::dvec3 eye = unproject(point, 0);
        const glm::dvec2 screen = (2.0 * point / glm::dvec2(picture_.end) - 1.0) * glm::dvec2(1, -1);
        return shader_.backdrop_colour(screen, eye, unproject(point, 0.5) - eye);
    }

    /// The colour of a face at the middle of its samples, times their count. It also stands for neighbouring faces
    /// of the same slope of land, which would give the same colour again. Marks the samples that it stood for.
    glm::vec3 shade_face(const Band& band, const PixelSamples& pixel, int first, const glm::dvec2& centre,
                         std::array<bool, pixel_samples>& done) const {
        const Face& face = band.faces[pixel.shows[first]];
        glm::dvec2 middle(0);
        int count = 0;
        for (int i = first; i < pixel_samples; ++i) {
            if (done[i] || pixel.shows[i] != pixel.shows[first]) continue;
            middle += sample_offsets[i];
            done[i] = true;
            ++count;
        }
        const Fragment fragment = fragment_of(face, centre + middle / static_cast<double>(count));
        if (face.is_base) return shader_.base_colour(fragment) * static_cast<float>(count);

        const float reach = glm::length(fragment.dx) + glm::length(fragment.dy);
        for (int i = first; i < pixel_samples && terrain_.mesh_kind != MeshKind::keep; ++i) {
            if (done[i] || pixel.shows[i] < 0 || band.faces[pixel.shows[i]].is_base) continue;
            const glm::vec3 position = unproject(centre + sample_offsets[i], pixel.depth[i]);
            done[i] = glm::distance(position, fragment.position) < reach;
            count += done[i] ? 1 : 0;
        }
        return shader_.terrain_colour(fragment) * static_cast<float>(count);
    }

    float wire_coverage(const Band& band, const PixelSamples& pixel, const glm::dvec2& centre) const {
        int covered = 0;
        for (int i = 0; i < pixel_samples; ++i) {
            if (pixel.shows[i] < 0 || band.faces[pixel.shows[i]].is_base) continue;
            const ScreenTriangle triangle(corners_of(band.faces[pixel.shows[i]]));
            covered += triangle.distance_to_edge(centre + sample_offsets[i]) < wire_half_width ? 1 : 0;
        }
        return static_cast<float>(covered) / pixel_samples;
    }

    glm::vec3 resolve(const Band& band, const BandBuffer& buffer, int x, int y) const {
        const PixelSamples& pixel = buffer.pixels[buffer.index(x, y)];
        const glm::dvec2 centre = glm::dvec2(x, y) + 0.5;
        std::array<bool, pixel_samples> done{};
        glm::vec3 sum(0);
        int uncovered = 0;
        for (int i = 0; i < pixel_samples; ++i) {
            if (pixel.shows[i] == PixelSamples::backdrop) {
                ++uncovered;
            } else if (pixel.shows[i] == PixelSamples::grass) {
                sum += buffer.grass_colours[buffer.index(x, y)][i];
            } else if (!done[i]) {
                sum += shade_face(band, pixel, i, centre, done);
            }
        }
        if (uncovered > 0) sum += backdrop_at(centre) * static_cast<float>(uncovered);
        sum /= pixel_samples;
        if (mode_ != ViewMode::wireframe) return sum;
        return glm::mix(sum, ShadingConstants{}.wire, wire_coverage(band, pixel, centre));
    }

    const Terrain& terrain_;
    ViewMode mode_;
    PixelBox picture_;
    glm::dmat4 to_pixels_;
    glm::dmat4 from_pixels_;
    PixelShader shader_;
    Sampler blades_;
    std::vector<glm::vec4> projected_;
    std::vector<Band> bands_;
};

}  // namespace

Image render_preview(const Terrain& terrain, const ViewOptions& options) {
    if (!options.plinth) return PreviewRenderer(terrain, options).draw();
    Terrain staged = terrain;
    add_plinth(staged);
    return PreviewRenderer(staged, options).draw();
}

}  // namespace terrabake
