// A Direct3D 11 device, and its failures as exceptions.
#pragma once

#include <d3d11.h>
#include <wrl/client.h>

#include <optional>
#include <string_view>

#include "terrabake/error.h"

namespace terrabake::viewer {

using Microsoft::WRL::ComPtr;

/// The device and all that was made on it are gone. Make a new one, then new targets and a new Renderer.
class DeviceLost : public Error {
public:
    using Error::Error;
};

/// Throws DeviceLost or Error for a failed call. `action` completes "Direct3D could not ...".
void check(HRESULT result, std::string_view action);

/// A device of feature level 11_0 or above, on the given adapter or else the default one.
ComPtr<ID3D11Device> create_device(std::optional<LUID> adapter = std::nullopt);

ComPtr<ID3D11DeviceContext> context_of(ID3D11Device* device);

}  // namespace terrabake::viewer
