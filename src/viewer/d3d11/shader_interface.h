// The C++ side of what the shaders declare.
#pragma once

#include <glm/mat4x4.hpp>

#include "shading/language.h"

namespace terrabake::viewer::hlsl {

using shading::float2, shading::float3, shading::float4, shading::uint;
using float4x4 = glm::mat4;

#include "viewer/d3d11/shaders/constants.hlsli"

// Registers. The four shared constant buffers, the two samplers and the two shadows each start at 0.
inline constexpr uint own_constants_slot = 4;
inline constexpr uint first_surface_texture_slot = 2;
inline constexpr uint cutout_texture_slot = 32;

}  // namespace terrabake::viewer::hlsl
