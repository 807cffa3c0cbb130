// Sums up how long frames take, for the panel and the log.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace terrabake::xr {

/// Times are seconds.
struct FrameCost {
    double shown_at = 0;
    double cpu = 0;
    std::optional<double> gpu;  ///< Of a recent frame, when one has been timed.
    std::size_t triangles = 0;  ///< For one eye.
};

class FrameMeter {
public:
    /// True when the frame ends a period of two seconds, and there are new lines.
    bool add(const FrameCost& frame);

    /// Frames have stopped, or show something else. The period starts again with the next.
    void restart() { period_.reset(); }

    /// The means and the worst of the last whole period.
    const std::vector<std::string>& lines() const { return lines_; }

private:
    struct Period {
        double began = 0;
        double last = 0;
        int frames = 0;
        double longest = 0;
        double cpu = 0;
        double gpu = 0;
        int gpu_frames = 0;
        std::size_t triangles = 0;
    };

    std::optional<Period> period_;
    std::vector<std::string> lines_{"Measuring…"};
};

}  // namespace terrabake::xr
