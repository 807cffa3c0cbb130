// Times frames on the GPU without ever waiting for it.
#pragma once

#include <optional>

#include "viewer/d3d11/device.h"

namespace terrabake::xr {

/// One frame is timed at a time, and those that are drawn before its result is back are not.
class GpuTimer {
public:
    explicit GpuTimer(ID3D11Device* device);

    void begin_frame();

    /// The seconds that an earlier frame took, when those have just become known.
    std::optional<double> end_frame();

private:
    enum class Stage { unable, free, timing, waiting };

    viewer::ComPtr<ID3D11DeviceContext> context_;
    viewer::ComPtr<ID3D11Query> clock_, start_, end_;
    Stage stage_ = Stage::free;
};

}  // namespace terrabake::xr
