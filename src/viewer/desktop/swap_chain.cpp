#include "viewer/desktop/swap_chain.h"

namespace terrabake::viewer {

SwapChain::SwapChain(ID3D11Device* device, HWND window, int samples) {
    ComPtr<IDXGIDevice> dxgi_device;
    ComPtr<IDXGIAdapter> adapter;
    ComPtr<IDXGIFactory> factory;
    check(device->QueryInterface(IID_PPV_ARGS(&dxgi_device)), "find the device's adapter");
    check(dxgi_device->GetAdapter(&adapter), "find the device's adapter");
    check(adapter->GetParent(IID_PPV_ARGS(&factory)), "find the device's adapter");

    // The copying model, since the flip model allows neither multisampling nor an sRGB buffer.
    DXGI_SWAP_CHAIN_DESC description{.BufferDesc = {.Format = Target::own_colour_format},
                                     .SampleDesc = {static_cast<UINT>(Target::available_samples(device, samples)), 0},
                                     .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                     .BufferCount = 1,
                                     .OutputWindow = window,
                                     .Windowed = TRUE,
                                     .SwapEffect = DXGI_SWAP_EFFECT_DISCARD};
    check(factory->CreateSwapChain(device, &description, &chain_), "draw into the window");
    factory->MakeWindowAssociation(window, DXGI_MWA_NO_ALT_ENTER);
}

const Target& SwapChain::target(const glm::ivec2& size) {
    if (target_ && size == glm::ivec2(target_->width(), target_->height())) return *target_;
    target_.reset();
    check(chain_->ResizeBuffers(0, size.x, size.y, DXGI_FORMAT_UNKNOWN, 0), "resize the window's picture");
    ComPtr<ID3D11Texture2D> back_buffer;
    check(chain_->GetBuffer(0, IID_PPV_ARGS(&back_buffer)), "draw into the window");
    return target_.emplace(back_buffer.Get());
}

bool SwapChain::present() {
    const HRESULT result = chain_->Present(1, 0);
    check(result, "show the picture");
    return result != DXGI_STATUS_OCCLUDED;
}

}  // namespace terrabake::viewer
