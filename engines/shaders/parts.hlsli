// The vertices and pixels of each part of a bundle, in the terrain's own space. Define one of PART_BASE, PART_WATER,
// PART_CUT_WATER, PART_MARKINGS, PART_GRASS, PART_PLANT and PART_BACKDROP, or none for the ground.

/// A vertex, and what is interpolated. Each part has its own attributes in the last three.
struct Corner {
    float3 position;
    float3 normal;
    float2 uv;
    float4 first;   ///< _WEIGHTS, _INK or COLOR_0.
    float4 second;  ///< _UPPER_WEIGHTS or _PAPER.
    float3 third;   ///< _SHADE, _BELOW or _LABEL.
};

float3 rotated(float4 quaternion, float3 v) {
    return v + 2.0F * cross(rgb(quaternion), cross(rgb(quaternion), v) + quaternion.w * v);
}

/// `place` is the root and the scale. `form` is the plant's height, how much it sways, and 1 if it faces the eye.
Corner placed_plant(Corner corner, float4 place, float4 rotation, float3 tint, float3 form) {
    const float3 root = rgb(place);
    const float3 up = rotated(rotation, float3(0.0F, 1.0F, 0.0F));
    const float3 right = form.z > 0.0F ? card_right(root, up) : rotated(rotation, float3(1.0F, 0.0F, 0.0F));
    const float3 front = cross(right, up);
    const float3 own = corner.position;
    const float3 bend = form.y * sway(root, saturate(own.y / form.x), form.x);
    corner.position = root + place.w * (own.x * right + own.y * up + own.z * front + bend);
    corner.normal = corner.normal.x * right + corner.normal.y * up + corner.normal.z * front;
    corner.first *= float4(tint, 1.0F);
    corner.third = float3(corner.position.y - root.y, form.y, 0.0F);
    return corner;
}

/// Where a corner is drawn, which is not always where it is lit.
float3 drawn_position(Corner corner) {
#ifdef PART_MARKINGS
    return marking_position(corner.position, float2(corner.third.x, corner.third.y));
#else
    return corner.position;
#endif
}

#ifndef VERTEX_STAGE

Fragment fragment_of(Corner corner) {
    Fragment fragment;
    fragment.position = corner.position;
    fragment.dx = ddx(corner.position);
    fragment.dy = ddy(corner.position);
    // Which way a screen's rows run depends on the engine, and even on what it is drawing to.
    if (dot(cross(fragment.dy, fragment.dx), towards_eye(corner.position)) < 0.0F) fragment.dy = -fragment.dy;
    fragment.normal = corner.normal;
    fragment.weights = corner.first;
    fragment.upper_weights = corner.second;
    fragment.shade = corner.third.x;
    return fragment;
}

Footprint footprint_of(Corner corner) {
    Footprint at;
    at.uv = corner.uv;
    at.dx = ddx(corner.uv);
    at.dy = ddy(corner.uv);
    return at;
}

/// With multisampling the alpha test becomes a coverage that passes one half over the width of a pixel.
float alpha_coverage(float alpha, bool is_multisampled) {
    const float soft = saturate((alpha - 0.5F) / max(fwidth(alpha), 1e-4F) + 0.5F);
    return is_multisampled ? soft : step(0.5F, alpha);
}

/// Linear and already tone-mapped, with the share of the pixel that is covered.
float4 pixel_colour(Corner corner, bool is_multisampled) {
    Fragment fragment = fragment_of(corner);
#if defined(PART_BASE)
    return float4(base_colour(fragment), 1.0F);
#elif defined(PART_CUT_WATER)
    return float4(cut_water_colour(fragment, corner.third.x), 1.0F);
#elif defined(PART_BACKDROP)
    return float4(backdrop_colour(corner.uv, corner.position, corner.normal), 1.0F);
#elif defined(PART_MARKINGS)
    const float3 normal = corner.third.z > 0.5F ? grey(0.0F) : corner.normal;
    const float4 colour = marking_colour(corner.position, normal, corner.first, corner.second, footprint_of(corner));
    if (colour.w < 0.05F) discard;
    return colour;
#elif defined(PART_GRASS) || defined(PART_PLANT)
    const Footprint at = footprint_of(corner);
#ifdef PART_GRASS
    const float4 texel = READ_MAP(cutout, at);
#else
    const float4 texel = READ_TILE(cutout, at);
#endif
    const float coverage = alpha_coverage(texel.w, is_multisampled);
    if (coverage < 0.01F) discard;
    fragment.shade = 1.0F - saturate(corner.first.w);
#ifdef PART_GRASS
    const float3 place = turf_texel_place();
    const float3 turf_texel = rgb(READ_LEVEL(cutout, float2(place.x, place.y), place.z));
    return float4(grass_colour(fragment, rgb(corner.first), rgb(texel), turf_texel), coverage);
#else
    const float3 albedo = rgb(corner.first) * rgb(texel);
    return float4(plant_colour(fragment, albedo, corner.third.x, corner.third.y > 0.0F), coverage);
#endif
#else
#ifdef PART_WATER
    if (!is_flooded(corner.position)) discard;
    fragment.weights = float4(1.0F, 0.0F, 0.0F, 0.0F);
#endif
    return float4(lit_colour(fragment, surface_at(fragment)), 1.0F);
#endif
}

#endif
