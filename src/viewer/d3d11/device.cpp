#include "viewer/d3d11/device.h"

#include <dxgi.h>
#include <fmt/format.h>

#include <array>
#include <cstdint>

namespace terrabake::viewer {
namespace {

ComPtr<IDXGIAdapter1> find_adapter(const LUID& wanted) {
    ComPtr<IDXGIFactory1> factory;
    check(CreateDXGIFactory1(IID_PPV_ARGS(&factory)), "list the graphics adapters");
    ComPtr<IDXGIAdapter1> adapter;
    for (UINT index = 0; SUCCEEDED(factory->EnumAdapters1(index, &adapter)); ++index) {
        DXGI_ADAPTER_DESC1 description{};
        check(adapter->GetDesc1(&description), "describe a graphics adapter");
        const LUID& found = description.AdapterLuid;
        if (found.LowPart == wanted.LowPart && found.HighPart == wanted.HighPart) return adapter;
    }
    throw Error("the headset's graphics adapter is not there; reconnect the headset");
}

}  // namespace

void check(HRESULT result, std::string_view action) {
    if (SUCCEEDED(result)) return;
    const auto message = [&](std::string_view remedy) {
        return fmt::format("Direct3D could not {} (error 0x{:08X}); {}", action, static_cast<std::uint32_t>(result),
                           remedy);
    };
    switch (result) {
        case DXGI_ERROR_DEVICE_REMOVED:
        case DXGI_ERROR_DEVICE_RESET:
        case DXGI_ERROR_DEVICE_HUNG:
        case DXGI_ERROR_DRIVER_INTERNAL_ERROR:
            throw DeviceLost(message("the graphics device was lost"));
        case E_OUTOFMEMORY:
            throw Error(message("graphics memory is full, so bake with fewer triangles or smaller maps"));
        default:
            throw Error(message("check that the graphics driver supports Direct3D 11"));
    }
}

ComPtr<ID3D11Device> create_device(std::optional<LUID> adapter) {
    constexpr std::array levels{D3D_FEATURE_LEVEL_11_1, D3D_FEATURE_LEVEL_11_0};
    const ComPtr<IDXGIAdapter1> chosen = adapter ? find_adapter(*adapter) : nullptr;
    ComPtr<ID3D11Device> device;
    check(D3D11CreateDevice(chosen.Get(), adapter ? D3D_DRIVER_TYPE_UNKNOWN : D3D_DRIVER_TYPE_HARDWARE, nullptr,
                            D3D11_CREATE_DEVICE_BGRA_SUPPORT, levels.data(), static_cast<UINT>(levels.size()),
                            D3D11_SDK_VERSION, &device, nullptr, nullptr),
          "create a device");
    return device;
}

ComPtr<ID3D11DeviceContext> context_of(ID3D11Device* device) {
    ComPtr<ID3D11DeviceContext> context;
    device->GetImmediateContext(&context);
    return context;
}

}  // namespace terrabake::viewer
