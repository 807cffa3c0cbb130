#include "common.hlsli"

struct Corner {
    float4 clip_position : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float below : BELOW;
};

void water_vertex(float3 position : POSITION, float3 normal : NORMAL, float below : BELOW,
                  uint instance : SV_InstanceID, out Corner corner SLICE_OUTPUT) {
    corner.clip_position = to_clip(position, instance);
    corner.position = position;
    corner.normal = normal;
    corner.below = below;
    CHOOSE_SLICE(instance);
}

float4 level_water_pixel(Corner corner) : SV_Target {
    const Fragment fragment = fragment_at(corner.position, corner.normal, float4(1, 0, 0, 0));
    clip(is_flooded(corner.position) ? 1 : -1);
    const Surface surface = surface_at(fragment);
    return finish(is_unlit() ? unlit_colour(surface) : lit_colour(fragment, surface));
}

float4 cut_water_pixel(Corner corner) : SV_Target {
    return finish(cut_water_colour(fragment_at(corner.position, corner.normal, 0), corner.below));
}
