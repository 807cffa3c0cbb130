// What all the shaders share: constants, the choice of eye, and light.
// Each function of the shading has a twin in src/write/preview/shading.cpp, and a test compares their pictures.
#include "constants.hlsli"
#include "shading_constants.hlsli"

cbuffer PerPass : register(b0) { PassConstants frame; };
cbuffer PerTerrain : register(b1) { TerrainConstants terrain; };
cbuffer Tuning : register(b2) { ShadingConstants tuning; };

SamplerState wrapped : register(s0);
SamplerState clamped : register(s1);
Texture2D shadow_map : register(t0);

// With STEREO each instance is drawn twice running, and lands in the slice of its eye.
#ifdef STEREO
#define EYES 2
#define SLICE_OUTPUT , out uint slice : SV_RenderTargetArrayIndex
#define CHOOSE_SLICE(instance) slice = instance % 2
#else
#define EYES 1
#define SLICE_OUTPUT
#define CHOOSE_SLICE(instance)
#endif

bool is_right_eye(uint instance) {
    return instance % EYES == 1;
}

float4 to_clip(float3 position, uint instance) {
    const float4 p = float4(position, 1);
    return is_right_eye(instance) ? mul(frame.right.clip_from_terrain, p) : mul(frame.left.clip_from_terrain, p);
}

float2 map_offset(float3 offset) {
    return offset.xz / float2(terrain.width, terrain.depth);
}

float sun_at(float3 position) {
    return shadow_map.SampleLevel(clamped, map_offset(position) + 0.5, 0).r;
}

float3 light(float3 normal, float occlusion, float sun) {
    const float direct = max(dot(normal, terrain.towards_sun), 0) * lerp(1, occlusion, tuning.sun_occlusion);
    const float3 ambient = lerp(tuning.ground_light, tuning.sky_light, 0.5 + 0.5 * normal.y);
    return tuning.sun_light * (direct * sun) + ambient * occlusion;
}

float3 srgb_to_linear(float3 value) {
    return value <= 0.04045 ? value / 12.92 : pow(abs(value + 0.055) / 1.055, 2.4);
}

// Leaves the middle tones alone and rolls the highlights off towards 1.
float3 tone_map(float3 colour) {
    const float3 square = colour * colour;
    return colour * rsqrt(sqrt(1 + square * square));
}

// Lifts black to the brightness floor, which unlike a clamp keeps the detail in shadows.
float4 finish(float3 colour) {
    return float4(lerp(colour, 1, frame.brightness_floor), 1);
}
