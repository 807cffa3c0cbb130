// All of the shading: see language.h. The host supplies the fetches, which return float4 in linear light:
//
//     read_normal_map, read_occlusion_map, read_weight_map    (Footprint), clamped
//     read_upper_map, read_water_map, read_drape, read_shapes (Footprint), clamped
//     read_layer_colour, read_layer_normal                    (int, Footprint), wrapped
//     read_layer_roughness                                    (int, Footprint), wrapped
//     read_sun_shadow, read_floor_shadow                      (float2), clamped
//
// With PLAIN_LAYERS defined it leaves out upper layers, roughness and the ground of life size, for a smaller shader.
#include "shading/basics.hlsli"
#include "shading/light.hlsli"
#include "shading/sky.hlsli"
#include "shading/layers.hlsli"
#include "shading/water.hlsli"
#include "shading/contours.hlsli"
#include "shading/surface.hlsli"
#include "shading/pixels.hlsli"
