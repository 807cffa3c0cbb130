#include "core/maths.h"

#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <limits>
#include <numbers>

#include "core/random.h"

namespace terrabake {
namespace {

template <class Real>
using RealFunction = std::function<Real(Real)>;

/// The largest error over a range, as a multiple of the type's epsilon times the right value.
template <class Real>
double worst_error(const RealFunction<Real>& ours, const RealFunction<double>& reference, double from, double to) {
    double worst = 0;
    for (int i = 0; i < 5000; ++i) {
        const auto x = static_cast<Real>(std::lerp(from, to, static_cast<double>(hash_of(i) >> 11) * 0x1p-53));
        const double right = reference(x);
        const double error = std::abs((ours(x) - right) / right) / std::numeric_limits<Real>::epsilon();
        if (std::isnan(error)) return HUGE_VAL;
        worst = std::max(worst, error);
    }
    return worst;
}

#define EXPECT_CLOSE(Real, call, from, to, epsilons)                                                               \
    EXPECT_LE(worst_error<Real>([](Real x) { return maths::call; }, [](double x) { return std::call; }, from, to), \
              epsilons)

TEST(Maths, DoublesAreWithinAFewPlacesOfTheCLibrarys) {
    for (const double reach : {1e-5, 1.0, 20.0, 700.0}) {
        EXPECT_CLOSE(double, sin(x), -reach, reach, 2);
        EXPECT_CLOSE(double, cos(x), -reach, reach, 2);
        EXPECT_CLOSE(double, tan(x), -reach, reach, 4);
        EXPECT_CLOSE(double, atan(x), -reach, reach, 3);
        EXPECT_CLOSE(double, atan2(x, -0.7), -reach, reach, 3);
        EXPECT_CLOSE(double, sinh(x), -reach, reach, 3);
        EXPECT_CLOSE(double, exp(x), -reach, reach, 2);
        EXPECT_CLOSE(double, exp2(x), -reach, reach, 2);
        EXPECT_CLOSE(double, log(x), 0, reach, 2);
        EXPECT_CLOSE(double, log2(x), 0, reach, 3);
        EXPECT_CLOSE(double, log10(x), 0, reach, 3);
        EXPECT_CLOSE(double, pow(x, 2.4), 0, reach, 64);
    }
    EXPECT_CLOSE(double, asin(x), -1, 1, 4);
    EXPECT_CLOSE(double, acos(x), -1, 1, 4);
    EXPECT_CLOSE(double, log(x), 0, 1e-310, 2);
}

TEST(Maths, FloatsAreRoundedToTheNearest) {
    for (const double reach : {1e-5, 2.0, 80.0}) {
        EXPECT_CLOSE(float, exp(x), -reach, reach, 0.501);
        EXPECT_CLOSE(float, exp2(x), -reach, reach, 0.501);
        EXPECT_CLOSE(float, log(x), 0, reach, 0.501);
        EXPECT_CLOSE(float, log2(x), 0, reach, 0.501);
        EXPECT_CLOSE(float, pow(x, 2.5F), 0, reach, 0.501);
    }
}

TEST(Maths, WholePowersAreExact) {
    double power = 1;
    for (int n = 0; n <= 22; ++n, power *= 10) {
        EXPECT_EQ(maths::pow(10.0, n), power);
        EXPECT_EQ(maths::log10(power), n);
        EXPECT_EQ(maths::log10(1 / power), -n);
    }
    for (int n = -149; n <= 127; ++n) {
        EXPECT_EQ(maths::exp2(static_cast<float>(n)), std::ldexp(1.0F, n));
        EXPECT_EQ(maths::log2(std::ldexp(1.0F, n)), n);
        EXPECT_EQ(maths::log2(maths::exp2(7.0 * n)), 7 * n);
    }
}

TEST(Maths, LimitsAreThoseOfTheCLibrary) {
    EXPECT_EQ(maths::log(0.0), -HUGE_VAL);
    EXPECT_EQ(maths::log2(HUGE_VALF), HUGE_VALF);
    EXPECT_EQ(maths::exp(1000.0), HUGE_VAL);
    EXPECT_EQ(maths::exp2(-7000.0F), 0);
    EXPECT_EQ(maths::pow(0.0F, 2.4F), 0);
    EXPECT_EQ(maths::pow(0.0, 0.0), 1);
    EXPECT_EQ(maths::pow(-2.0F, 35.0F), -0x1p35F);
    EXPECT_EQ(maths::atan2(0.0, 0.0), 0);
    EXPECT_EQ(maths::atan2(0.0, -1.0), std::numbers::pi);
    EXPECT_EQ(maths::atan(-HUGE_VAL), -std::numbers::pi / 2);
    EXPECT_LE(std::abs(maths::sin(1e300)), 1);
    for (const double value : {maths::log(-1.0), maths::pow(-1.0, 0.5), maths::asin(2.0), maths::cos(HUGE_VAL)}) {
        EXPECT_TRUE(std::isnan(value));
    }
    EXPECT_TRUE(std::isnan(maths::exp2(NAN)));
}

}  // namespace
}  // namespace terrabake
