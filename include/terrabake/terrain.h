// A baked terrain: what a .tbk file holds, in buffers that go to a GPU as they are.
//
// Lengths are metres, right-handed with Y up. Front faces are counter-clockwise. The terrain is centred on the origin
// in X and Z; image columns run along +X and rows along +Z.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace terrabake {

inline constexpr std::uint16_t strip_restart = 0xFFFF;
inline constexpr std::size_t max_chunk_vertices = 65535;
inline constexpr std::size_t max_layers = 4;  ///< Of `Terrain::layers`, and again of `Terrain::upper_layers`.

struct Bounds {
    std::array<float, 3> low{};
    std::array<float, 3> high{};

    bool operator==(const Bounds&) const = default;
};

/// Turns whole-number coordinates into metres: origin + step * coordinate.
struct Lattice {
    std::array<double, 3> origin{};
    std::array<double, 3> step{1, 1, 1};

    bool operator==(const Lattice&) const = default;
};

struct Vertex {
    std::array<std::int32_t, 3> position{};  ///< On the lattice. With no outline, X and Z are grid indices.
    std::array<std::int16_t, 2> normal{};    ///< Signed-normalised octahedral X and Z, folded where Y is negative.

    bool operator==(const Vertex&) const = default;
};

/// The share of each layer, summing to 255.
using LayerWeights = std::array<std::uint8_t, max_layers>;

/// One draw call. Its indices count from `first_vertex`.
struct Chunk {
    std::uint32_t first_vertex = 0;
    std::uint32_t vertex_count = 0;
    std::uint32_t first_index = 0;
    std::uint32_t index_count = 0;
    std::uint32_t triangle_count = 0;  ///< Not counting the degenerate triangles by which a strip turns.
    bool is_base = false;              ///< Walls and floor, drawn in `Terrain::base_colour` with no maps.
    Bounds bounds;

    bool operator==(const Chunk&) const = default;
};

struct Geometry {
    Lattice lattice;
    std::vector<Vertex> vertices;       ///< Those on a chunk border stand in each chunk, bit for bit the same.
    std::vector<std::uint16_t> strips;  ///< Triangle strips, parted by `strip_restart`.
    std::vector<Chunk> chunks;

    bool operator==(const Geometry&) const = default;
};

/// What a file held, or will hold, that the other members cannot give back. It is the library's own, and takes no part
/// in comparisons. A texture that has been changed is saved as it then is.
struct StoredForm {
    struct Content;
    std::shared_ptr<const Content> content;

    bool operator==(const StoredForm&) const { return true; }
};

/// `rgba8` is plain pixels, and only the members that name it have it.
enum class TextureFormat : std::uint8_t { bc1, bc1_srgb, bc3, bc3_srgb, bc4, bc5, rgba8 };

/// Block-compressed pixels. The sides of the first level are multiples of 4; no levels means no texture.
struct Texture {
    TextureFormat format = TextureFormat::bc1;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<std::vector<std::uint8_t>> levels;  ///< Largest first; each halves the sides, rounding down to 1.
    StoredForm stored;

    bool operator==(const Texture&) const = default;
};

enum class LayerKind : std::uint8_t { textured, rain };

/// A material that is projected along the three axes.
struct Layer {
    std::string name;
    LayerKind kind = LayerKind::textured;
    std::array<float, 3> tint{1, 1, 1};  ///< Linear; multiplies the colour texture.
    float tile_size = 1;                 ///< Metres from one repeat of the textures to the next.
    float sharpness = 4;                 ///< The power of the normal's components that weights the projections.

    /// BC3 sRGB; none means white. Alpha is the relief, about one half on average: where layers mix, the higher shows.
    /// For `rain` it is BC4, a sheet of 8 x 8 glyphs.
    Texture colour;
    Texture normal;  ///< Optional. BC5: red leans to the picture's right and green to its top, with 128 upright.

    float roughness = 1;        ///< From 0 for a mirror to 1 for no highlight at all.
    Texture roughness_texture;  ///< Optional. BC4; multiplies `roughness`.

    bool operator==(const Layer&) const = default;
};

/// Pictures from above, all of one size, that are present together or not at all. Their outer edges lie on the rim:
/// u = x / width + 0.5 and v = z / depth + 0.5. No channel is sRGB.
struct Maps {
    Texture normal;     ///< BC5. Red and green are the unit normal's X and Z, as (byte - 128) / 127. Y is positive.
    Texture occlusion;  ///< BC4. The share of the sky light that the land around lets through; 1 on any plane.
    Texture weights;    ///< BC3. Alpha is layer 3's weight. Layers 0 to 2 share the rest as red, green and blue do.

    /// Optional, and `rgba8`: the weights of layers 0 to 3, summing to 255. Prefer it to `weights`, whose blocks cannot
    /// keep three layers apart.
    Texture exact_weights;
    /// Only with `Terrain::upper_layers`, and `rgba8`: their weights. The other four share what these leave of 255.
    Texture upper_weights;

    bool operator==(const Maps&) const = default;
};

struct GrassVertex {
    std::array<float, 3> position{};  ///< At scale 1, with the root at the origin.
    std::array<float, 3> normal{};
    std::array<float, 2> uv{};  ///< (0, 0) is the texture's top left.

    bool operator==(const GrassVertex&) const = default;
};

/// A tuft is scaled, turned by its yaw about +Y, tipped by the shortest arc from +Y to its up vector, then moved.
struct GrassInstance {
    std::array<std::uint16_t, 3> position{};  ///< From `Grass::roots.low` at 0 to `Grass::roots.high` at 65535.
    std::uint16_t yaw = 0;                    ///< In 65536ths of a turn, counter-clockwise seen from above.
    std::array<std::int16_t, 2> up{};         ///< Signed-normalised X and Z of a unit vector whose Y is not negative.
    std::array<std::uint8_t, 3> colour{};     ///< sRGB; multiplies the texture.
    std::uint8_t scale = 0;                   ///< From `Grass::scale_range[0]` at 0 to `[1]` at 255.

    bool operator==(const GrassInstance&) const = default;
};

struct Grass {
    std::vector<GrassVertex> vertices;
    std::vector<std::uint16_t> indices;  ///< A two-sided triangle list.
    Texture texture;                     ///< Alpha-tested at one half.
    Bounds roots;
    std::array<float, 2> scale_range{1, 1};
    std::vector<GrassInstance> instances;  ///< Any leading part is evenly spread, so draw fewer to thin it.

    bool operator==(const Grass&) const = default;
};

/// What a survey's model stands for. The elevation at a point is `floor_elevation + y * scale / exaggeration`.
struct Placement {
    double scale = 1;            ///< The 25000 of 1:25000.
    double exaggeration = 1;     ///< The whole factor by which heights are raised against true scale.
    double floor_elevation = 0;  ///< Of y = 0, in metres.

    std::string crs;                 ///< Such as "EPSG:32612". Empty, as the rest is, if the place is not known.
    std::array<double, 4> bounds{};  ///< West, south, east and north, in degrees.

    /// Longitude and latitude on a grid of `nodes` columns and rows from rim to rim, row by row from (-X, -Z), which is
    /// fine enough to interpolate bilinearly. Longitudes run on past 180 rather than jump.
    std::array<std::uint32_t, 2> nodes{};
    std::vector<std::array<double, 2>> coordinates;

    bool operator==(const Placement&) const = default;
};

struct WaterVertex {
    std::array<float, 3> position{};
    std::array<float, 3> normal{};  ///< Up, but on the faces where the model's edge cuts through the water.

    bool operator==(const WaterVertex&) const = default;
};

/// Seas and lakes. Where the ground is level with the water, the ground itself is drawn as water. Where it lies deeper,
/// these opaque triangles cover it.
struct Water {
    /// BC5, lying as the maps do; none means no water. Red is the distance to the shore: 128 on it, and 16 more for
    /// each texel into the water. Green is the square root of the depth as a share of `deepest`, and 0 where it is
    /// unknown.
    Texture map;
    float deepest = 0;  ///< In metres of the model.
    float share = 0;    ///< Of the terrain's area.
    std::vector<WaterVertex> vertices;
    std::vector<std::uint32_t> indices;  ///< A triangle list.

    bool operator==(const Water&) const = default;
};

/// Lines that are drawn where y is `origin` plus a multiple of `spacing`.
struct Contours {
    float spacing = 0;  ///< Zero for none.
    float origin = 0;   ///< The y of a bold line.
    std::uint32_t bold_every = 5;

    bool operator==(const Contours&) const = default;
};

struct MarkingVertex {
    std::array<float, 3> position{};
    std::array<float, 3> normal{};  ///< Zero for what takes no light.
    std::array<float, 2> offset{};  ///< Metres to the eye's right and up, by which a label turns to face it.
    std::array<float, 2> uv{};
    std::array<std::uint8_t, 4> ink{};    ///< sRGB, where `Markings::shapes` is over one half.
    std::array<std::uint8_t, 4> paper{};  ///< Elsewhere. With an alpha of 0 nothing is drawn there.

    bool operator==(const MarkingVertex&) const = default;
};

/// Routes, pins, labels and the legend.
struct Markings {
    std::vector<MarkingVertex> vertices;
    std::vector<std::uint32_t> indices;  ///< A two-sided triangle list.
    Texture shapes;                      ///< BC4: a distance field of the lettering. None means ink everywhere.

    bool operator==(const Markings&) const = default;
};

/// Grass too dense to list, which a viewer grows round the eye from `Terrain::grass`'s tuft and scales.
struct GrassCover {
    Texture density;                   ///< BC4, lying as the maps do but of its own size. None means no such grass.
    float tufts_per_square_metre = 0;  ///< Where the density is 1.
    std::array<std::array<std::uint8_t, 3>, 2> colours{};  ///< sRGB. Each tuft's lies between the two.
    std::array<float, 2> yaw_range{0, 360};                ///< In degrees.
    std::uint64_t seed = 0;

    bool operator==(const GrassCover&) const = default;
};

struct SpeciesVertex {
    std::array<float, 3> position{};  ///< At scale 1, with the root at the origin.
    std::array<float, 3> normal{};
    std::array<float, 2> uv{};             ///< (0, 0) is the texture's top left, and it repeats.
    std::array<std::uint8_t, 4> colour{};  ///< sRGB, which multiplies the texture; then the share of sky light here.

    bool operator==(const SpeciesVertex&) const = default;
};

/// The triangles of one material.
struct SpeciesPart {
    std::vector<SpeciesVertex> vertices;
    std::vector<std::uint32_t> indices;  ///< A two-sided triangle list.
    std::int32_t texture = -1;           ///< Among `Species::textures`, or -1 for white.
    bool is_foliage = false;             ///< Both sides share the normal, light comes through, and it sways.
    bool faces_eye = false;  ///< Turned about its up vector until its +Z looks at the eye, in place of the yaw.

    bool operator==(const SpeciesPart&) const = default;
};

/// Plants too many to list, which a viewer grows round the eye in place of `Species::instances`.
struct SpeciesCover {
    GrassCover growth;   ///< As for the meadow, with this species' plants for tufts. With no density, none are grown.
    float lean = 0;      ///< From 0 for upright to 1 for square to the ground.
    float clumping = 0;  ///< From 0 for even to 1 for clumps with none between. The density is that within them.

    bool operator==(const SpeciesCover&) const = default;
};

/// Trees, bushes, boulders and the like.
struct Species {
    std::string name;
    std::vector<std::vector<SpeciesPart>> levels;  ///< Of detail: one or more, the finest first.
    std::vector<Texture> textures;                 ///< BC1 sRGB, or BC3 sRGB that is alpha-tested at one half.
    Bounds roots;
    std::array<float, 2> scale_range{1, 1};
    std::vector<GrassInstance> instances;  ///< As `Grass::instances`, by this species' roots and scales.
    SpeciesCover cover;

    bool operator==(const Species&) const = default;
};

/// Whether a terrain is seen as a model on a table, or from within, under a sky.
enum class Look : std::uint8_t { model, life };

enum class MeshKind : std::uint8_t { adaptive, grid, keep };

/// Where a tile of a world lies. The default is a terrain on its own, or a world's root.
struct TileFrame {
    std::uint32_t level = 0;
    std::array<double, 2> centre{};  ///< The X and Z of the tile's origin in the world. Y is the world's.
    /// Metres by which all that lies as the maps do runs past the rim, so that it filters into the next tile with no
    /// seam: towards -X, -Z, +X and +Z.
    std::array<double, 4> margins{};

    bool operator==(const TileFrame&) const = default;
};

struct Terrain {
    MeshKind mesh_kind = MeshKind::adaptive;
    std::array<double, 3> size{};         ///< Width, height and depth, without the base.
    std::array<std::uint32_t, 2> grid{};  ///< Columns and rows of the resampled grid; zero for a kept mesh.
    double height_step = 0;               ///< The surface's heights are multiples of this.
    double max_error = 0;                 ///< Measured vertically, from the grid's samples to the stored mesh.
    double rms_error = 0;
    bool error_is_estimate = false;  ///< Only for a simplified kept mesh, which has no grid to measure against.

    Geometry geometry;
    std::vector<Layer> layers;                           ///< One to `max_layers`.
    std::array<float, 3> base_colour{0.2F, 0.2F, 0.2F};  ///< Linear.
    std::array<float, 3> turf_colour{0.2F, 0.2F, 0.1F};  ///< Linear. Far tufts fade to it.
    Maps maps;
    std::vector<LayerWeights> vertex_weights;  ///< One for each vertex where there are no maps; otherwise empty.
    Grass grass;

    std::optional<Placement> place;
    Water water;
    /// A picture in place of the layers' colours, lying as the maps do but of its own size. BC1 sRGB, or BC3 sRGB whose
    /// alpha is 0 where the layers show.
    Texture drape;
    Contours contours;
    Markings markings;
    StoredForm unknown_sections;  ///< Those of a later release, which are saved again as they were.

    Look look = Look::model;
    std::vector<Layer> upper_layers;                 ///< Up to `max_layers` more, painted over a full four `layers`.
    std::vector<LayerWeights> upper_vertex_weights;  ///< As `Maps::upper_weights`, where there are no maps.
    std::vector<std::uint8_t> vertex_occlusion;  ///< Optional, where there are no maps: as `Maps::occlusion`, of 255.
    GrassCover grass_cover;
    std::vector<Species> scatter;

    TileFrame tile;

    bool operator==(const Terrain&) const = default;
};

static_assert(sizeof(Vertex) == 16 && sizeof(GrassInstance) == 16 && sizeof(GrassVertex) == 32);

}  // namespace terrabake
