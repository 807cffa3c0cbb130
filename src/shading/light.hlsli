// A sun, a sky and the ground's bounce.

float sun_at(float3 position) {
    return read_sun_shadow(map_offset(position) + 0.5F).x;
}

float3 light(float3 normal, float occlusion, float sun) {
    const float direct = max(dot(normal, terrain.towards_sun), 0.0F) * lerp(1.0F, occlusion, tuning.sun_occlusion);
    const float3 ambient = lerp(tuning.ground_light, tuning.sky_light, 0.5F + 0.5F * normal.y);
    return tuning.sun_light * (direct * sun) + ambient * occlusion;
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
