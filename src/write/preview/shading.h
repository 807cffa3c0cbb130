// Runs the shading of src/shading/ on the processor.
#pragma once

#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <memory>

#include "core/colour.h"
#include "core/image.h"
#include "core/view.h"
#include "shading/language.h"
#include "terrabake/terrain.h"

namespace terrabake {

struct LoadedTile;

using shading::Fragment;
using shading::Surface;

/// Of an sRGB colour with straight alpha.
inline glm::vec4 linear_with_alpha(const Rgba8& bytes) {
    return {linear_of_byte(bytes[0]), linear_of_byte(bytes[1]), linear_of_byte(bytes[2]), bytes[3] / 255.0F};
}

/// Adds a share of what a vertex holds in place of maps.
void add_vertex_values(Fragment& fragment, const Terrain& terrain, std::size_t vertex, float share);

/// Each function is the one of its name there. Safe to use from many threads. The terrain must outlive it.
class Shader {
public:
    enum class Contouring { painted, left_out };

    /// For what takes no light.
    explicit Shader(const Terrain& terrain, float time = 0, Contouring contouring = Contouring::painted);
    /// The same for a tile of a world, in the tile's own space.
    Shader(const Terrain& tile, const Terrain& root, float time = 0, Contouring contouring = Contouring::painted);

    /// For a picture: first the root's, which has the backdrop, and then each tile's. `view` starts from the world.
    Shader(const LoadedTile& root, const ViewOptions& options, const View& view);
    Shader(const Shader& root_shader, const LoadedTile& root, const LoadedTile& tile, const ViewOptions& options,
           const View& view);
    ~Shader();

    Surface surface_at(const Fragment& fragment) const;
    glm::vec3 unlit_colour(const Surface& surface) const;
    glm::vec3 tuft_albedo(const glm::vec3& turf, const glm::vec3& own, float nearness) const;
    bool is_flooded(const glm::vec3& position) const;
    glm::vec3 mapped_water_albedo(const glm::vec4& texel) const;
    glm::vec3 cut_water_albedo(float below) const;

    /// In the picture's mode.
    glm::vec3 terrain_colour(const Fragment& fragment) const;
    glm::vec3 base_colour(const Fragment& fragment) const;
    glm::vec3 cut_water_colour(const Fragment& fragment, float below) const;
    glm::vec3 turf_texel_place() const;
    glm::vec3 grass_colour(const Fragment& fragment, const glm::vec3& tint, const glm::vec3& texel,
                           const glm::vec3& turf_texel) const;
    glm::vec3 plant_colour(const Fragment& fragment, const glm::vec3& albedo, float rise, bool is_foliage) const;
    glm::vec3 card_right(const glm::vec3& root, const glm::vec3& up) const;
    glm::vec3 marking_position(const MarkingVertex& vertex) const;
    glm::vec4 marking_colour(const glm::vec3& position, const glm::vec3& normal, const glm::vec4& ink,
                             const glm::vec4& paper, const shading::Footprint& at) const;
    glm::vec3 backdrop_colour(const glm::vec2& screen, const glm::vec3& eye, const glm::vec3& ray) const;

private:
    struct Program;
    std::shared_ptr<Program> program_;
};

}  // namespace terrabake
