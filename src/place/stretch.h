#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace terrabake {

/// From a satellite's values to sRGB bytes. It is the same for all bands, so that colours keep their balance.
class Stretch {
public:
    /// From `low` as black to `high` as white, by the power `gamma`.
    Stretch(float low, float high, double gamma);

    /// One that spends the bytes on all but the darkest and brightest fiftieth of each band's samples, and brightens a
    /// scene that clouds or snow would leave dark.
    explicit Stretch(std::array<std::vector<float>, 3> samples);

    float low() const { return low_; }
    float high() const { return high_; }
    double gamma() const { return gamma_; }

    std::uint8_t operator()(float value) const {
        const float step = (value - low_) * steps_per_value_ + 0.5F;
        return table_[step >= steps ? steps : step > 0 ? static_cast<int>(step) : 0];
    }

private:
    static constexpr int steps = 4080;

    float low_ = 0;
    float high_ = 1;
    double gamma_ = 1;
    float steps_per_value_ = steps;
    std::array<std::uint8_t, steps + 1> table_{};
};

}  // namespace terrabake
