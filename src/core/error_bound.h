#pragma once

namespace terrabake {

struct ErrorBound {
    double amount = 0;  ///< Metres, or a fraction of the height.
    bool is_of_height = false;

    double metres(double height) const { return is_of_height ? amount * height : amount; }
};

}  // namespace terrabake
