// The C++ side of what the shaders declare.
#pragma once

#include <glm/mat4x4.hpp>

#include "shading/language.h"

namespace terrabake::viewer::hlsl {

using shading::float2, shading::float3, shading::float4, shading::uint;
using int4 = glm::ivec4;
using float4x4 = glm::mat4;

#include "viewer/d3d11/shaders/constants.hlsli"

// Registers. The two samplers start at 0.
inline constexpr uint pass_constants_slot = 0;
inline constexpr uint terrain_constants_slot = 1;
inline constexpr uint tuning_constants_slot = 2;
inline constexpr uint frame_constants_slot = 3;
inline constexpr uint own_constants_slot = 4;
inline constexpr uint sun_texture_slot = 0;
inline constexpr uint floor_texture_slot = 1;
inline constexpr uint first_map_slot = 2;
inline constexpr uint first_layer_slot = 8;
inline constexpr uint cutout_texture_slot = 32;

}  // namespace terrabake::viewer::hlsl
