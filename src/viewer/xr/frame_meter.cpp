#include "viewer/xr/frame_meter.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "core/units.h"

namespace terrabake::xr {

bool FrameMeter::add(const FrameCost& frame) {
    const Period fresh{frame.shown_at, frame.shown_at};
    if (!period_) {
        period_ = fresh;
        return false;
    }
    Period& period = *period_;
    ++period.frames;
    period.longest = std::max(period.longest, frame.shown_at - std::exchange(period.last, frame.shown_at));
    period.cpu += frame.cpu;
    period.gpu += frame.gpu.value_or(0);
    period.gpu_frames += frame.gpu ? 1 : 0;
    period.triangles = std::max(period.triangles, frame.triangles);
    constexpr double period_seconds = 2;
    if (period.last - period.began < period_seconds) return false;

    // The time between frames is a multiple of the display's, so only the other two show how much is to spare.
    lines_ = {fmt::format("Frame {:.1f} ms, worst {:.1f} ms", 1000 * (period.last - period.began) / period.frames,
                          1000 * period.longest),
              fmt::format("CPU {:.1f} ms", 1000 * period.cpu / period.frames),
              format_count(period.triangles) + " triangles an eye"};
    if (period.gpu_frames > 0) lines_[1] += fmt::format(", GPU {:.1f} ms", 1000 * period.gpu / period.gpu_frames);
    period = fresh;
    return true;
}

}  // namespace terrabake::xr
