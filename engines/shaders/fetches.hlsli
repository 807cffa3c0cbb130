// The shading's fetches, from a bundle's pictures. Those are in the forms that engines expect, which are turned back
// here into the forms of a .tbk.

/// From a normal map's red and green, which lean right and up. `down` is -1 to have the second lean down instead.
float4 stored_tilt(float4 texel, float down) {
    const float2 tilt = (2.0F * float2(texel.x, texel.y) - 1.0F) * float2(1.0F, down);
    return float4((tilt * 127.0F + 128.0F) / 255.0F, 0.0F, 1.0F);
}

/// The weights of all layers sum to 1, and a picture with no fourth layer is opaque.
float4 read_weight_map(Footprint at) {
    const float4 weights = READ_MAP(weight_map, at) * terrain.layer_mask;
    return weights / max(weights.x + weights.y + weights.z + weights.w, 1e-6F);
}

float4 read_upper_map(Footprint at) {
    return READ_MAP(upper_map, at) * float4(1.0F, 1.0F, 1.0F, LAYER_COUNT == 8 ? 1.0F : 0.0F);
}

float4 read_normal_map(Footprint at) { return stored_tilt(READ_MAP(normal_map, at), -1.0F); }
float4 read_occlusion_map(Footprint at) { return READ_MAP(occlusion_map, at); }
float4 read_water_map(Footprint at) { return READ_MAP(water_map, at); }
float4 read_drape(Footprint at) { return READ_MAP(drape_picture, at); }
float4 read_shapes(Footprint at) { return READ_MAP(cutout, at); }
float4 read_sun_shadow(float2 uv) { return READ_LEVEL(sun_picture, uv, 0.0F); }
float4 read_floor_shadow(float2 uv) { return READ_LEVEL(floor_picture, uv, 0.0F); }

float4 read_layer_colour(int i, Footprint at) { return READ_LAYER(layer_colours, i, at); }
float4 read_layer_normal(int i, Footprint at) { return stored_tilt(READ_LAYER(layer_normals, i, at), 1.0F); }
float4 read_layer_roughness(int i, Footprint at) { return READ_LAYER(layer_roughness, i, at); }
