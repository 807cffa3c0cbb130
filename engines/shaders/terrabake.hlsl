// terrabake's shading as HLSL, from the source that its preview and its viewer run, with this terrain's constants.
//
// An entry point sets `frame.eye`, `frame.seconds` and the labels' axes, fills a Corner, and calls `drawn_position` or
// `pixel_colour`. Define PICTURES_BOTTOM_UP where a picture's bottom row is at v = 0, as it is in Unity.
#define INOUT(Type) inout Type
#define BRANCH [branch]
#define LOOP [loop]

#include "generated/declarations.hlsli"
#include "shading/types.hlsli"
#include "generated/constants.hlsl"

// Unity makes samplers from these names.
SamplerState sampler_trilinear_clamp_aniso4;
SamplerState sampler_trilinear_repeat_aniso4;

Texture2D normal_map, occlusion_map, weight_map, upper_map, water_map, drape_picture;
Texture2D sun_picture, floor_picture, cutout;

#ifdef PICTURES_BOTTOM_UP
#define PICTURE_STEP(offset) ((offset) * float2(1.0F, -1.0F))
#define PICTURE_UV(uv) (PICTURE_STEP(uv) + float2(0.0F, 1.0F))
#else
#define PICTURE_STEP(offset) (offset)
#define PICTURE_UV(uv) (uv)
#endif

#define READ_WITH(state, picture, at) \
    picture.SampleGrad(state, PICTURE_UV(at.uv), PICTURE_STEP(at.dx), PICTURE_STEP(at.dy))
#define READ_MAP(picture, at) READ_WITH(sampler_trilinear_clamp_aniso4, picture, at)
#define READ_TILE(picture, at) READ_WITH(sampler_trilinear_repeat_aniso4, picture, at)
#define READ_LEVEL(picture, uv, level) picture.SampleLevel(sampler_trilinear_clamp_aniso4, PICTURE_UV(uv), level)
#define READ_LAYER(pictures, i, at) pictures(i, at)

#include "generated/layers.hlsl"
#include "fetches.hlsli"
#include "shading/shading.hlsli"
#include "parts.hlsli"
