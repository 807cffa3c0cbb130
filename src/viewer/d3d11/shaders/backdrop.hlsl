#include "common.hlsli"

struct Corner {
    float4 clip_position : SV_Position;
    float2 screen : SCREEN;
    float4 near_point : NEAR;  // Two homogeneous points of the pixel's ray, from the anchor.
    float4 far_point : FAR;
};

float4 from_clip(float4 p, uint instance) {
    return is_right_eye(instance) ? mul(views.right.anchor_from_clip, p) : mul(views.left.anchor_from_clip, p);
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
    return float4(backdrop_colour(corner.screen, eye + views.anchor.high.xyz, ray), 1);
}
