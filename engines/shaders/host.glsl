precision highp float;
precision highp int;
precision highp sampler2D;
precision highp sampler2DArray;

#define INOUT(Type) inout Type
#define BRANCH
#define LOOP
#define saturate(value) clamp(value, 0.0, 1.0)

#include "generated/declarations.hlsli"
#include "shading/types.hlsli"

// Their values are under "shading" in terrain.json.
uniform ShadingConstants tuning;
uniform TerrainConstants terrain;
uniform FrameConstants frame;

// A picture's top row is at v = 0. The layers' are arrays, since WebGL promises only 16 samplers.
uniform sampler2D normal_map, occlusion_map, weight_map, upper_map, water_map, drape_picture;
uniform sampler2D sun_picture, floor_picture, cutout;
uniform sampler2DArray layer_colours, layer_normals, layer_roughness;

#define READ_MAP(picture, at) textureGrad(picture, at.uv, at.dx, at.dy)
#define READ_TILE(picture, at) textureGrad(picture, at.uv, at.dx, at.dy)
#define READ_LEVEL(picture, uv, level) textureLod(picture, uv, level)
#define READ_LAYER(pictures, i, at) textureGrad(pictures, vec3(at.uv, float(i)), at.dx, at.dy)

#include "fetches.hlsli"
#include "shading/shading.hlsli"
#include "parts.hlsli"
