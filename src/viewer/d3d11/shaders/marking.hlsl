#include "common.hlsli"

struct Corner {
    float4 clip_position : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD;
    float4 ink : INK;
    float4 paper : PAPER;
};

void marking_vertex(float3 position : POSITION, float3 normal : NORMAL, float2 offset : OFFSET, float2 uv : TEXCOORD,
                    float4 ink : INK, float4 paper : PAPER, uint instance : SV_InstanceID,
                    out Corner corner SLICE_OUTPUT) {
    corner.clip_position = to_clip(marking_position(position, offset), instance);
    corner.position = position;
    corner.normal = normal;
    corner.uv = uv;
    corner.ink = float4(linear_colour(ink.rgb), ink.a);
    corner.paper = float4(linear_colour(paper.rgb), paper.a);
    CHOOSE_SLICE(instance);
}

float4 marking_pixel(Corner corner) : SV_Target {
    Footprint at;
    at.uv = corner.uv;
    at.dx = ddx(corner.uv);
    at.dy = ddy(corner.uv);
    const float4 colour = marking_colour(corner.position, corner.normal, corner.ink, corner.paper, at);
    clip(colour.a - 0.05);
    return float4(finish(colour.rgb).rgb, colour.a);
}
