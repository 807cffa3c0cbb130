#include "common.hlsli"

cbuffer PerPart : register(b4) { PartConstants part; };

struct Plant {
    float4 root_and_scale : PLACE;
    float4 rotation : ROTATION;
    float4 colour : TINT;
    float2 girth_and_fade : FORM;
};

struct Corner {
    float4 clip_position : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float4 colour : COLOR;
    float2 uv : TEXCOORD;
    float2 rise_and_fade : FORM;
};

float3 rotate(float4 quaternion, float3 v) {
    return v + 2 * cross(quaternion.xyz, cross(quaternion.xyz, v) + quaternion.w * v);
}

void plant_vertex(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD, float4 colour : COLOR,
                  Plant plant, uint instance : SV_InstanceID, out Corner corner SLICE_OUTPUT) {
    const float3 root = plant.root_and_scale.xyz;
    const float3 up = rotate(plant.rotation, float3(0, 1, 0));
    const float3 right = part.faces_eye ? card_right(root, up) : rotate(plant.rotation, float3(1, 0, 0));
    const float3 front = cross(right, up);
    const float3 bend = part.pliancy * sway(root, saturate(position.y / part.height), part.height);
    const float3 turned = position.y * up + plant.girth_and_fade.x * (position.x * right + position.z * front);
    corner.position = root + plant.root_and_scale.w * (turned + bend);
    corner.clip_position = to_clip(corner.position, instance);
    corner.normal = normal.x * right + normal.y * up + normal.z * front;
    corner.colour = float4(linear_colour(colour.rgb) * linear_colour(plant.colour.rgb), colour.a);
    corner.uv = uv;
    corner.rise_and_fade = float2(corner.position.y - root.y, plant.girth_and_fade.y);
    CHOOSE_SLICE(instance);
}

// As PlantPose::shows_at, with a dither by Roberts's R2 sequence.
bool shows_at(float2 pixel, float fade) {
    const float dither = 0.99 * frac(dot(pixel, float2(0.7548777, 0.5698403)));
    return fade < 0 ? dither >= 1 + fade : dither < fade;
}

float4 plant_pixel(Corner corner) : SV_Target {
    const float4 texel = cutout.Sample(wrapped, corner.uv);
    const float coverage = alpha_coverage(texel.a);
    Fragment fragment = fragment_at(corner.position, corner.normal, 0);
    fragment.shade = 1 - saturate(corner.colour.a);
    clip(shows_at(corner.clip_position.xy, corner.rise_and_fade.y) ? coverage - 0.01 : -1);
    const float3 albedo = corner.colour.rgb * texel.rgb;
    return float4(finish(plant_colour(fragment, albedo, corner.rise_and_fade.x, part.pliancy > 0)).rgb, coverage);
}

float4 meadow_pixel(Corner corner) : SV_Target {
    const float4 texel = cutout.Sample(clamped, corner.uv);
    const float coverage = alpha_coverage(texel.a);
    const Fragment fragment = fragment_at(corner.position, corner.normal, 0);
    clip(coverage - 0.01);
    const float3 place = turf_texel_place();
    const float3 turf_texel = cutout.SampleLevel(clamped, place.xy, place.z).rgb;
    return float4(finish(grass_colour(fragment, corner.colour.rgb, texel.rgb, turf_texel)).rgb, coverage);
}
