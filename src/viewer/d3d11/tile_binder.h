// Sets the shaders up for one tile after another.
//
// A tile is shaded in its own space. On the way to the screen, positions are first taken from an anchor at the eye,
// which is exact near the eye, and the matrices start from there. Nothing then shakes, however far the origin is.
#pragma once

#include <vector>

#include "viewer/camera/visibility.h"
#include "viewer/d3d11/renderer.h"
#include "viewer/d3d11/shader_interface.h"
#include "world/view/tile_choice.h"

namespace terrabake::viewer {

class TileBinder {
public:
    explicit TileBinder(ID3D11Device* device);

    /// For a pass that has this eye on the left. The outlook and the frame must last until it is over.
    void begin(const Outlook& outlook, int left_eye, const Frame& frame, const hlsl::PassConstants& shared,
               bool has_sky);

    /// What is drawn next is shaded as this tile.
    void shade_as(ID3D11DeviceContext* context, const LoadedTile& tile) const;

    /// For the tile's ground and water, which may be shaded as another. No skirt hangs below `lowest`.
    void place(ID3D11DeviceContext* context, const ShownTile& tile, double lowest) const;

    /// In the tile's space.
    std::vector<Eye> eyes_in(const LoadedTile& tile) const;

private:
    ComPtr<ID3D11Buffer> pass_buffer_, frame_buffer_, mesh_buffer_;
    const Outlook* outlook_ = nullptr;
    const Frame* frame_ = nullptr;
    bool has_sky_ = false;
    glm::dvec3 anchor_{0};
    hlsl::PassConstants pass_{};
};

}  // namespace terrabake::viewer
