// The sky and the haze of life size.

/// For a unit direction. It is paler and warmer towards the sun.
float3 haze_colour(float3 direction) {
    const float sunward = exp2(-4.0F * (1.0F - dot(direction, terrain.towards_sun)));
    return tuning.sky_low * (1.0F + sunward * float3(0.85F, 0.5F, 0.14F));
}

/// The air alone. Blue is scattered first, and the other colours catch up on the long way to the horizon.
float3 clear_sky(float3 direction) {
    const float height = max(direction.y, 0.0F);
    const float3 scattered = 1.0F - exp2(-tuning.sky_scatter / (height + 0.12F));
    return haze_colour(direction) * lerp(scattered, grey(1.0F), exp2(-11.0F * height));
}

float cloud_mass(float2 at) {
    return noise_pair(at).x + 0.55F * noise_pair(turned(at) * 2.3F).x + tuning.cloud_cover;
}

/// Cumulus, as a pile of level sheets that narrow towards the top. The colour comes multiplied by the cover.
float4 clouds(float3 direction) {
    const float2 across = xz(direction) * (1.5F / (direction.y + 0.12F));
    const float2 drift = float2(7.3F, 2.1F) + frame.seconds * 0.004F;
    const float against = exp2(-9.0F * (1.0F - dot(direction, terrain.towards_sun)));
    const float3 white = float3(1.9F, 1.82F, 1.7F) * (1.0F + against);
    // The billows are the same on every sheet, so that no layers show.
    const float2 dome = xz(direction) * (13.0F / (direction.y + 0.45F)) + 5.0F * drift;
    const float2 billow = noise_pair(dome);
    const float2 puffs = noise_pair(turned(dome) * 2.4F + 0.5F * billow);
    const float2 rough = 0.2F * billow + 0.12F * puffs + 0.06F * noise_pair(dome * 5.9F + 0.5F * puffs);
    float4 sum = float4(0.0F, 0.0F, 0.0F, 0.0F);
    LOOP for (int sheet = 0; sheet < 12; ++sheet) {
        const float rise = float(sheet) / 11.0F;
        const float2 at = across * (1.0F + 0.16F * rise) + drift;
        const float mass = cloud_mass(at);
        const float depth = mass + rough.x - 0.2F - 1.2F * (rise - 0.2F) * (rise - 0.2F);
        BRANCH if (depth > 0.0F && sum.w < 0.98F) {
            const float sunny = mass - cloud_mass(at + 0.16F * xz(terrain.towards_sun));
            const float lit = saturate(0.55F + 0.9F * rise + 0.9F * sunny - 0.75F * depth + 0.6F * rough.y);
            const float3 colour = lerp(float3(0.66F, 0.76F, 0.95F), white, lit * lit);
            const float cover = 0.55F * smoothstep(0.0F, 0.4F, depth) * (1.0F - sum.w);
            sum += float4(colour.x, colour.y, colour.z, 1.0F) * cover;
        }
    }
    return sum * smoothstep(0.015F, 0.2F, direction.y);
}

float3 sky_colour(float3 direction) {
    const float off_sun = max(1.0F - dot(direction, terrain.towards_sun), 0.0F);
    const float glare =
        0.1F * exp2(-60.0F * off_sun) + 0.25F * exp2(-900.0F * off_sun) + 4.0F * exp2(-14000.0F * off_sun);
    float3 colour = clear_sky(direction) + tuning.sky_low.y * tuning.sun_light * glare;
    BRANCH if (direction.y > 0.015F) {
        const float4 cloud = clouds(direction);
        colour = colour * (1.0F - cloud.w) + tuning.sky_low.y * rgb(cloud);
    }
    return colour;
}

/// From the light that leaves a point to the pixel's colour, through the air between, which turns the distance blue.
float3 as_seen(float3 colour, float3 position) {
    BRANCH if (frame.haze > 0.0F) {
        const float3 ray = towards_eye(position);
        // The haze lies low, so an eye high above looks through little of it.
        const float within = min((terrain.top - position.y + 0.02F * tuning.haze_distance) / max(ray.y, 1e-6F), 1.0F);
        const float air = length(ray) * max(within, 0.0F) / tuning.haze_distance;
        const float3 clear = exp2(-air * float3(0.68F, 0.95F, 1.45F));
        colour = colour * clear + haze_colour(-normalize(ray)) * (1.0F - clear);
    }
    return tone_map(colour);
}
