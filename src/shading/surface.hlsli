// The terrain at a point before any light falls on it.

/// With the normals, the occlusion and the weights, and as yet no colour.
Surface mapped_surface(Fragment fragment) {
    // At a crease the vertex normal is far from the face's, and would project the textures askew.
    const float3 rounded = normalize(fragment.normal);
    const float3 across = cross(fragment.dy, fragment.dx);
    const float3 face = dot(across, across) > 0.0F ? normalize(across) : rounded;

    Surface surface;
    surface.facing = normalize(lerp(face, rounded, smoothstep(tuning.crease.x, tuning.crease.y, dot(face, rounded))));
    surface.map_normal = lerp(rounded, surface.facing, tuning.crease_light);
    surface.occlusion = 1.0F - fragment.shade;
    surface.upper_weights = fragment.upper_weights;
    surface.roughness = 1.0F;
    surface.weights = fragment.weights;
    BRANCH if (terrain.map_octaves.z >= 0.0F) {
        const Footprint at = map_footprint(fragment);
        const float2 tilt = signed_pair(read_normal_map(at));
        const float3 normal = float3(tilt.x, sqrt(max(1.0F - dot(tilt, tilt), 0.0F)), tilt.y);
        const float fade = smoothstep(tuning.map_fade.x, tuning.map_fade.y, surface.facing.y);
        surface.map_normal = normalize(lerp(surface.map_normal, normal, fade));
        surface.occlusion = lerp(1.0F, read_occlusion_map(at).x, fade);
        const float4 texel = read_weight_map(at);
        surface.weights = float4(rgb(texel) * ((1.0F - texel.w) / max(texel.x + texel.y + texel.z, 1e-6F)), texel.w);
#ifndef PLAIN_LAYERS
        BRANCH if (terrain.upper_octaves >= 0.0F) surface.upper_weights = read_upper_map(at);
#endif
    }
    surface.weights /= max(dot(surface.weights, float4(1.0F, 1.0F, 1.0F, 1.0F)), 1e-6F);
    surface.normal = surface.map_normal;
    surface.albedo = grey(0.0F);
    surface.glow = grey(0.0F);
    surface.draped = 0.0F;
    surface.water = 0.0F;
    surface.water_albedo = grey(0.0F);
    return surface;
}

/// What is covered by water or by the drape is not fetched.
Surface surface_at(Fragment fragment) {
    Surface surface = mapped_surface(fragment);
    BRANCH if (terrain.water_octaves >= 0.0F) add_water(surface, fragment);
    BRANCH if (surface.water < 1.0F) {
        // From above and from nowhere else, so that a cliff has the colour of its own place.
        float4 drape = float4(0.0F, 0.0F, 0.0F, 0.0F);
        BRANCH if (terrain.drape_octaves >= 0.0F) drape = read_drape(map_footprint(fragment));
        surface.draped = saturate(drape.w * 1.01F);
        BRANCH if (surface.draped < 1.0F) add_layers(surface, fragment);
        BRANCH if (surface.draped > 0.0F) {
            surface.albedo = lerp(surface.albedo, rgb(drape), surface.draped);
            surface.roughness = lerp(surface.roughness, 1.0F, surface.draped);
            surface.glow *= 1.0F - surface.draped;
            surface.normal = normalize(lerp(surface.normal, surface.map_normal, surface.draped));
        }
        BRANCH if (terrain.contour_spacing > 0.0F) {
            surface.albedo = lerp(surface.albedo, tuning.contour_ink, contour_share(fragment));
        }
    }
    return surface;
}

/// One colour for all of it, with no light. The glow of `rain` is painted on.
float3 unlit_colour(Surface surface) {
    return saturate(lerp(surface.albedo + surface.glow, surface.water_albedo * tuning.unlit_water, surface.water));
}
