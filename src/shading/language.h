// The shading is written once, in the .hlsli files of this folder, in what HLSL, GLSL and C++ over glm have in common:
//
// - no swizzles but single components, and every component given to a constructor;
// - floats written as floats, and conversions as calls, such as `float(i)`;
// - no comparison of vectors, no matrices, and no screen derivatives: a Fragment brings its own;
// - `INOUT(Type)` for a parameter that is changed, and `BRANCH` and `LOOP` as hints.
//
// A host includes types.hlsli, declares `tuning`, `terrain`, `frame` and the `read_` functions that shading.hlsli
// lists, and then includes that file. This header gives C++ the words for it.
#pragma once

#include <cstdint>
#include <glm/common.hpp>
#include <glm/exponential.hpp>
#include <glm/geometric.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include "core/maths.h"

#define INOUT(Type) Type&  // NOLINT(bugprone-macro-parentheses)
#define BRANCH
#define LOOP

namespace terrabake::shading {

using uint = std::uint32_t;
using float2 = glm::vec2;
using float3 = glm::vec3;
using float4 = glm::vec4;

using glm::abs, glm::clamp, glm::floor, glm::max, glm::min, glm::smoothstep;
using glm::cross, glm::dot, glm::length, glm::normalize, glm::reflect;
using glm::sqrt;
using maths::cos, maths::exp2, maths::log2, maths::pow, maths::sin;

inline float3 pow(const float3& base, const float3& exponent) {
    return {pow(base.x, exponent.x), pow(base.y, exponent.y), pow(base.z, exponent.z)};
}

inline float3 exp2(const float3& power) {
    return {exp2(power.x), exp2(power.y), exp2(power.z)};
}

template <class Value>
Value lerp(const Value& from, const Value& to, float share) {
    return glm::mix(from, to, share);
}

template <class Value>
Value saturate(const Value& value) {
    return glm::clamp(value, 0.0F, 1.0F);
}

inline float frac(float value) {
    return glm::fract(value);
}

#include "shading/types.hlsli"

}  // namespace terrabake::shading
