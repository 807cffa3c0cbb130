// Decides whether the loss of a headset is worth waiting out. One that was never there is not.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "terrabake/error.h"
#include "viewer/xr/terrains.h"

namespace terrabake::xr {

class Outage {
public:
    /// It gives up after `patience` seconds, which may be infinite.
    Outage(double patience, Log log) : patience_(patience), log_(std::move(log)) {}

    bool is_under_way() const { return began_.has_value(); }

    void note_working();

    /// Logs the cause unless it is the same as before, or throws it on if there is to be no further try.
    void note_loss(const Error& loss, double seconds);

private:
    double patience_;
    Log log_;
    bool has_worked_ = false;
    std::optional<double> began_;
    std::string cause_;
};

}  // namespace terrabake::xr
