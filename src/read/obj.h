// Wavefront OBJ. Errors give the line, and leave the file's name to the caller.
#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "core/remarks.h"
#include "core/source.h"
#include "read/bytes.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Stands for the texture coordinate or normal that a corner does not have.
inline constexpr std::uint32_t no_obj_index = std::numeric_limits<std::uint32_t>::max();

/// A file's lists, with every index from 0 and in range. There is at least one triangle.
struct ObjContent {
    std::vector<glm::dvec3> positions;
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec3> normals;
    std::vector<std::uint32_t> corner_positions;
    std::vector<std::uint32_t> corner_uvs;
    std::vector<std::uint32_t> corner_normals;
    std::vector<Triangle> triangles;  ///< Of corners, not of positions.

    struct MaterialRun {
        std::string name;
        std::size_t first_corner = 0;
    };
    std::vector<MaterialRun> material_runs;
    std::vector<std::string> libraries;  ///< What follows each `mtllib`.
};

enum class ObjParts { positions, all };

ObjContent parse_obj(Bytes file, ObjParts parts);

/// For each position, the sum of the normals of the triangles round it, by area.
std::vector<glm::dvec3> smooth_obj_normals(const ObjContent& obj);

Source terrain_from_obj(ObjContent obj, std::optional<UpAxis> up, Remarks& remarks);
Grass tuft_from_obj(const ObjContent& obj);

}  // namespace terrabake
