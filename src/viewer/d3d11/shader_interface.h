// The C++ side of what the shaders declare.
#pragma once

#include <cstdint>
#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

namespace terrabake::viewer::hlsl {

using uint = std::uint32_t;
using float3 = glm::vec3;
using float4 = glm::vec4;
using float4x4 = glm::mat4;

#include "viewer/d3d11/shaders/constants.hlsli"

// Registers. The three shared constant buffers, the two samplers and the shadow map each start at 0.
inline constexpr uint grass_constants_slot = 3;
inline constexpr uint first_surface_texture_slot = 1;
inline constexpr uint grass_texture_slot = 12;

}  // namespace terrabake::viewer::hlsl
