#pragma once

#include <dxgi.h>

#include <glm/vec2.hpp>
#include <optional>

#include "viewer/d3d11/target.h"

namespace terrabake::viewer {

/// A window's back buffer.
class SwapChain {
public:
    SwapChain(ID3D11Device* device, HWND window, int samples);
    SwapChain(const SwapChain&) = delete;
    SwapChain& operator=(const SwapChain&) = delete;

    /// Resized if need be.
    const Target& target(const glm::ivec2& size);

    /// Waits for the screen's next refresh. False if nothing of the window shows, when there is no such wait.
    bool present();

private:
    ComPtr<IDXGISwapChain> chain_;
    std::optional<Target> target_;
};

}  // namespace terrabake::viewer
