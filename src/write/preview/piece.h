#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <utility>
#include <vector>

#include "core/mesh.h"
#include "core/water_faces.h"
#include "world/view/loaded_tile.h"
#include "write/preview/band.h"
#include "write/preview/shading.h"

namespace terrabake {

class PreviewPiece;

struct PreviewFace {
    enum class Kind : std::uint8_t { ground, skirt, base, level_water, cut_water };

    const PreviewPiece* piece;
    Triangle corners;  ///< The water's vertices are numbered after the terrain's.
    Kind kind;

    /// Whether it takes its colour from the maps and the layers.
    bool is_surface() const { return kind != Kind::base && kind != Kind::cut_water; }
};

/// A tile as the picture sees it, in the tile's own space.
class PreviewPiece {
public:
    /// `view` starts from the world. The tile and the root's shader must outlive it.
    PreviewPiece(const ShownTile& shown, const LoadedTile& root, const Shader& root_shader, const ViewOptions& options,
                 const View& view);

    void add_faces(BandLists<PreviewFace>& faces) const;

    ClipTriangle corners_of(const PreviewFace& face) const {
        return {projected_[face.corners[0]], projected_[face.corners[1]], projected_[face.corners[2]]};
    }

    /// With its depth under the water's surface, if it is water.
    std::pair<Fragment, float> fragment_at(const PreviewFace& face, const glm::mat3& shares) const;

    const LoadedTile& tile;
    const Screen screen;
    const Shader shader;

private:
    Fragment ground_fragment(const PreviewFace& face, const glm::mat3& shares) const;
    std::pair<Fragment, float> water_fragment(const PreviewFace& face, const glm::mat3& shares) const;
    /// How far the vertex hangs: zero but at the foot of a skirt.
    double hang_of(std::uint32_t vertex) const;

    double skirt_depth_;
    std::uint32_t first_skirt_vertex_;
    bool has_water_;
    WaterFaces water_;
    std::vector<glm::vec4> projected_;
};

/// For a view that starts from the screen's space.
Screen screen_of(const View& view, const ViewOptions& options);

}  // namespace terrabake
