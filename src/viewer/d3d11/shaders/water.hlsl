#include "common.hlsli"

cbuffer PerMesh : register(b4) { MeshConstants mesh; };

struct Corner {
    float4 clip_position : SV_Position;
    float3 position : POSITION;  // X and Z are from the anchor.
    float3 normal : NORMAL;
    float below : BELOW;
};

void water_vertex(float3 position : POSITION, float3 normal : NORMAL, float below : BELOW,
                  uint instance : SV_InstanceID, out Corner corner SLICE_OUTPUT) {
    const float3 anchored = from_anchor(position, mesh.anchor);
    corner.clip_position = anchored_to_clip(anchored, instance);
    corner.position = float3(anchored.x, position.y, anchored.z);
    corner.normal = normal;
    corner.below = below;
    CHOOSE_SLICE(instance);
}

float4 level_water_pixel(Corner corner) : SV_Target {
    const Fragment fragment = anchored_fragment_at(corner.position, corner.normal, float4(1, 0, 0, 0));
    clip(is_flooded(fragment.position) ? 1 : -1);
    const Surface surface = surface_at(fragment);
    return finish(is_unlit() ? unlit_colour(surface) : lit_colour(fragment, surface));
}

float4 cut_water_pixel(Corner corner) : SV_Target {
    return finish(cut_water_colour(anchored_fragment_at(corner.position, corner.normal, 0), corner.below));
}
