#pragma once

#include <initializer_list>

namespace terrabake {

/// The largest of `leads` times a power of ten that is not over `value`. `leads` rise from 1 to under 10, and `value`
/// is positive and finite.
inline double round_number_below(double value, std::initializer_list<double> leads = {1, 2, 5}) {
    value *= 1 + 1e-9;
    double power = 1;
    while (power > value) power /= 10;
    while (power * 10 <= value) power *= 10;
    double found = power;
    for (const double lead : leads) {
        if (lead * power <= value) found = lead * power;
    }
    return found;
}

}  // namespace terrabake
