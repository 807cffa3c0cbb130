// Direct3D as a host of the shading in src/shading/: its constants and fetches, and the choice of eye.
#define INOUT(Type) inout Type
#define BRANCH [branch]
#define LOOP [loop]
#ifndef RICH
#define PLAIN_LAYERS
#endif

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
Texture2D upper_map : register(t7);
Texture2D layer_colours[8] : register(t8);
Texture2D layer_normals[8] : register(t16);
Texture2D layer_roughness[8] : register(t24);
Texture2D cutout : register(t32);  // That of the grass, the plant or the markings, whichever is being drawn.

// The base-2 logarithm of a pixel's footprint, given its sides; with that of a texture's side added, a mip level.
// A slanted footprint gets a level up to one finer than usual. That keeps much of the sharpness of anisotropic
// filtering for one tap: more are dear on a HoloLens, and take minutes a frame in Mesa's software renderer.
float footprint_octaves(float2 dx, float2 dy) {
    const float a = dot(dx, dx);
    const float b = dot(dy, dy);
    return 0.5 * log2(max(max(min(a, b), max(a, b) / 4), 1e-30));
}

float4 read_map(Texture2D map, Footprint at, float octaves) {
    const float2 shape = sqrt(terrain.map_scale.yx / terrain.map_scale);
    return map.SampleLevel(clamped, at.uv, footprint_octaves(at.dx * shape, at.dy * shape) + octaves);
}

float4 read_tile(Texture2D tile, Footprint at, float octaves) {
#ifdef PLAIN_LAYERS
    return tile.SampleLevel(wrapped, at.uv, footprint_octaves(at.dx, at.dy) + octaves);
#else
    // On foot nearly all the ground is slanted, so at life size there are up to four taps along the footprint.
    const bool along_x = dot(at.dx, at.dx) > dot(at.dy, at.dy);
    const float2 longer = along_x ? at.dx : at.dy;
    const float2 shorter = along_x ? at.dy : at.dx;
    const float taps = terrain.is_life ? clamp(floor(length(longer) / max(length(shorter), 1e-15)), 1, 4) : 1;
    const float level = footprint_octaves(longer / taps, shorter) + octaves;
    float4 sum = 0;
    [loop] for (float tap = 0.5; tap < taps; tap += 1) {
        sum += tile.SampleLevel(wrapped, at.uv + longer * (tap / taps - 0.5), level);
    }
    return sum / taps;
#endif
}

float4 read_normal_map(Footprint at) { return read_map(normal_map, at, terrain.map_octaves.x); }
float4 read_occlusion_map(Footprint at) { return read_map(occlusion_map, at, terrain.map_octaves.y); }
float4 read_weight_map(Footprint at) { return read_map(weight_map, at, terrain.map_octaves.z); }
float4 read_upper_map(Footprint at) { return read_map(upper_map, at, terrain.upper_octaves); }
float4 read_water_map(Footprint at) { return read_map(water_map, at, terrain.water_octaves); }
float4 read_drape(Footprint at) { return read_map(drape_picture, at, terrain.drape_octaves); }
float4 read_layer_colour(int i, Footprint at) {
    return read_tile(layer_colours[i], at, terrain.layers[i].colour_octaves);
}
float4 read_layer_normal(int i, Footprint at) {
    return read_tile(layer_normals[i], at, terrain.layers[i].normal_octaves);
}
float4 read_layer_roughness(int i, Footprint at) {
    return read_tile(layer_roughness[i], at, terrain.layers[i].roughness_octaves);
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

float3 from_anchor(float3 position, Anchor anchor) {
    return (position - anchor.high.xyz) - anchor.low.xyz;
}

float4 anchored_to_clip(float3 anchored, uint instance) {
    const float4 p = float4(anchored, 1);
    return is_right_eye(instance) ? mul(views.right.clip_from_anchor, p) : mul(views.left.clip_from_anchor, p);
}

float4 to_clip(float3 position, uint instance) {
    return anchored_to_clip(from_anchor(position, views.anchor), instance);
}

// Call it before any branch, inside which neighbouring pixels cannot be relied on.
Fragment fragment_at(float3 position, float3 normal, float4 weights) {
    Fragment fragment;
    fragment.position = position;
    fragment.dx = ddx(position);
    fragment.dy = ddy(position);
    fragment.normal = normal;
    fragment.weights = weights;
    fragment.upper_weights = 0;
    fragment.shade = 0;
    return fragment;
}

// For a position whose X and Z are from the anchor, which keeps its changes from pixel to pixel exact in a wide tile.
Fragment anchored_fragment_at(float3 position, float3 normal, float4 weights) {
    Fragment fragment = fragment_at(position, normal, weights);
    fragment.position.xz = (position.xz + views.anchor.low.xz) + views.anchor.high.xz;
    return fragment;
}

// With multisampling the alpha test becomes a coverage that passes one half over the width of a pixel.
float alpha_coverage(float alpha) {
    const float soft = saturate((alpha - 0.5) / max(fwidth(alpha), 1e-4) + 0.5);
    return views.samples > 1 ? soft : step(0.5, alpha);
}

// Lifts black to the brightness floor, which unlike a clamp keeps the detail in shadows.
float4 finish(float3 colour) {
    return float4(lerp(colour, 1, views.brightness_floor), 1);
}
