// Direct3D as a host of the shading in src/shading/: its constants and fetches, and the choice of eye.
#define INOUT(Type) inout Type
#define BRANCH [branch]
#define LOOP [loop]

#include "constants.hlsli"
#include "shading/types.hlsli"
#include "shading_constants.hlsli"

cbuffer PerPass : register(b0) { PassConstants views; };
cbuffer PerTerrain : register(b1) { TerrainConstants terrain; };
cbuffer Tuning : register(b2) { ShadingConstants tuning; };
cbuffer PerFrame : register(b3) { FrameConstants frame; };

SamplerState wrapped : register(s0);
SamplerState clamped : register(s1);
Texture2D sun_picture : register(t0);
Texture2D floor_picture : register(t1);
Texture2D normal_map : register(t2);
Texture2D occlusion_map : register(t3);
Texture2D weight_map : register(t4);
Texture2D water_map : register(t5);
Texture2D drape_picture : register(t6);
Texture2D layer_colours[4] : register(t7);
Texture2D layer_normals[4] : register(t11);
Texture2D cutout : register(t15);  // The grass's blades or the markings' shapes, whichever is being drawn.

// The base-2 logarithm of a pixel's footprint, given its sides; with that of a texture's side added, a mip level.
// A slanted footprint gets a level up to one finer than usual. That keeps much of the sharpness of anisotropic
// filtering for one tap: more are dear on a HoloLens, and take minutes a frame in Mesa's software renderer.
float footprint_octaves(float2 dx, float2 dy) {
    const float a = dot(dx, dx);
    const float b = dot(dy, dy);
    return 0.5 * log2(max(max(min(a, b), max(a, b) / 4), 1e-30));
}

float4 read_map(Texture2D map, Footprint at, float octaves) {
    const float2 shape = sqrt(float2(terrain.width / terrain.depth, terrain.depth / terrain.width));
    return map.SampleLevel(clamped, at.uv, footprint_octaves(at.dx * shape, at.dy * shape) + octaves);
}

float4 read_tile(Texture2D tile, Footprint at, float octaves) {
    return tile.SampleLevel(wrapped, at.uv, footprint_octaves(at.dx, at.dy) + octaves);
}

float4 read_normal_map(Footprint at) { return read_map(normal_map, at, terrain.map_octaves.x); }
float4 read_occlusion_map(Footprint at) { return read_map(occlusion_map, at, terrain.map_octaves.y); }
float4 read_weight_map(Footprint at) { return read_map(weight_map, at, terrain.map_octaves.z); }
float4 read_water_map(Footprint at) { return read_map(water_map, at, terrain.water_octaves); }
float4 read_drape(Footprint at) { return read_map(drape_picture, at, terrain.drape_octaves); }
float4 read_layer_colour(int i, Footprint at) {
    return read_tile(layer_colours[i], at, terrain.layers[i].colour_octaves);
}
float4 read_layer_normal(int i, Footprint at) {
    return read_tile(layer_normals[i], at, terrain.layers[i].normal_octaves);
}
float4 read_shapes(Footprint at) { return cutout.SampleGrad(clamped, at.uv, at.dx, at.dy); }
float4 read_sun_shadow(float2 uv) { return sun_picture.SampleLevel(clamped, uv, 0); }
float4 read_floor_shadow(float2 uv) { return floor_picture.SampleLevel(clamped, uv, 0); }

#include "shading/shading.hlsli"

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
    return is_right_eye(instance) ? mul(views.right.clip_from_terrain, p) : mul(views.left.clip_from_terrain, p);
}

// Call it before any branch, inside which neighbouring pixels cannot be relied on.
Fragment fragment_at(float3 position, float3 normal, float4 weights) {
    Fragment fragment;
    fragment.position = position;
    fragment.dx = ddx(position);
    fragment.dy = ddy(position);
    fragment.normal = normal;
    fragment.weights = weights;
    return fragment;
}

// Lifts black to the brightness floor, which unlike a clamp keeps the detail in shadows.
float4 finish(float3 colour) {
    return float4(lerp(colour, 1, views.brightness_floor), 1);
}
