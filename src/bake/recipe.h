#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "bake/formats.h"
#include "field/shape.h"
#include "grass/grass.h"
#include "material/dress.h"
#include "mesh/mesher.h"
#include "read/read.h"

namespace terrabake {

struct ErrorBound {
    double amount = 0;  ///< Metres, or a fraction of the height.
    bool is_of_height = false;

    double metres(double height) const { return is_of_height ? amount * height : amount; }
};

/// Everything that decides a bake's bytes, other than its input. `make_recipe` in options.h fills it.
struct Recipe {
    ReadOptions read;
    ShapeOptions shape;

    MeshKind mesh = MeshKind::adaptive;
    std::optional<ErrorBound> max_error;
    std::optional<std::size_t> max_triangles;
    Effort effort = Effort::normal;
    std::optional<double> base;

    std::optional<std::string> materials;  ///< A built-in name or a path. By default it suits the source.
    DressOptions dress;

    GrassOptions grass;
    bool grass_count_given = false;
    std::optional<std::filesystem::path> grass_mask;
    std::optional<std::filesystem::path> grass_mesh;
    std::optional<std::filesystem::path> grass_texture;

    WriteOptions write;
};

}  // namespace terrabake
