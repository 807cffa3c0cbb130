// A baked terrain: what a .tbk file holds, in buffers that go to a GPU as they are.
//
// Lengths are metres, right-handed with Y up. Front faces are counter-clockwise. The terrain is centred on the origin
// in X and Z; image columns run along +X and rows along +Z.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace terrabake {

inline constexpr std::uint16_t strip_restart = 0xFFFF;
inline constexpr std::size_t max_chunk_vertices = 65535;
inline constexpr std::size_t max_layers = 4;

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
    std::array<std::int32_t, 3> position{};  ///< On the lattice. For a height field, X and Z are grid indices.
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

enum class TextureFormat : std::uint8_t { bc1, bc1_srgb, bc3, bc3_srgb, bc4, bc5 };

/// Block-compressed pixels. The sides of the first level are multiples of 4; no levels means no texture.
struct Texture {
    TextureFormat format = TextureFormat::bc1;
    std::uint32_t width = 0;
    std::uint32_t height = 0;
    std::vector<std::vector<std::uint8_t>> levels;  ///< Largest first; each halves the sides, rounding down to 1.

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

    bool operator==(const Layer&) const = default;
};

/// Pictures from above, all of one size, that are present together or not at all. Their outer edges lie on the rim:
/// u = x / width + 0.5 and v = z / depth + 0.5. No channel is sRGB.
struct Maps {
    Texture normal;     ///< BC5. Red and green are the unit normal's X and Z, as (byte - 128) / 127. Y is positive.
    Texture occlusion;  ///< BC4. The share of the sky light that the land around lets through; 1 on any plane.
    Texture weights;    ///< BC3. Alpha is layer 3's weight. Layers 0 to 2 share the rest as red, green and blue do.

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

enum class MeshKind : std::uint8_t { adaptive, grid, keep };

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

    bool operator==(const Terrain&) const = default;
};

static_assert(sizeof(Vertex) == 16 && sizeof(GrassInstance) == 16 && sizeof(GrassVertex) == 32);

}  // namespace terrabake
