// A sun, a sky and the ground's bounce.

float2 seen_from_sun(float3 position) {
    const float3 right = normalize(float3(terrain.towards_sun.z, 0.0F, 1e-6F - terrain.towards_sun.x));
    return float2(dot(position, right), dot(position, cross(right, terrain.towards_sun)));
}

/// The share of the sun that clouds let through. The eye always has a gap in them.
float cloud_light(float3 position) {
    const float strength = frame.haze * smoothstep(150.0F, 500.0F, length(towards_eye(position)));
    float shade = 0.0F;
    BRANCH if (strength > 0.0F) {
        const float size = clamp(0.15F * longest_side(), 420.0F, 1500.0F);
        const float2 at = seen_from_sun(in_world(position)) * float2(1.0F, 1.7F) / size + frame.seconds * 0.01F;
        shade = smoothstep(0.1F, 0.6F, noise_pair(at).x + 0.4F * noise_pair(turned(at) * 2.9F).x);
    }
    return 1.0F - tuning.cloud_shadow * strength * shade;
}

/// The plants' shadow is too coarse to show leaves, so near the eye it is broken up into as much light in flecks.
float dappled(float share, float3 position, float pixel) {
    const float strength = 1.0F - smoothstep(0.06F, 0.4F, pixel);
    BRANCH if (terrain.is_life != 0U && share < 0.99F && strength > 0.0F) {
        const float2 at = seen_from_sun(in_world(position));
        const float leaves = 0.3F * noise_pair(at * 1.1F).x + 0.24F * noise_pair(turned(at) * 3.1F).x +
                             0.15F * visible_noise(at, 0.11F, pixel).x;
        const float flecks = smoothstep(0.38F, 0.58F, 0.12F + share * (0.6F + 0.45F * share) + leaves);
        share = lerp(share, flecks, 0.85F * strength * saturate(10.0F - 10.0F * share));
    }
    return share;
}

/// The shares of the sun that the land and that plants let through, then that of the sky which plants do. Last
/// is the height above the ground to which the plants' shadow reaches.
float4 shadows_at(float3 position, float3 normal) {
    float2 uv = xz(position) * terrain.sun_scale + terrain.sun_centre;
    float depth = 0.0F;
    BRANCH if (terrain.shadow_radius > 0.0F) {
        const float3 at = (position - terrain.shadow_centre) / (2.0F * terrain.shadow_radius) + 0.006F * normal;
        uv = seen_from_sun(at) + 0.5F;
        depth = 0.5F - dot(at, terrain.towards_sun);
    }
    float4 shadows = read_sun_shadow(uv);
    shadows.w = (1.0F - shadows.w) * terrain.tallest_plant;
    if (terrain.shadow_radius > 0.0F) shadows.x = 1.0F - smoothstep(0.003F, 0.012F, depth - shadows.x);
    shadows.x *= cloud_light(position);
    return shadows;
}

float sun_at(float3 position, float3 normal) {
    const float4 shadows = shadows_at(position, normal);
    return shadows.x * shadows.y;
}

/// The sun's highlight, by Blinn and Phong. There is none at a roughness of 1.
float3 highlight(float3 position, float3 normal, float roughness) {
    const float3 halfway = normalize(normalize(towards_eye(position)) + terrain.towards_sun);
    const float power = exp2(1.0F + 9.0F * (1.0F - roughness));
    const float lobe = pow(max(dot(normal, halfway), 1e-4F), power) * (power + 8.0F) / 8.0F;
    const float strength = 0.04F * saturate(3.0F - 3.0F * roughness);
    return tuning.sun_light * (strength * lobe * saturate(dot(normal, terrain.towards_sun)));
}

float3 light(float3 normal, float occlusion, float sun) {
    const float direct = max(dot(normal, terrain.towards_sun), 0.0F) * lerp(1.0F, occlusion, tuning.sun_occlusion);
    const float3 ambient = lerp(tuning.ground_light, tuning.sky_light, 0.5F + 0.5F * normal.y);
    return tuning.sun_light * (direct * sun) + ambient * occlusion;
}

/// The sun that comes down through leaves, and from them, in place of what they take.
float3 leaf_light(float4 shadows) {
    return tuning.sun_light * tuning.under_leaves * (shadows.x * (1.0F - shadows.y));
}

/// For a photograph or a print, whose colours are already as they should be seen: level ground in the open keeps them,
/// under any sun, and shadows are gentler, since a photograph has its own.
float3 picture_light(float3 normal, float occlusion, float sun) {
    const float3 level = light(float3(0.0F, 1.0F, 0.0F), 1.0F, 1.0F);
    return lerp(grey(1.0F), light(normal, occlusion, sun) / level, tuning.picture_relief) * tuning.picture_gain;
}

/// Leaves the middle tones alone and rolls the highlights off towards 1.
float3 tone_map(float3 colour) {
    const float3 square = colour * colour;
    return colour / sqrt(sqrt(1.0F + square * square));
}
