#include "common.hlsli"

cbuffer PerMesh : register(b4) { MeshConstants mesh; };

struct Corner {
    float4 clip_position : SV_Position;
    float3 position : POSITION;  // X and Z are from the anchor.
    float3 normal : NORMAL;
    float4 weights : WEIGHTS;
    float4 upper_weights : UPPER;
    float shade : SHADE;
};

float3 decode_normal(float2 encoded) {
    const float y = 1 - abs(encoded.x) - abs(encoded.y);
    const float2 folded = (1 - abs(encoded.yx)) * (encoded < 0 ? -1.0 : 1.0);
    const float2 xz = y < 0 ? folded : encoded;
    return normalize(float3(xz.x, y, xz.y));
}

void terrain_vertex(int3 lattice_point : POSITION, float2 normal : NORMAL, float4 weights : WEIGHTS,
                    float4 upper_weights : UPPER, float4 shade : SHADE, float rise : RISE,
                    float2 coarse_normal : COARSE, float3 unfolding : UNFOLDING,
                    uint instance : SV_InstanceID, out Corner corner SLICE_OUTPUT) {
    float3 position = mesh.origin + mesh.step * (float3)(lattice_point + mesh.shift.xyz);
    position.y += mesh.unfaded * rise;
    corner.position = position + mesh.skirt_depth * unfolding;
    if (dot(unfolding, unfolding) > 0) position.y = max(position.y - mesh.skirt_depth, mesh.lowest);
    position.y = from_anchor(position, mesh.anchor).y;
    corner.clip_position = anchored_to_clip(position, instance);
    corner.normal = lerp(decode_normal(normal), decode_normal(coarse_normal), mesh.unfaded);
    corner.weights = weights;
    corner.upper_weights = upper_weights;
    corner.shade = shade.x;
    CHOOSE_SLICE(instance);
}

Fragment fragment_of(Corner corner) {
    Fragment fragment = anchored_fragment_at(corner.position, corner.normal, corner.weights);
    fragment.upper_weights = corner.upper_weights;
    fragment.shade = corner.shade;
    return fragment;
}

float4 terrain_pixel(Corner corner) : SV_Target {
    const Fragment fragment = fragment_of(corner);
    return finish(lit_colour(fragment, surface_at(fragment)));
}

// The other modes are kept out of the shader that a headset runs.
float4 unlit_pixel(Corner corner) : SV_Target {
    return finish(unlit_colour(surface_at(fragment_of(corner))));
}

float4 inspection_pixel(Corner corner) : SV_Target {
    return finish(inspection_colour(fragment_of(corner)));
}

float4 base_pixel(Corner corner) : SV_Target {
    return finish(base_colour(fragment_of(corner)));
}

float4 wire_pixel(Corner corner) : SV_Target {
    return finish(tuning.wire);
}
