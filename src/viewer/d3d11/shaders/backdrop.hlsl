#include "common.hlsli"

struct Corner {
    float4 clip_position : SV_Position;
    float2 screen : SCREEN;
    float4 near_point : NEAR;  // Two homogeneous points of the pixel's ray, in terrain space.
    float4 far_point : FAR;
};

float4 from_clip(float4 p, uint instance) {
    return is_right_eye(instance) ? mul(frame.right.terrain_from_clip, p) : mul(frame.left.terrain_from_clip, p);
}

// One triangle over the whole picture, at the far plane.
void backdrop_vertex(uint vertex : SV_VertexID, uint instance : SV_InstanceID, out Corner corner SLICE_OUTPUT) {
    corner.screen = float2(vertex == 2 ? 3 : -1, vertex == 1 ? 3 : -1);
    corner.clip_position = float4(corner.screen, 1, 1);
    corner.near_point = from_clip(float4(corner.screen, 0, 1), instance);
    corner.far_point = from_clip(float4(corner.screen, 0.99, 1), instance);
    CHOOSE_SLICE(instance);
}

float4 backdrop_pixel(Corner corner) : SV_Target {
    const float3 eye = corner.near_point.xyz / corner.near_point.w;
    const float3 ray = corner.far_point.xyz / corner.far_point.w - eye;
    float3 colour = lerp(tuning.backdrop_centre, tuning.backdrop_edge, smoothstep(0, 1.6, length(corner.screen)));
    if (ray.y < 0 && eye.y > terrain.floor_height) {
        // A soft shadow around the terrain's foot, pushed away from the sun.
        const float2 half_size = float2(terrain.width, terrain.depth) / 2;
        const float width = 2 * tuning.floor_shadow_width * max(half_size.x, half_size.y);
        const float3 on_floor =
            eye + ray * ((terrain.floor_height - eye.y) / ray.y) + terrain.towards_sun * (0.3 * width);
        const float outside = length(max(abs(on_floor.xz) - half_size + 0.3 * width, 0));
        colour *= 1 - tuning.floor_shadow * exp2(-3 * outside * outside / (width * width));
    }
    return float4(colour, 1);
}
