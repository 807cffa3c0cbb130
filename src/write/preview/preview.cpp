// A band of the picture first finds the nearest triangle at each of a pixel's samples, then shades each surface that
// the pixel shows once.
#include "write/preview/preview.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cstdint>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "core/colour.h"
#include "core/geometry.h"
#include "core/plinth.h"
#include "core/shading_constants.h"
#include "core/water_faces.h"
#include "write/preview/band.h"
#include "write/preview/markings.h"
#include "write/preview/plants.h"
#include "write/preview/shading.h"

namespace terrabake {
namespace {

constexpr double wire_half_width = 0.4;

struct Face {
    enum class Kind : std::uint8_t { ground, base, level_water, cut_water };

    Triangle corners;  ///< The water's vertices are numbered after the terrain's.
    Kind kind;

    /// Whether it takes its colour from the maps and the layers.
    bool is_surface() const { return kind == Kind::ground || kind == Kind::level_water; }
};

using Faces = std::vector<Face>;

Screen screen_of(const View& view, const ViewOptions& options) {
    glm::dmat4 viewport(1);
    viewport[0].x = viewport[3].x = options.width / 2.0;
    viewport[3].y = options.height / 2.0;
    viewport[1].y = -viewport[3].y;
    return {{{0, 0}, {options.width, options.height}}, viewport * glm::dmat4(view.projection) * glm::dmat4(view.view)};
}

class PreviewRenderer {
public:
    PreviewRenderer(const Terrain& terrain, const ViewOptions& options, const View& view)
        : terrain_(terrain),
          mode_(options.mode),
          has_sharp_lines_(mode_ == ViewMode::colour || terrain.contours.spacing > 0 || !terrain.drape.levels.empty() ||
                           !terrain.water.map.levels.empty()),
          screen_(screen_of(view, options)),
          from_pixels_(glm::inverse(screen_.to_pixels)),
          shader_(terrain, options, view),
          water_(water_faces(terrain.water)),
          faces_(screen_) {
        sort_faces_into_bands();
        if (mode_ == ViewMode::shaded) {
            const Sight sight{glm::inverse(view.view)[3],
                              {view.projection * view.view},
                              view.projection[1][1] * static_cast<float>(options.height) / 2,
                              options.grass};
            plants_.emplace(terrain, sight, screen_, shader_);
        }
        if (shows_overlays(mode_)) markings_.emplace(terrain.markings, screen_, shader_);
    }

    Image draw() const {
        Image image{screen_.picture.end.x, screen_.picture.end.y};
        image.pixels.resize(static_cast<std::size_t>(image.width) * image.height);
        tbb::parallel_for(0, screen_.band_count(), [&](int band) { draw_band(band, image); });
        return image;
    }

private:
    ClipTriangle corners_of(const Face& face) const {
        return {projected_[face.corners[0]], projected_[face.corners[1]], projected_[face.corners[2]]};
    }

    void sort_faces_into_bands() {
        const Geometry& geometry = terrain_.geometry;
        const auto add = [&](const Face& face) { faces_.add(box_around(corners_of(face), screen_.picture), face); };
        projected_.reserve(geometry.vertices.size() + terrain_.water.vertices.size());
        for (const Vertex& vertex : geometry.vertices) {
            projected_.push_back(screen_.project(to_metres(geometry.lattice, vertex.position)));
        }
        for (const Chunk& chunk : geometry.chunks) {
            const Face::Kind kind = chunk.is_base ? Face::Kind::base : Face::Kind::ground;
            for_each_triangle(geometry, chunk, [&](const Triangle& triangle) { add({triangle, kind}); });
        }
        if (!shows_overlays(mode_)) return;

        const auto first = static_cast<std::uint32_t>(projected_.size());
        for (const WaterVertex& vertex : terrain_.water.vertices) {
            projected_.push_back(screen_.project(glm::make_vec3(vertex.position.data())));
        }
        const auto add_water = [&](const std::vector<std::uint32_t>& list, Face::Kind kind) {
            for (std::size_t i = 0; i < list.size(); i += 3) {
                add({{first + list[i], first + list[i + 1], first + list[i + 2]}, kind});
            }
        };
        add_water(water_.level, Face::Kind::level_water);
        add_water(water_.cut, Face::Kind::cut_water);
    }

    void draw_band(int number, Image& image) const {
        BandBuffer buffer{{{0, number * band_rows}, {image.width, std::min((number + 1) * band_rows, image.height)}}};
        buffer.pixels.resize(static_cast<std::size_t>(image.width) * band_rows);
        const Faces& faces = faces_.of(buffer);

        for (int face = 0; face < static_cast<int>(faces.size()); ++face) draw_face(faces, face, buffer);
        if (markings_) markings_->draw(buffer);
        if (plants_) plants_->draw(buffer);
        for (int y = buffer.box.first.y; y < buffer.box.end.y; ++y) {
            for (int x = 0; x < image.width; ++x) {
                const glm::vec3 colour = resolve(faces, buffer, x, y);
                image.at(x, y) = {srgb_byte(colour.r), srgb_byte(colour.g), srgb_byte(colour.b), 255};
            }
        }
    }

    void draw_face(const Faces& faces, int face, BandBuffer& buffer) const {
        const ClipTriangle corners = corners_of(faces[face]);
        const ScreenTriangle triangle(corners);
        if (!triangle.faces_front()) return;
        const bool ends_at_shore = faces[face].kind == Face::Kind::level_water;
        const PixelSamples* tested = nullptr;
        bool is_dry = false;
        triangle.scan(box_around(corners, buffer.box), [&](int x, int y, int sample, float depth) {
            PixelSamples& pixel = buffer.pixels[buffer.index(x, y)];
            if (depth >= pixel.depth[sample]) return;
            if (ends_at_shore && std::exchange(tested, &pixel) != &pixel) {
                is_dry = !shader_.is_flooded(unproject(glm::dvec2(x, y) + 0.5 + sample_offsets[sample], depth));
            }
            if (is_dry) return;
            pixel.depth[sample] = depth;
            pixel.shows[sample] = face;
        });
    }

    Fragment ground_fragment(const Face& face, const glm::mat3& shares) const {
        const Geometry& geometry = terrain_.geometry;
        const glm::dvec3 origin = to_metres(geometry.lattice, geometry.vertices[face.corners[0]].position);
        Fragment fragment{.position = origin};
        for (int i = 0; i < 3; ++i) {
            const Vertex& vertex = geometry.vertices[face.corners[i]];
            const glm::vec3 offset = to_metres(geometry.lattice, vertex.position) - origin;
            fragment.position += shares[0][i] * offset;
            fragment.dx += shares[1][i] * offset;
            fragment.dy += shares[2][i] * offset;
            fragment.normal += shares[0][i] * decode_normal(vertex.normal);
            add_vertex_values(fragment, terrain_, face.corners[i], shares[0][i]);
        }
        return fragment;
    }

    /// With its depth under the surface.
    std::pair<Fragment, float> water_fragment(const Face& face, const glm::mat3& shares) const {
        glm::mat3 positions;
        glm::mat3 normals;
        glm::vec3 below;
        for (int i = 0; i < 3; ++i) {
            const std::size_t vertex = face.corners[i] - terrain_.geometry.vertices.size();
            positions[i] = glm::make_vec3(terrain_.water.vertices[vertex].position.data());
            normals[i] = glm::make_vec3(terrain_.water.vertices[vertex].normal.data());
            below[i] = water_.below[vertex];
        }
        const glm::vec3 origin = positions[0];
        const glm::mat3 at = (positions - glm::mat3(origin, origin, origin)) * shares;
        return {{origin + at[0], at[1], at[2], normals * shares[0], {1, 0, 0, 0}}, glm::dot(below, shares[0])};
    }

    glm::dvec3 unproject(const glm::dvec2& point, double depth) const {
        const glm::dvec4 position = from_pixels_ * glm::dvec4(point, depth, 1);
        return glm::dvec3(position) / position.w;
    }

    glm::vec3 backdrop_at(const glm::dvec2& point) const {
        const glm::dvec3 eye = unproject(point, 0);
        const glm::dvec2 screen = (2.0 * point / glm::dvec2(screen_.picture.end) - 1.0) * glm::dvec2(1, -1);
        return shader_.backdrop_colour(screen, eye, unproject(point, 0.5) - eye);
    }

    /// The colour of a face at the middle of its samples, times their count. It also stands for neighbouring faces
    /// of the same slope of land, which would give the same colour again. Marks the samples that it stood for.
    glm::vec3 shade_face(const Faces& faces, const PixelSamples& pixel, int first, const glm::dvec2& centre,
                         std::array<bool, pixel_samples>& done) const {
        const Face& face = faces[pixel.shows[first]];
        glm::dvec2 middle(0);
        int count = 0;
        for (int i = first; i < pixel_samples; ++i) {
            if (done[i] || pixel.shows[i] != pixel.shows[first]) continue;
            middle += sample_offsets[i];
            done[i] = true;
            ++count;
        }
        const glm::dvec2 own_middle = middle / static_cast<double>(count);
        const glm::mat3 shares = ScreenTriangle(corners_of(face)).shares_at(centre + own_middle);
        const bool is_water = face.kind == Face::Kind::level_water || face.kind == Face::Kind::cut_water;
        auto [fragment, below] =
            is_water ? water_fragment(face, shares) : std::pair(ground_fragment(face, shares), 0.0F);
        if (face.kind == Face::Kind::base) return shader_.base_colour(fragment) * static_cast<float>(count);
        if (!face.is_surface()) return shader_.cut_water_colour(fragment, below) * static_cast<float>(count);

        const float reach = glm::length(fragment.dx) + glm::length(fragment.dy);
        for (int i = first; i < pixel_samples && terrain_.mesh_kind != MeshKind::keep; ++i) {
            if (done[i] || pixel.shows[i] < 0 || !faces[pixel.shows[i]].is_surface()) continue;
            const glm::vec3 position = unproject(centre + sample_offsets[i], pixel.depth[i]);
            done[i] = glm::distance(position, fragment.position) < reach;
            if (!done[i]) continue;
            middle += sample_offsets[i];
            ++count;
        }
        if (has_sharp_lines_) {
            // They would wobble if pixels on a triangle's edge were shaded off centre.
            const glm::vec2 shift = middle / static_cast<double>(count) - own_middle;
            fragment.position += shift.x * fragment.dx + shift.y * fragment.dy;
        }
        return shader_.terrain_colour(fragment) * static_cast<float>(count);
    }

    float wire_coverage(const Faces& faces, const PixelSamples& pixel, const glm::dvec2& centre) const {
        int covered = 0;
        for (int i = 0; i < pixel_samples; ++i) {
            if (pixel.shows[i] < 0 || !faces[pixel.shows[i]].is_surface()) continue;
            const ScreenTriangle triangle(corners_of(faces[pixel.shows[i]]));
            covered += triangle.distance_to_edge(centre + sample_offsets[i]) < wire_half_width ? 1 : 0;
        }
        return static_cast<float>(covered) / pixel_samples;
    }

    glm::vec3 resolve(const Faces& faces, const BandBuffer& buffer, int x, int y) const {
        const PixelSamples& pixel = buffer.pixels[buffer.index(x, y)];
        const glm::dvec2 centre = glm::dvec2(x, y) + 0.5;
        std::array<bool, pixel_samples> done{};
        glm::vec3 sum(0);
        int uncovered = 0;
        for (int i = 0; i < pixel_samples; ++i) {
            if (pixel.shows[i] == PixelSamples::backdrop) {
                ++uncovered;
            } else if (pixel.shows[i] == PixelSamples::cutout) {
                sum += buffer.cutout_colours[buffer.index(x, y)][i];
            } else if (!done[i]) {
                sum += shade_face(faces, pixel, i, centre, done);
            }
        }
        if (uncovered > 0) sum += backdrop_at(centre) * static_cast<float>(uncovered);
        sum /= pixel_samples;
        if (mode_ != ViewMode::wireframe) return sum;
        return glm::mix(sum, ShadingConstants{}.wire, wire_coverage(faces, pixel, centre));
    }

    const Terrain& terrain_;
    ViewMode mode_;
    bool has_sharp_lines_;
    Screen screen_;
    glm::dmat4 from_pixels_;
    Shader shader_;
    WaterFaces water_;
    std::vector<glm::vec4> projected_;
    BandLists<Face> faces_;
    std::optional<PlantPainter> plants_;
    std::optional<MarkingPainter> markings_;
};

}  // namespace

Image render_preview(const Terrain& terrain, const ViewOptions& options, const std::optional<View>& view) {
    if (!options.plinth) return PreviewRenderer(terrain, options, view ? *view : frame_view(terrain, options)).draw();
    Terrain staged = terrain;
    add_plinth(staged);
    return PreviewRenderer(staged, options, view ? *view : frame_view(staged, options)).draw();
}

}  // namespace terrabake
