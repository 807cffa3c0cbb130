// Each function reduces its argument to a small range (Cody and Waite, "Software Manual for the Elementary Functions")
// and sums a Taylor series there. The float forms reduce further, by a table.
#include "core/maths.h"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <limits>
#include <numbers>

namespace terrabake::maths {
namespace {

using std::numbers::ln2, std::numbers::log2e, std::numbers::pi;
constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

/// The coefficients 1/first!, 1/(first + step)!, ...
template <std::size_t Count>
constexpr std::array<double, Count> inverse_factorials(int first, int step) {
    std::array<double, Count> terms{};
    double factorial = 1;
    int n = 0;
    for (double& term : terms) {
        while (n < first) factorial *= ++n;
        term = 1 / factorial;
        first += step;
    }
    return terms;
}

/// The coefficients 1/3, 1/5, 1/7, ...
template <std::size_t Count>
constexpr std::array<double, Count> inverse_odds() {
    std::array<double, Count> terms{};
    for (std::size_t i = 0; i < Count; ++i) terms[i] = 1 / static_cast<double>(2 * i + 3);
    return terms;
}

constexpr auto exp_terms = inverse_factorials<13>(2, 1);
constexpr auto sine_terms = inverse_factorials<9>(3, 2);
constexpr auto cosine_terms = inverse_factorials<9>(2, 2);
constexpr auto log_terms = inverse_odds<11>();
constexpr auto atan_terms = inverse_odds<13>();

template <std::size_t Count>
constexpr double polynomial(const std::array<double, Count>& terms, double x) {
    double sum = terms.back();
    for (std::size_t i = Count - 1; i-- > 0;) sum = sum * x + terms[i];
    return sum;
}

/// For magnitudes under 2^51: the sum has no bits for a fraction.
constexpr double nearest_whole(double x) {
    return (x + 0x1.8p52) - 0x1.8p52;
}

constexpr double two_to(int power) {
    return std::bit_cast<double>(static_cast<std::uint64_t>(power + 1023) << 52);
}

/// In two steps, so that it overflows and underflows as it should.
double times_two_to(double x, int power) {
    return x * two_to(power / 2) * two_to(power - power / 2);
}

/// For |x| up to ln(2) / 2.
constexpr double exp_near_zero(double x) {
    return 1 + (x + x * x * polynomial(exp_terms, x));
}

/// For x from 0.7 to 1.42. It is 2 atanh(s), arranged so that the largest term is exact.
constexpr double log_near_one(double x) {
    const double excess = x - 1;
    const double s = excess / (x + 1);
    return excess - s * (excess - 2 * s * s * polynomial(log_terms, s * s));
}

struct Split {
    double near_one;
    int power_of_two;
};

Split split_normal(double x) {
    const auto bits = std::bit_cast<std::int64_t>(x);
    const std::int64_t power = (bits - std::bit_cast<std::int64_t>(std::numbers::sqrt2 / 2)) >> 52;
    return {std::bit_cast<double>(bits - (power << 52)), static_cast<int>(power)};
}

Split split(double x) {
    if (x >= std::numeric_limits<double>::min()) return split_normal(x);
    const Split raised = split_normal(x * 0x1p60);
    return {raised.near_one, raised.power_of_two - 60};
}

bool has_finite_log(double x) {
    return x > 0 && x < infinity;
}

double log_at_limit(double x) {
    return x == 0 ? -infinity : x > 0 ? infinity : not_a_number;
}

// The leading parts end in zeros, so their products with a whole number are exact.
constexpr double ln2_high = 0x1.62e42feep-1;
constexpr double ln2_low = 0x1.a39ef35793c76p-33;
constexpr std::array half_pi_parts{0x1.921fb544p0, 0x1.0b4611a6p-34, 0x1.3198a2e037073p-69};

/// The sine of `angle` plus so many quarter turns.
double turned_sine(double angle, int quarters) {
    if (!std::isfinite(angle)) return not_a_number;
    if (std::abs(angle) > 0x1p20) angle = std::fmod(angle, 2 * pi);
    const double whole = nearest_whole(angle * (2 / pi));
    for (const double part : half_pi_parts) angle -= whole * part;
    quarters += static_cast<int>(whole);
    const double square = -angle * angle;
    const double value = (quarters & 1) != 0 ? 1 + square * polynomial(cosine_terms, square)
                                             : angle + angle * square * polynomial(sine_terms, square);
    return (quarters & 2) != 0 ? -value : value;
}

/// For x from 0 to 1.
double atan_to_one(double x) {
    constexpr std::array atan_of_halves{0.0, 0.46364760900080611621, pi / 4};
    const std::size_t halves = x < 0.25 ? 0 : x < 0.75 ? 1 : 2;
    const double known = static_cast<double>(halves) / 2;
    const double rest = (x - known) / (1 + x * known);
    const double square = -rest * rest;
    return atan_of_halves[halves] + (rest + rest * square * polynomial(atan_terms, square));
}

double whole_power(double base, int exponent) {
    double product = 1;
    for (int rest = std::abs(exponent); rest > 0; rest /= 2) {
        if (rest % 2 == 1) product *= base;
        base *= base;
    }
    return exponent < 0 ? 1 / product : product;
}

constexpr int table_steps = 64;

/// 2^(i / table_steps).
constexpr auto exp2_table = [] {
    std::array<double, table_steps> table{};
    for (int i = 0; i < table_steps; ++i) {
        const int whole = 2 * i / table_steps;
        table[i] = two_to(whole) * exp_near_zero((static_cast<double>(i) / table_steps - whole) * ln2);
    }
    return table;
}();

struct LogEntry {
    double inverse;
    double logarithm;
};

/// Of i / table_steps, where that is near one.
constexpr auto log2_table = [] {
    std::array<LogEntry, 3 * table_steps / 2> table{};
    for (std::size_t i = 2 * table_steps / 3; i < table.size(); ++i) {
        const double x = static_cast<double>(i) / table_steps;
        table[i] = {1 / x, log_near_one(x) * log2e};
    }
    return table;
}();

float quick_exp2(double x) {
    if (!(std::abs(x) < 127)) return static_cast<float>(exp2(x));
    const double whole = nearest_whole(x * table_steps);
    const int steps = static_cast<int>(whole);
    const double rest = (x * table_steps - whole) * (ln2 / table_steps);
    const double square = rest * rest;
    const double series = (1 + rest) + square * (0.5 + rest * (1.0 / 6) + square * (1.0 / 24));
    const int step = steps & (table_steps - 1);
    return static_cast<float>(exp2_table[step] * two_to((steps - step) / table_steps) * series);
}

double quick_log2(float x) {
    if (!has_finite_log(x)) return log_at_limit(x);
    const auto [near_one, power] = split_normal(x);
    const LogEntry& entry = log2_table[static_cast<int>(nearest_whole(near_one * table_steps))];
    const double rest = near_one * entry.inverse - 1;
    const double square = rest * rest;
    const double series = rest + square * ((rest * (1.0 / 3) - 0.5) + square * (rest * 0.2 - 0.25));
    return (power + entry.logarithm) + series * log2e;
}

}  // namespace

double sin(double angle) {
    return turned_sine(angle, 0);
}

double cos(double angle) {
    return turned_sine(angle, 1);
}

double tan(double angle) {
    return sin(angle) / cos(angle);
}

double asin(double sine) {
    return atan2(sine, std::sqrt((1 - sine) * (1 + sine)));
}

double acos(double cosine) {
    return atan2(std::sqrt((1 - cosine) * (1 + cosine)), cosine);
}

double atan(double tangent) {
    return atan2(tangent, 1.0);
}

double atan2(double y, double x) {
    if (std::isnan(x) || std::isnan(y)) return not_a_number;
    const double rise = std::abs(y);
    const double run = std::abs(x);
    const double acute = rise == 0     ? 0
                         : rise == run ? pi / 4
                         : rise < run  ? atan_to_one(rise / run)
                                       : pi / 2 - atan_to_one(run / rise);
    return std::copysign(std::signbit(x) ? pi - acute : acute, y);
}

double sinh(double x) {
    if (std::abs(x) < 1) return x + x * x * x * polynomial(sine_terms, x * x);
    return (exp(x) - exp(-x)) / 2;
}

double exp(double x) {
    if (std::isnan(x)) return x;
    x = std::clamp(x, -800.0, 800.0);
    const double whole = nearest_whole(x * log2e);
    return times_two_to(exp_near_zero(x - whole * ln2_high - whole * ln2_low), static_cast<int>(whole));
}

double exp2(double x) {
    if (std::isnan(x)) return x;
    x = std::clamp(x, -1100.0, 1100.0);
    const double whole = nearest_whole(x);
    return times_two_to(exp_near_zero((x - whole) * ln2), static_cast<int>(whole));
}

double log(double x) {
    if (!has_finite_log(x)) return log_at_limit(x);
    const auto [near_one, power] = split(x);
    return power * ln2_high + (log_near_one(near_one) + power * ln2_low);
}

double log2(double x) {
    if (!has_finite_log(x)) return log_at_limit(x);
    const auto [near_one, power] = split(x);
    return power + log_near_one(near_one) * log2e;
}

double log10(double x) {
    const double logarithm = log(x) * std::numbers::log10e;
    const double whole = std::round(logarithm);
    return pow(10.0, whole) == x ? whole : logarithm;
}

double pow(double base, double exponent) {
    if (base == 1) return 1;
    const bool is_whole = exponent == std::floor(exponent);
    if (is_whole && std::abs(exponent) <= 32) return whole_power(base, static_cast<int>(exponent));
    if (base < 0 && is_whole) return (std::abs(std::fmod(exponent, 2)) == 1 ? -1 : 1) * pow(-base, exponent);
    return exp2(exponent * log2(base));
}

float exp(float x) {
    return quick_exp2(x * log2e);
}

float log(float x) {
    return static_cast<float>(quick_log2(x) * ln2);
}

float exp2(float x) {
    return quick_exp2(x);
}

float log2(float x) {
    return static_cast<float>(quick_log2(x));
}

float pow(float base, float exponent) {
    if (base == 0 && exponent > 0) return 0;
    if (!has_finite_log(base) || base == 1) return static_cast<float>(pow(double{base}, double{exponent}));
    return quick_exp2(exponent * quick_log2(base));
}

}  // namespace terrabake::maths
