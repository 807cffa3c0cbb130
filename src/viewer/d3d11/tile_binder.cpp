#include "viewer/d3d11/tile_binder.h"

#include <algorithm>
#include <cmath>
#include <glm/gtc/type_ptr.hpp>
#include <glm/matrix.hpp>

#include "shading/constants.h"
#include "viewer/d3d11/gpu_tile.h"

namespace terrabake::viewer {
namespace {

// Animation starts again each day, while a float still counts the frames apart.
constexpr double animation_period = 86401;

template <class Constants>
ComPtr<ID3D11Buffer> make_changing_constants(ID3D11Device* device) {
    static_assert(sizeof(Constants) % 16 == 0);
    const D3D11_BUFFER_DESC description{sizeof(Constants), D3D11_USAGE_DYNAMIC, D3D11_BIND_CONSTANT_BUFFER,
                                        D3D11_CPU_ACCESS_WRITE};
    ComPtr<ID3D11Buffer> buffer;
    check(device->CreateBuffer(&description, nullptr, &buffer), "make a buffer");
    return buffer;
}

template <class Constants>
void send_constants(ID3D11DeviceContext* context, UINT slot, const ComPtr<ID3D11Buffer>& buffer,
                    const Constants& constants) {
    D3D11_MAPPED_SUBRESOURCE mapped{};
    check(context->Map(buffer.Get(), 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped), "write to a buffer");
    *static_cast<Constants*>(mapped.pData) = constants;
    context->Unmap(buffer.Get(), 0);
    context->VSSetConstantBuffers(slot, 1, buffer.GetAddressOf());
    context->PSSetConstantBuffers(slot, 1, buffer.GetAddressOf());
}

hlsl::EyeConstants eye_constants(const View& view) {
    const glm::dmat4 to_clip = view.projection * view.view;
    return {to_clip, glm::inverse(to_clip)};
}

hlsl::Anchor split_anchor(const glm::dvec3& anchor) {
    const glm::vec3 high = anchor;
    return {{high, 0}, {glm::vec3(anchor - glm::dvec3(high)), 0}};
}

}  // namespace

TileBinder::TileBinder(ID3D11Device* device)
    : pass_buffer_(make_changing_constants<hlsl::PassConstants>(device)),
      frame_buffer_(make_changing_constants<shading::FrameConstants>(device)),
      mesh_buffer_(make_changing_constants<hlsl::MeshConstants>(device)) {}

void TileBinder::begin(const Outlook& outlook, int left_eye, const Frame& frame, const hlsl::PassConstants& shared,
                       bool has_sky) {
    outlook_ = &outlook;
    frame_ = &frame;
    has_sky_ = has_sky;
    anchor_ = outlook.views.front().eye();
    pass_ = shared;
    pass_.left = eye_constants(outlook.views[left_eye].from(anchor_));
    pass_.right = eye_constants(outlook.views.back().from(anchor_));
}

void TileBinder::shade_as(ID3D11DeviceContext* context, const LoadedTile& tile) const {
    hlsl::PassConstants pass = pass_;
    pass.anchor = split_anchor(anchor_ - tile.origin());
    pass.viewpoint = pass.anchor.high;
    send_constants(context, hlsl::pass_constants_slot, pass_buffer_, pass);
    const auto seconds = static_cast<float>(std::fmod(frame_->seconds, animation_period));
    send_constants(context, hlsl::frame_constants_slot, frame_buffer_,
                   shading::frame_constants(outlook_->views[0].from(tile.origin()), frame_->mode, seconds, has_sky_));
    GpuTile::of(tile).bind(context);
}

void TileBinder::place(ID3D11DeviceContext* context, const ShownTile& tile, double lowest) const {
    const Lattice& lattice = tile.loaded->terrain.geometry.lattice;
    const glm::dvec3 step = glm::make_vec3(lattice.step.data());
    const glm::dvec3 anchor = anchor_ - tile.loaded->origin();
    glm::dvec3 origin = glm::make_vec3(lattice.origin.data());
    // X and Z count from the lattice point nearest to the anchor, so that neighbours work their rim out alike, to the
    // bit. Halfway is where an eye is likely to be, and there they could choose different points.
    glm::ivec4 shift(0);
    for (const int axis : {0, 2}) {
        const double steps = step[axis] > 0 ? std::floor((origin[axis] - anchor[axis]) / step[axis] + 0.4137) : 0;
        shift[axis] = static_cast<int>(std::clamp(steps, -1e9, 1e9));
        origin[axis] -= anchor[axis] + shift[axis] * step[axis];
    }
    send_constants(context, hlsl::own_constants_slot, mesh_buffer_,
                   hlsl::MeshConstants{.anchor = split_anchor(anchor),
                                       .shift = shift,
                                       .origin = origin,
                                       .unfaded = 1 - tile.fade,
                                       .step = step,
                                       .skirt_depth = tile.skirt_depth,
                                       .lowest = static_cast<float>(lowest)});
}

std::vector<Eye> TileBinder::eyes_in(const LoadedTile& tile) const {
    std::vector<Eye> eyes;
    eyes.reserve(outlook_->views.size());
    for (const View& view : outlook_->views) eyes.emplace_back(view.from(tile.origin()));
    return eyes;
}

}  // namespace terrabake::viewer
