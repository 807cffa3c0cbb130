#include "surface.hlsli"

// The order of ViewMode.
static const uint hillshade_mode = 1;
static const uint wireframe_mode = 2;
static const uint normals_mode = 3;

struct Corner {
    float4 clip_position : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float4 weights : WEIGHTS;
};

float3 decode_normal(float2 encoded) {
    const float y = 1 - abs(encoded.x) - abs(encoded.y);
    const float2 folded = (1 - abs(encoded.yx)) * (encoded < 0 ? -1.0 : 1.0);
    const float2 xz = y < 0 ? folded : encoded;
    return normalize(float3(xz.x, y, xz.y));
}

void terrain_vertex(int3 lattice_point : POSITION, float2 normal : NORMAL, float4 weights : WEIGHTS,
                    uint instance : SV_InstanceID, out Corner corner SLICE_OUTPUT) {
    corner.position = terrain.origin + terrain.lattice_step * (float3)lattice_point;
    corner.clip_position = to_clip(corner.position, instance);
    corner.normal = decode_normal(normal);
    corner.weights = weights;
    CHOOSE_SLICE(instance);
}

float4 terrain_pixel(Corner corner) : SV_Target {
    const Fragment fragment = fragment_at(corner.position, corner.normal);
    const Mapped mapped = read_maps(fragment, corner.weights);
    const Blend blend = blend_layers(fragment, mapped.weights * terrain.layer_mask);
    const float3 normal = normalize(mapped.normal + blend.bump / blend.total);
    const float3 lit = light(normal, mapped.occlusion, sun_at(corner.position));
    // The glow dims away from the light too, or the land under the rain would have no shape.
    const float glow = tuning.rain_light.x + tuning.rain_light.y * lit.g;
    return finish(tone_map((blend.albedo * lit + blend.glow * glow) / blend.total));
}

// For the modes that show numbers: the picture's bytes are 255 times the value.
float3 as_data(float3 value) {
    return srgb_to_linear(saturate(value));
}

// The modes other than the shaded one, kept out of the shader that a headset runs.
float4 inspection_pixel(Corner corner) : SV_Target {
    const Mapped mapped = read_maps(fragment_at(corner.position, corner.normal), corner.weights);
    const float sunward = dot(mapped.normal, terrain.towards_sun);
    const float4 w = mapped.weights;
    float3 colour = w.x * float3(0.8, 0.25, 0.02) + w.y * float3(0.02, 0.4, 0.15) + w.z * float3(0.03, 0.15, 0.7) +
                    w.w * 0.85;
    colour *= 0.6 + 0.4 * sunward;
    if (frame.mode == hillshade_mode) colour = as_data(sunward);
    if (frame.mode == normals_mode) colour = as_data(0.5 + 0.5 * mapped.normal);
    if (frame.mode == wireframe_mode) colour = tone_map(tuning.clay * light(normalize(corner.normal), 1, 1));
    return finish(colour);
}

float4 base_pixel(Corner corner) : SV_Target {
    const float side = max(terrain.width, terrain.depth);
    const float rise = max(corner.position.y - terrain.floor_height, 0) / (tuning.floor_shadow_width * side);
    const float open = 1 - tuning.foot_shade * exp2(-rise);
    return finish(tone_map(terrain.base_colour * light(normalize(corner.normal), open, open)));
}

float4 wire_pixel(Corner corner) : SV_Target {
    return finish(tuning.wire);
}
