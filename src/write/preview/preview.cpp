// A band of the picture first finds the nearest triangle at each of a pixel's samples, then shades each surface that
// the pixel shows once.
#include "write/preview/preview.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <deque>
#include <optional>
#include <utility>
#include <vector>

#include "core/colour.h"
#include "core/shading_constants.h"
#include "world/view/tile_constants.h"
#include "world/view/tile_stream.h"
#include "write/preview/band.h"
#include "write/preview/markings.h"
#include "write/preview/piece.h"
#include "write/preview/plants.h"
#include "write/preview/shading.h"

namespace terrabake {
namespace {

constexpr double wire_half_width = 0.4;

using Faces = std::vector<PreviewFace>;

class PreviewRenderer {
public:
    PreviewRenderer(const TileStream& stream, const ViewOptions& options, const Outlook& outlook)
        : root_(stream.root().terrain),
          mode_(options.mode),
          has_sharp_lines_(mode_ == ViewMode::colour || root_.contours.spacing > 0 || !root_.drape.levels.empty() ||
                           !root_.water.map.levels.empty()),
          screen_(screen_of(outlook.views[0], options)),
          root_shader_(stream.root(), options, outlook.views[0]),
          faces_(screen_) {
        std::vector<PlantedTile> planted;
        const std::size_t room =
            options.max_triangles - ground_budget(stream.root(), options.max_triangles, 0).triangles;
        for (const ShownTile& shown : stream.tiles_in_view(outlook.views[0].eye())) {
            const PreviewPiece& piece =
                pieces_.emplace_back(shown, stream.root(), root_shader_, options, outlook.views[0]);
            const LoadedTile& tile = piece.tile;
            piece.add_faces(faces_);
            planted.push_back({&tile.terrain, sight_of(shown, outlook, options.grass), &piece.screen, &piece.shader});
            if (shows_overlays(mode_) && tile.first_landmark > 0) {
                markings_.emplace_back(tile.terrain.markings, 0, tile.first_landmark, piece.screen, piece.shader);
            }
        }
        if (mode_ == ViewMode::shaded && !planted.empty()) {
            plants_.emplace(root_, planted, stream.root().children.empty() ? options.max_triangles : room);
        }
        if (shows_overlays(mode_)) {
            markings_.emplace_back(root_.markings, stream.root().first_landmark, root_.markings.indices.size(), screen_,
                                   root_shader_);
        }
    }

    Image draw() const {
        Image image{screen_.picture.end.x, screen_.picture.end.y};
        image.pixels.resize(static_cast<std::size_t>(image.width) * image.height);
        tbb::parallel_for(0, screen_.band_count(), [&](int band) { draw_band(band, image); });
        return image;
    }

private:
    void draw_band(int number, Image& image) const {
        BandBuffer buffer{{{0, number * band_rows}, {image.width, std::min((number + 1) * band_rows, image.height)}}};
        buffer.pixels.resize(static_cast<std::size_t>(image.width) * band_rows);
        const Faces& faces = faces_.of(buffer);

        for (int face = 0; face < static_cast<int>(faces.size()); ++face) draw_face(faces, face, buffer);
        for (const MarkingPainter& markings : markings_) markings.draw(buffer);
        if (plants_) plants_->draw(buffer);
        for (int y = buffer.box.first.y; y < buffer.box.end.y; ++y) {
            for (int x = 0; x < image.width; ++x) {
                const glm::vec3 colour = resolve(faces, buffer, x, y);
                image.at(x, y) = {srgb_byte(colour.r), srgb_byte(colour.g), srgb_byte(colour.b), 255};
            }
        }
    }

    void draw_face(const Faces& faces, int face, BandBuffer& buffer) const {
        const PreviewPiece& piece = *faces[face].piece;
        const ClipTriangle corners = piece.corners_of(faces[face]);
        const ScreenTriangle triangle(corners);
        if (!triangle.faces_front()) return;
        const bool ends_at_shore = faces[face].kind == PreviewFace::Kind::level_water;
        const PixelSamples* tested = nullptr;
        bool is_dry = false;
        triangle.scan(box_around(corners, buffer.box), [&](int x, int y, int sample, float depth) {
            PixelSamples& pixel = buffer.pixels[buffer.index(x, y)];
            if (depth >= pixel.depth[sample]) return;
            if (ends_at_shore && std::exchange(tested, &pixel) != &pixel) {
                is_dry = !piece.shader.is_flooded(
                    piece.screen.unproject(glm::dvec2(x, y) + 0.5 + sample_offsets[sample], depth));
            }
            if (is_dry) return;
            pixel.depth[sample] = depth;
            pixel.shows[sample] = face;
        });
    }

    glm::vec3 backdrop_at(const glm::dvec2& point) const {
        const glm::dvec3 eye = screen_.unproject(point, 0);
        const glm::dvec2 screen = (2.0 * point / glm::dvec2(screen_.picture.end) - 1.0) * glm::dvec2(1, -1);
        return root_shader_.backdrop_colour(screen, eye, screen_.unproject(point, 0.5) - eye);
    }

    /// The colour of a face at the middle of its samples, times their count. It also stands for neighbouring faces
    /// of the same slope of land, which would give the same colour again. Marks the samples that it stood for.
    glm::vec3 shade_face(const Faces& faces, const PixelSamples& pixel, int first, const glm::dvec2& centre,
                         std::array<bool, pixel_samples>& done) const {
        const PreviewFace& face = faces[pixel.shows[first]];
        const PreviewPiece& piece = *face.piece;
        glm::dvec2 middle(0);
        int count = 0;
        for (int i = first; i < pixel_samples; ++i) {
            if (done[i] || pixel.shows[i] != pixel.shows[first]) continue;
            middle += sample_offsets[i];
            done[i] = true;
            ++count;
        }
        const glm::dvec2 own_middle = middle / static_cast<double>(count);
        const glm::mat3 shares = ScreenTriangle(piece.corners_of(face)).shares_at(centre + own_middle);
        auto [fragment, below] = piece.fragment_at(face, shares);
        if (face.kind == PreviewFace::Kind::base) return piece.shader.base_colour(fragment) * static_cast<float>(count);
        if (!face.is_surface()) return piece.shader.cut_water_colour(fragment, below) * static_cast<float>(count);

        const float reach = glm::length(fragment.dx) + glm::length(fragment.dy);
        for (int i = first; i < pixel_samples && root_.mesh_kind != MeshKind::keep; ++i) {
            if (done[i] || pixel.shows[i] < 0 || !faces[pixel.shows[i]].is_surface()) continue;
            const glm::vec3 position = piece.screen.unproject(centre + sample_offsets[i], pixel.depth[i]);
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
        return piece.shader.terrain_colour(fragment) * static_cast<float>(count);
    }

    float wire_coverage(const Faces& faces, const PixelSamples& pixel, const glm::dvec2& centre) const {
        int covered = 0;
        for (int i = 0; i < pixel_samples; ++i) {
            if (pixel.shows[i] < 0 || faces[pixel.shows[i]].kind != PreviewFace::Kind::ground) continue;
            const PreviewFace& face = faces[pixel.shows[i]];
            const ScreenTriangle triangle(face.piece->corners_of(face));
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

    const Terrain& root_;
    ViewMode mode_;
    bool has_sharp_lines_;
    Screen screen_;
    Shader root_shader_;
    std::deque<PreviewPiece> pieces_;
    BandLists<PreviewFace> faces_;
    std::optional<PlantPainter> plants_;
    std::vector<MarkingPainter> markings_;
};

}  // namespace

Image render_preview(const World& world, const ViewOptions& options, const std::optional<View>& view,
                     std::vector<std::string>* problems) {
    Staging staging{.plinth = options.plinth, .morphs = false};
    if (options.mode == ViewMode::shaded)
        staging.towards_sun = direction_to(options.sun_azimuth, options.sun_elevation);
    TileStream stream(world, staging, tbb::this_task_arena::max_concurrency());
    const Outlook outlook{{view ? *view : frame_view(stream.root().terrain, options)}, options.height};
    stream.settle(outlook, ground_budget(stream.root(), options.max_triangles, options.memory));
    if (problems != nullptr) *problems = stream.take_problems();
    return PreviewRenderer(stream, options, outlook).draw();
}

Image render_preview(const Terrain& terrain, const ViewOptions& options, const std::optional<View>& view) {
    return render_preview(World(terrain), options, view);
}

}  // namespace terrabake
