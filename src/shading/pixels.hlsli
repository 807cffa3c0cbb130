// The colour of a pixel of each thing that is drawn, from 0 to 1.

/// At life size no land is of one colour for long. It is lighter and darker in patches, and what is green is also
/// lusher and drier. The ground, the grass and the trees share the patches.
float3 mottled(float3 albedo, float3 position, float pixel) {
    BRANCH if (terrain.is_life != 0U) {
        const float2 at = xz(in_world(position)) + position.y * float2(0.7F, -0.5F);
        const float2 broad = visible_noise(at, 150.0F, pixel);
        const float2 middle = visible_noise(turned(at) + 25.0F * broad, 33.0F, pixel);
        const float2 fine = visible_noise(at + 7.0F * middle, 6.5F, pixel);
        const float2 patches = tuning.mottle * (0.55F * broad + 0.5F * middle + 0.42F * fine);
        const float green = saturate(7.0F * (albedo.y - max(albedo.x, albedo.z)) / max(albedo.y, 1e-4F));
        albedo *= 1.0F + 0.2F * patches.x * saturate(1.0F - albedo.y) + green * patches.y * float3(0.42F, 0.17F, 0.1F);
    }
    return albedo;
}

float3 lit_colour(Fragment fragment, Surface surface) {
    const float4 shadows = shadows_at(fragment.position, surface.facing);
    float sun = shadows.x * shadows.y;
#ifndef PLAIN_LAYERS
    const float pixel = pixel_size(fragment);
    sun = shadows.x * dappled(shadows.y, fragment.position, pixel);
    surface.albedo = lerp(mottled(surface.albedo, fragment.position, pixel), surface.albedo, surface.draped);
#endif
    surface.occlusion = lerp(tuning.bounce, 1.0F, surface.occlusion) * shadows.z;
    float3 lit = light(surface.normal, surface.occlusion, sun) + leaf_light(shadows);
    BRANCH if (surface.draped > 0.0F) {
        lit = lerp(lit, picture_light(surface.normal, surface.occlusion, sun), surface.draped);
    }
    // The glow dims away from the light too, or the land under the rain would have no shape.
    float3 colour = surface.albedo * lit + surface.glow * (tuning.rain_light.x + tuning.rain_light.y * lit.y);
    BRANCH if (surface.roughness < 1.0F) {
        colour += sun * highlight(fragment.position, surface.normal, surface.roughness);
    }
    BRANCH if (surface.water > 0.0F) colour = lerp(colour, water_light(fragment, surface, sun), surface.water);
    return as_seen(colour, fragment.position);
}

/// The modes that show the ground's shape or its weights, by their numbers in ViewMode. Hillshade and normals are
/// data: the picture's bytes are 255 times the value.
float3 inspection_colour(Fragment fragment) {
    const Surface surface = mapped_surface(fragment);
    const float sunward = dot(surface.map_normal, terrain.towards_sun);
    if (frame.mode == 1U) return grey(decode_srgb(saturate(sunward)));
    if (frame.mode == 2U) return tone_map(tuning.clay * light(normalize(fragment.normal), 1.0F, 1.0F));
    if (frame.mode == 3U) return linear_colour(saturate(0.5F + 0.5F * surface.map_normal));
    // Orange, green, blue and white.
    const float4 w = surface.weights;
    const float3 colour = w.x * float3(0.8F, 0.25F, 0.02F) + w.y * float3(0.02F, 0.4F, 0.15F) +
                          w.z * float3(0.03F, 0.15F, 0.7F) + w.w * grey(0.85F);
    // Then red, yellow, purple and cyan.
    const float4 u = surface.upper_weights;
    const float3 upper = u.x * float3(0.7F, 0.02F, 0.02F) + u.y * float3(0.8F, 0.7F, 0.03F) +
                         u.z * float3(0.35F, 0.04F, 0.5F) + u.w * float3(0.05F, 0.65F, 0.7F);
    return (colour * (1.0F - u.x - u.y - u.z - u.w) + upper) * (0.6F + 0.4F * sunward);
}

bool is_unlit() {
    return frame.mode == 5U;
}

float3 base_colour(Fragment fragment) {
    const float width = tuning.floor_shadow_width * longest_side();
    const float open = 1.0F - tuning.foot_shade * exp2(-max(fragment.position.y - terrain.floor_height, 0.0F) / width);
    return is_unlit() ? terrain.base_colour
                      : as_seen(terrain.base_colour * light(normalize(fragment.normal), open, open), fragment.position);
}

/// Water glows with the light that enters from above, whichever way its cut face looks.
float3 cut_water_colour(Fragment fragment, float below) {
    const float3 normal = normalize(normalize(fragment.normal) + float3(0.0F, 1.2F, 0.0F));
    return as_seen(cut_water_albedo(below) * light(normal, 1.0F, 1.0F), fragment.position);
}

/// Small tufts in their full colours would be speckle, so they melt into the turf. `nearness` runs from 0 to 1.
float3 tuft_albedo(float3 turf, float3 own, float nearness) {
    return lerp(turf, own, lerp(tuning.tuft_colour.x, tuning.tuft_colour.y, nearness));
}

/// Leaves pass the sun on, most of all towards an eye that looks into it.
float3 through_leaf(float3 position) {
    const float against = saturate(-dot(normalize(towards_eye(position)), terrain.towards_sun));
    return tuning.sun_light * float3(1.0F, 0.95F, 0.35F) * (0.07F + 0.33F * against * against);
}

/// The uv and the mip level at which a tuft's texture is as bright as the turf: its mean, or in a meadow, where little
/// else shows, its tips.
float3 turf_texel_place() {
    return float3(0.5F, 0.0F, terrain.is_life != 0U ? 5.0F : 16.0F);
}

/// `tint` is the instance's colour, and `turf_texel` is read at that place. Both sides of a blade share its normal.
float3 grass_colour(Fragment fragment, float3 tint, float3 texel, float3 turf_texel) {
    const float pixel = pixel_size(fragment);
    const float nearness = smoothstep(tuning.tuft_pixels.x, tuning.tuft_pixels.y, tuning.tuft_height / pixel);
    // The texel's brightness keeps blades apart in the turf's colour too.
    const float shade = (texel.x + texel.y + texel.z) / max(turf_texel.x + turf_texel.y + turf_texel.z, 1e-3F);
    const float3 albedo = mottled(tuft_albedo(tuning.turf * shade, tint * texel, nearness), fragment.position, pixel);
    const float3 normal = normalize(fragment.normal);
    const float4 shadows = shadows_at(fragment.position, normal);
    const float sun = shadows.x * dappled(shadows.y, fragment.position, pixel);
    float3 lit = light(normal, shadows.z, sun) + leaf_light(shadows);
    // In a meadow only the pale tips show, and the sun shines through them.
    BRANCH if (terrain.is_life != 0U) {
        lit = 0.86F * lit + nearness * saturate(shade - 0.6F) * sun * through_leaf(fragment.position);
    }
    return as_seen(albedo * lit, fragment.position);
}

/// A tree, a bush or a boulder, `rise` above its root. The fragment's shade stands for its own shadow too.
float3 plant_colour(Fragment fragment, float3 albedo, float rise, bool is_foliage) {
    const float sky = 1.0F - fragment.shade;
    const float pixel = pixel_size(fragment);
    const float3 normal = normalize(fragment.normal);
    // Taken from a little towards the sun, clear of the plant's own shadow.
    const float3 sunward = float3(terrain.towards_sun.x, 0.0F, terrain.towards_sun.z);
    const float step_aside = terrain.shadow_radius > 0.0F ? 0.0F : 0.14F * terrain.tallest_plant;
    float4 shadows = shadows_at(fragment.position + step_aside * sunward, normal);
    const float above = rise + step_aside * terrain.towards_sun.y - shadows.w;
    const float tallest = max(terrain.tallest_plant, 1e-12F);
    shadows.y = lerp(shadows.y, 1.0F, smoothstep(-0.2F, 0.04F, above / tallest) * saturate(8.0F * rise / tallest));
    const float sun = shadows.x * lerp(0.2F, 1.0F, sky) * dappled(shadows.y, fragment.position, pixel);
    const float open = lerp(0.5F * tuning.bounce, 1.0F, sky) * lerp(shadows.z, 1.0F, shadows.y);
    float3 lit = light(normal, open, sun) + leaf_light(shadows) * sky;
    BRANCH if (is_foliage) {
        albedo = mottled(albedo, fragment.position, pixel);
        lit += sun * through_leaf(fragment.position);
    }
    return as_seen(albedo * lit, fragment.position);
}

/// How far the wind moves a point that is the share `rise` of the way up a plant. Gusts roll across the field and bend
/// the tips most. At time zero all stands as baked.
float3 sway(float3 root, float rise, float height) {
    const float phase = dot(xz(in_world(root)), float2(0.35F, 0.2F)) / height;
    const float gust = sin(1.9F * frame.seconds - phase) + 0.4F * sin(4.3F * frame.seconds - 2.7F * phase);
    return float3(0.87F, 0.0F, 0.5F) * (0.07F * gust * saturate(frame.seconds) * rise * rise * height);
}

/// The direction of +X for a card that stands along `up` and turns its +Z to the eye.
float3 card_right(float3 root, float3 up) {
    return normalize(cross(up, normalize(towards_eye(root))) + 1e-4F * frame.label_right);
}

/// Where a marking's vertex is drawn. It is moved along its ray, to win against the ground that it lies on.
float3 marking_position(float3 position, float2 offset) {
    const float3 turned = position + offset.x * frame.label_right + offset.y * frame.label_up;
    return turned + tuning.marking_lift * towards_eye(turned);
}

/// The share of a pixel that is ink, from four points of the distance field. One point and its gradient would lose
/// strokes that are thinner than a pixel.
float inked_share(Footprint at) {
    const float2 centre = at.uv;
    const float2 one = 0.375F * at.dx + 0.125F * at.dy;
    const float2 other = 0.375F * at.dy - 0.125F * at.dx;
    at.dx *= 0.35F;
    at.dy *= 0.35F;
    float4 field;
    at.uv = centre + one;
    field.x = read_shapes(at).x;
    at.uv = centre - one;
    field.y = read_shapes(at).x;
    at.uv = centre + other;
    field.z = read_shapes(at).x;
    at.uv = centre - other;
    field.w = read_shapes(at).x;
    const float soft = max(0.8F * length(float2(field.x - field.y, field.z - field.w)), 1e-4F);
    return dot(saturate((field - 0.5F) / soft + 0.5F), float4(0.25F, 0.25F, 0.25F, 0.25F));
}

/// With the share of the pixel that is covered.
float4 marking_colour(float3 position, float3 normal, float4 ink, float4 paper, Footprint at) {
    const float inked = inked_share(at);
    const float cover = lerp(paper.w, ink.w, inked);
    // Mixed as the eye sees them: in linear light, small dark letters would look thin and light ones fat.
    float3 colour = lerp(sqrt(rgb(paper)), sqrt(rgb(ink)), inked * ink.w / max(cover, 1e-4F));
    colour *= colour;
    BRANCH if (dot(normal, normal) > 0.0F && !is_unlit()) {
        const float3 lit = picture_light(normalize(normal), 1.0F, sun_at(position, normal));
        colour = tone_map(colour * lerp(lit, grey(1.0F), tuning.marking_glow));
    }
    return float4(colour, cover);
}

/// At life size the land ends over a misty plain, or over the sea, which runs on to the horizon.
float3 plain_colour(float3 position, float shadow) {
    const float3 ray = towards_eye(position);
    const float3 albedo = mottled(tuning.beyond, position * 0.2F, 0.0004F * dot(ray, ray) / max(ray.y, 1.0F));
    // The clouds' shadows fade out before the horizon crowds them.
    const float sun = (1.0F - shadow) * lerp(1.0F, cloud_light(position), saturate(4.0F * normalize(ray).y));
    const float3 mist = clear_sky(normalize(float3(-ray.x, 0.2F * length(ray), -ray.z)));
    return as_seen(lerp(albedo * light(float3(0.0F, 1.0F, 0.0F), 1.0F, sun), mist, 0.15F), position);
}

/// `screen` runs from -1 to 1, with Y up. The pixel's ray leaves `eye` along `ray`.
float3 backdrop_colour(float2 screen, float3 eye, float3 ray) {
    float3 colour = lerp(tuning.backdrop_centre, tuning.backdrop_edge, smoothstep(0.0F, 1.6F, length(screen)));
    BRANCH if (frame.haze > 0.0F) colour = tone_map(sky_colour(normalize(ray)));
    float shadow = 0.0F;
    BRANCH if (ray.y < 0.0F && eye.y > terrain.floor_height) {
        // A soft shadow around the terrain's foot, pushed away from the sun.
        const float width = tuning.floor_shadow_width * longest_side();
        const float3 on_floor = eye + ray * ((terrain.floor_height - eye.y) / ray.y);
        const float2 at = xz(on_floor + terrain.towards_sun * (0.3F * width));
        const float outside = length(max(abs(at) - float2(terrain.width, terrain.depth) / 2.0F + 0.3F * width, 0.0F));
        shadow = exp2(-3.0F * outside * outside / (width * width));
        BRANCH if (terrain.floor_side > 0.0F) shadow = read_floor_shadow(at / terrain.floor_side + 0.5F).x;
        BRANCH if (frame.haze > 0.0F) {
            colour = plain_colour(on_floor, shadow);
            shadow = 0.0F;
        }
    }
    return colour * (1.0F - tuning.floor_shadow * shadow);
}
