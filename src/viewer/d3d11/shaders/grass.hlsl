#include "common.hlsli"

cbuffer PerGrass : register(b4) { GrassConstants grass; };

static const float two_pi = 6.2831853;

struct Tuft {
    float4 place : PLACE;  // The root within the bounds of all roots, then the yaw.
    float2 up : UP;
    float4 colour_and_scale : COLOR;
};

struct Corner {
    float4 clip_position : SV_Position;
    float3 position : POSITION;
    float3 normal : NORMAL;
    float3 colour : COLOR;
    float2 uv : TEXCOORD;
};

// Turns about +Y, then tips by the shortest arc from +Y to the tuft's up vector.
float3 orient(float3 v, Tuft tuft) {
    const float yaw = tuft.place.w * (two_pi * 65535 / 65536);
    const float3 turned = float3(cos(yaw) * v.x + sin(yaw) * v.z, v.y, cos(yaw) * v.z - sin(yaw) * v.x);
    const float up_y = sqrt(max(1 - dot(tuft.up, tuft.up), 0));
    const float3 axis = float3(tuft.up.y, 0, -tuft.up.x);
    return turned + cross(axis, turned) + cross(axis, cross(axis, turned)) / (1 + up_y);
}

// From 1 down to 0 as the share of tufts kept at this distance falls below this one's place in the table.
float thinning(float3 root, uint index) {
    const float ratio = views.thinning_distance / max(distance(root, views.viewpoint), 1e-3 * grass.tuft_height);
    const float rank = (index + 0.5) / grass.count;
    return saturate((min(ratio * ratio, 1) / rank - grass.fade_factor) / (1 - grass.fade_factor));
}

void grass_vertex(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD, Tuft tuft,
                  uint instance : SV_InstanceID, out Corner corner SLICE_OUTPUT) {
    const float3 root = lerp(grass.roots_low, grass.roots_high, tuft.place.xyz);
    const float scale =
        lerp(grass.scale_low, grass.scale_high, tuft.colour_and_scale.a) * thinning(root, instance / EYES);
    const float3 bend = sway(root, saturate(position.y / grass.tuft_height), grass.tuft_height);
    corner.position = root + scale * (orient(position, tuft) + bend);
    corner.clip_position = to_clip(corner.position, instance);
    corner.normal = orient(normal, tuft);
    corner.colour = linear_colour(tuft.colour_and_scale.rgb);
    corner.uv = uv;
    CHOOSE_SLICE(instance);
}

float4 grass_pixel(Corner corner) : SV_Target {
    const float4 sampled = cutout.Sample(clamped, corner.uv);
    const float4 texel = grass.has_texture ? sampled : 1;
    const float coverage = alpha_coverage(texel.a);
    const Fragment fragment = fragment_at(corner.position, corner.normal, 0);
    clip(coverage - 0.01);

    const float3 place = turf_texel_place();
    const float3 turf_texel = grass.has_texture ? cutout.SampleLevel(clamped, place.xy, place.z).rgb : 1;
    return float4(finish(grass_colour(fragment, corner.colour, texel.rgb, turf_texel)).rgb, coverage);
}
