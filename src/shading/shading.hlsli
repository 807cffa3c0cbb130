// All of the shading: see language.h. The host supplies the fetches, which return float4 in linear light:
//
//     read_normal_map, read_occlusion_map, read_weight_map   (Footprint), clamped
//     read_water_map, read_drape, read_shapes                (Footprint), clamped
//     read_layer_colour, read_layer_normal                   (int, Footprint), wrapped
//     read_sun_shadow, read_floor_shadow                     (float2), clamped
#include "shading/basics.hlsli"
#include "shading/light.hlsli"
#include "shading/layers.hlsli"
#include "shading/water.hlsli"
#include "shading/contours.hlsli"
#include "shading/surface.hlsli"
#include "shading/pixels.hlsli"
