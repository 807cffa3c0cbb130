// Seas and lakes. The ground and the water's level triangles are shaded alike, by the water map, so the shore is the
// map's smooth line wherever the two meet, and it does not matter which is in front.

/// `tone` runs from 0 at the shore to 1 in the deepest water.
float3 water_albedo(float tone) {
    const float3 near_shore = lerp(tuning.water_shallow, tuning.water_middle, smoothstep(-0.15F, 0.5F, tone));
    return lerp(near_shore, tuning.water_deep, smoothstep(0.35F, 1.05F, tone));
}

/// In texels of the water map, and negative on land.
float from_shore(float4 texel) {
    return (texel.x * 255.0F - 128.0F) / 16.0F;
}

/// Where the survey has no depth, the water deepens away from the shore.
float3 mapped_water_albedo(float4 texel) {
    const float offshore = saturate(from_shore(texel) / 7.5F);
    const float guess = terrain.deepest > 0.0F ? tuning.least_water_tone : tuning.unknown_water_tone;
    return water_albedo(max(texel.y, guess * offshore * (2.0F - offshore)));
}

void add_water(INOUT(Surface) surface, Fragment fragment) {
    const float4 texel = read_water_map(map_footprint(fragment));
    // The distance is stored out to eight texels. A wider pixel reads a mip, whose mean is the share covered.
    const float pixel = clamp(pixel_on_map(fragment) / terrain.water_texel, 0.01F, 14.0F);
    surface.water = saturate(from_shore(texel) / pixel + 0.5F);
    surface.water_albedo = mapped_water_albedo(texel);
}

float2 ripples(float2 at, float pixel, float cells) {
    return visible_noise(at, 1.0F / cells, pixel);
}

float3 water_normal(Fragment fragment) {
    const float2 at = xz(in_world(fragment.position)) / tuning.ripple_span;
    const float pixel = pixel_on_map(fragment) / tuning.ripple_span;
    const float drift = frame.seconds * tuning.ripple_speed;
    // Trains of long crests, which cross at an angle so that no lattice shows.
    const float2 first = float2(0.42F * at.x + 0.15F * at.y, 0.94F * at.y - 0.34F * at.x);
    const float2 second = float2(0.39F * at.x - 0.22F * at.y, 0.87F * at.y + 0.5F * at.x);
    const float2 slope = 0.6F * ripples(first + float2(0.0F, drift), pixel, tuning.ripple_cells) +
                         ripples(second + float2(0.0F, 0.6F * drift), pixel, 2.3F * tuning.ripple_cells) +
                         ripples(first - float2(0.0F, 0.3F * drift), pixel, 5.9F * tuning.ripple_cells);
    return normalize(float3(slope.x * tuning.ripple_slope, 1.0F, slope.y * tuning.ripple_slope));
}

/// The light from within the water, under the sky's reflection and the sun's glint.
float3 water_light(Fragment fragment, Surface surface, float sun) {
    const float3 normal = water_normal(fragment);
    const float3 view = normalize(towards_eye(fragment.position));
    const float3 mirrored = reflect(-view, normal);
    const float3 bed = normalize(lerp(normal, surface.map_normal, terrain.deepest > 0.0F ? tuning.bed_relief : 0.0F));
    const float3 body = surface.water_albedo * light(bed, 1.0F, lerp(1.0F, sun, 0.6F));

    // Schlick's term, with a lower power than water has: a model is seen from higher up than a sea is.
    const float grazing = 1.0F - saturate(dot(normal, view));
    const float fresnel = 0.02F + 0.7F * grazing * grazing * grazing * grazing;
    float3 sky = lerp(tuning.horizon, tuning.zenith, sqrt(saturate(mirrored.y)));
    // Waves too small to see lean towards the eye, and mirror the sky from higher up.
    BRANCH if (frame.haze > 0.0F) sky = clear_sky(normalize(float3(mirrored.x, abs(mirrored.y) + 0.1F, mirrored.z)));
    const float off_sun = 1.0F - dot(mirrored, terrain.towards_sun);
    const float glint = tuning.glint * exp2(-260.0F * off_sun) + tuning.sheen * exp2(-9.0F * off_sun);
    return lerp(body, sky, fresnel) + tuning.sun_light * (glint * sun);
}

/// Where the model's edge cuts through the water, at a depth below its surface.
float3 cut_water_albedo(float below) {
    return water_albedo(0.3F + 0.7F * sqrt(saturate(below / max(terrain.deepest, 1e-12F))));
}

/// Whether a level triangle of the water is drawn here. They run on under the land, and over any that lies lower.
bool is_flooded(float3 position) {
    Footprint at;
    at.uv = map_uv(position);
    at.dx = float2(0.0F, 0.0F);
    at.dy = at.dx;
    return read_water_map(at).x > tuning.flood_edge;
}
