// The functions of <cmath> whose last bits differ from one C library to the next. These use only arithmetic that
// IEEE 754 defines exactly, so a bake has the same bytes on every system. sqrt, floor, round, fmod and the like are
// exact everywhere, and stay with <cmath>.
//
// A double result is within a few units in its last place, and a float result is all but always the nearest float.
#pragma once

#include <cmath>

namespace terrabake::maths {

/// Angles beyond a million radians lose accuracy.
double sin(double angle);
double cos(double angle);
double tan(double angle);
double asin(double sine);
double acos(double cosine);
double atan(double tangent);
double atan2(double y, double x);
double sinh(double x);

double exp(double x);
double log(double x);
/// These are exact at whole powers of their base.
double exp2(double x);
double log2(double x);
double log10(double x);
/// Small whole exponents multiply, so powers of ten are exact. Otherwise the error grows with the result's logarithm.
double pow(double base, double exponent);

/// Quicker than the double forms: shading calls them for every pixel.
float exp(float x);
float log(float x);
float exp2(float x);
float log2(float x);
float pow(float base, float exponent);

/// The squares must fit a double.
inline double hypot(double x, double y) {
    return std::sqrt(x * x + y * y);
}

// clang-format off
inline float sin(float angle) { return static_cast<float>(sin(double{angle})); }
inline float cos(float angle) { return static_cast<float>(cos(double{angle})); }
inline float tan(float angle) { return static_cast<float>(tan(double{angle})); }
inline float asin(float sine) { return static_cast<float>(asin(double{sine})); }
inline float acos(float cosine) { return static_cast<float>(acos(double{cosine})); }
inline float atan(float tangent) { return static_cast<float>(atan(double{tangent})); }
inline float atan2(float y, float x) { return static_cast<float>(atan2(double{y}, double{x})); }
inline float log10(float x) { return static_cast<float>(log10(double{x})); }
inline float hypot(float x, float y) { return static_cast<float>(hypot(double{x}, double{y})); }
// clang-format on

}  // namespace terrabake::maths
