// The sky and the haze of life size.

/// For a unit direction. It is paler and warmer towards the sun.
float3 haze_colour(float3 direction) {
    const float sunward = exp2(-5.0F * (1.0F - dot(direction, terrain.towards_sun)));
    return tuning.sky_low * (1.0F + sunward * float3(0.75F, 0.45F, 0.12F));
}

float3 sky_colour(float3 direction) {
    const float height = max(direction.y, 0.0F);
    float3 colour = lerp(tuning.sky_high, haze_colour(direction), exp2(-5.5F * height));
    const float off_sun = max(1.0F - dot(direction, terrain.towards_sun), 0.0F);
    colour += tuning.sky_low.y * tuning.sun_light * (0.16F * exp2(-45.0F * off_sun) + 3.0F * exp2(-7000.0F * off_sun));

    // A level sheet of cloud, grey where it is thick.
    const float2 at = xz(direction) * (1.7F / (height + 0.13F)) + frame.seconds * 0.004F;
    const float2 bent = at + 0.3F * noise_pair(at * 1.9F);
    const float2 coarse = noise_pair(bent);
    const float2 fine = 0.45F * noise_pair(bent * 2.7F) + 0.22F * noise_pair(at * 7.1F) + 0.1F * noise_pair(at * 17.0F);
    const float density = coarse.x + fine.x;
    const float thick = smoothstep(0.5F, 1.3F, density + 0.4F * fine.y);
    const float3 cloud = tuning.sky_low.y * lerp(float3(1.75F, 1.7F, 1.62F), float3(0.95F, 1.0F, 1.12F), thick);
    return lerp(colour, cloud, 0.9F * smoothstep(0.2F, 0.75F, density) * smoothstep(0.02F, 0.2F, height));
}

/// From the light that leaves a point to the pixel's colour, through the air between.
float3 as_seen(float3 colour, float3 position) {
    BRANCH if (frame.haze > 0.0F) {
        const float3 ray = towards_eye(position);
        // The haze lies low, so an eye high above looks through little of it.
        const float within = min((terrain.top - position.y + 0.02F * tuning.haze_distance) / max(ray.y, 1e-6F), 1.0F);
        const float clear = exp2(-length(ray) * max(within, 0.0F) / tuning.haze_distance);
        colour = lerp(haze_colour(-normalize(ray)), colour, clear);
    }
    return tone_map(colour);
}
