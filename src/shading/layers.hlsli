// The triplanar layers.

/// Sums over layers and projections, each term times its share.
struct Blend {
    float3 albedo;
    float3 glow;
    float3 bump;
    float gloss;
    float total;
};

Blend no_blend() {
    Blend blend;
    blend.albedo = grey(0.0F);
    blend.glow = grey(0.0F);
    blend.bump = grey(0.0F);
    blend.gloss = 0.0F;
    blend.total = 0.0F;
    return blend;
}

/// Moves the footprint to the glyph that its cell shows now, and returns the light of that glyph's ink.
float3 rain(float3 tint, INOUT(Footprint) at) {
    const float2 cell = floor(at.uv * 8.0F);
    const uint column = scramble(cell_key(cell.x), 1U);
    const float speed = tuning.rain_speed * (0.4F + 0.6F * float(column & 255U) / 255.0F);
    const float start = float((column >> 8U) & 255U) / 256.0F;
    const float behind = frac((frame.seconds * speed - cell.y) / tuning.rain_period + start);

    const uint place = scramble(column, cell_key(cell.y));
    const uint changes = uint(frame.seconds * tuning.rain_flicker + float(place & 255U) / 256.0F);
    const uint glyph = scramble(place, changes) & 63U;
    at.uv += (float2(float(glyph & 7U), float(glyph >> 3U)) - cell) / 8.0F;

    const float trail = tuning.rain_idle + (1.0F - behind) * (1.0F - behind) * (1.0F - behind);
    const float head = saturate(2.0F - behind * tuning.rain_period);
    return lerp(tint * trail, tuning.rain_head, head) * tuning.rain_glow;
}

/// One reading of a layer's textures, whose right and bottom point as given. Its total is the weight of its relief, and
/// the rest is not yet multiplied by that.
Blend read_layer(int index, Footprint at, float3 right, float3 down) {
    const LayerConstants layer = terrain.layers[index];
    Blend texel = no_blend();
    BRANCH if (layer.is_rain != 0U) texel.glow = rain(layer.tint, at);
    float4 colour = float4(1.0F, 1.0F, 1.0F, 0.5F);
    BRANCH if (layer.colour_octaves >= 0.0F) colour = read_layer_colour(index, at);

    BRANCH if (layer.is_rain != 0U) {
        texel.albedo = layer.tint * tuning.rain_ground;
        texel.glow *= colour.x;
        texel.total = 1.0F;
    } else {
        texel.total = exp2(tuning.relief_contrast * (colour.w - 0.5F));
        texel.albedo = layer.tint * rgb(colour);
        BRANCH if (layer.normal_octaves >= 0.0F) {
            const float2 tilt = signed_pair(read_layer_normal(index, at));
            texel.bump = tilt.x * right - tilt.y * down;
        }
#ifndef PLAIN_LAYERS
        float roughness = layer.roughness;
        BRANCH if (layer.roughness_octaves >= 0.0F) roughness *= read_layer_roughness(index, at).x;
        texel.gloss = 1.0F - roughness;
#endif
    }
    return texel;
}

/// `gain` multiplies the reading's colour, and `tilt` is added to its bump.
void add_reading(INOUT(Blend) blend, Blend texel, float share, float gain, float3 tilt) {
    share *= texel.total;
    blend.albedo += (share * gain) * texel.albedo;
    blend.glow += share * texel.glow;
    blend.bump += share * (texel.bump + tilt);
    blend.gloss += share * texel.gloss;
    blend.total += share;
}

/// `axis` is one of the three unit vectors.
void add_projection(INOUT(Blend) blend, Fragment fragment, int index, float3 axis, float share) {
    const LayerConstants layer = terrain.layers[index];
    // Where the texture's right and its bottom point. On walls it stands upright.
    const float3 right = float3(1.0F - axis.x, 0.0F, -axis.x);
    const float3 down = float3(0.0F, axis.y - 1.0F, axis.y);
    Footprint at;
    at.uv = float2(dot(fragment.position, right), dot(fragment.position, down)) / layer.tile_size;
    const float3 origin = float3(layer.uv_origin.x, 0.0F, layer.uv_origin.y);
    at.uv += float2(dot(origin, right), dot(origin, down));
    at.dx = float2(dot(fragment.dx, right), dot(fragment.dx, down)) / layer.tile_size;
    at.dy = float2(dot(fragment.dy, right), dot(fragment.dy, down)) / layer.tile_size;

#ifdef PLAIN_LAYERS
    add_reading(blend, read_layer(index, at, right, down), share, 1.0F, grey(0.0F));
#else
    // At life size a texture is never seen to repeat. It is moved by an amount that changes along the level lines of a
    // noise (after Quilez, "Texture repetition"), and further off it is drawn larger. Both changes are cross-faded.
    const bool varies = terrain.is_life != 0U && layer.is_rain == 0U && layer.colour_octaves >= 0.0F;
    const float area = max(length(at.dx) * length(at.dy), 1e-20F) * tuning.tile_pixels * tuning.tile_pixels;
    const float growth = varies ? clamp(0.25F * log2(area), 0.0F, 3.0F) : 0.0F;
    const float larger = smoothstep(0.15F, 0.85F, frac(growth));
    // A mesh is too coarse for the ledges of a steep face, so a first reading, far larger, is taken for its relief.
    const float steepness = 1.0F - smoothstep(0.72F, 0.9F, normalize(fragment.normal).y);
    const float crags = varies && layer.normal_octaves >= 0.0F ? steepness * saturate(2.75F - growth) : 0.0F;
    float gain = 1.0F;
    float3 tilt = grey(0.0F);
    LOOP for (int reading = crags > 0.0F ? -1 : 0; reading < (varies ? 4 : 1); ++reading) {
        float part = reading < 0 ? 1.0F : reading < 2 ? 1.0F - larger : larger;
        Footprint moved = at;
        BRANCH if (varies && part > 0.0F) {
            const float size = reading < 0 ? 2.0F : floor(growth) + (reading < 2 ? 0.0F : 1.0F);
            const float shrink = exp2(-2.0F * size);
            const uint cells = uint(floor(0.5F * shrink * tuning.pattern_period + 0.5F));
            const float2 noise = repeating_noise_pair(at.uv * (0.5F * shrink), cells - 1U);
            const float next = smoothstep(0.25F, 0.75F, frac(3.0F * noise.x));
            const bool is_next = reading == 1 || reading == 3;
            const uint band = cell_key(floor(3.0F * noise.x) + (is_next ? 1.0F : 0.0F));
            part *= reading < 0 ? 1.0F : is_next ? next : 1.0F - next;
            moved.uv = at.uv * shrink + (reading < 0 ? 0.3F * noise : random_pair(band, uint(size)));
            moved.dx = at.dx * shrink;
            moved.dy = at.dy * shrink;
        }
        BRANCH if (part > 0.0F) {
            const Blend texel = read_layer(index, moved, right, down);
            // Cubed, so that relief does not bring a faint reading in all at once.
            const float eased = part * part * part;
            const float rest = (1.0F - part) * (1.0F - part) * (1.0F - part);
            add_reading(blend, texel, reading < 0 ? 0.0F : share * eased / (eased + rest), gain, tilt);
            gain += reading < 0 ? 0.7F * crags * log2(texel.total) / tuning.relief_contrast : 0.0F;
            tilt += texel.bump * (reading < 0 ? 1.3F * crags : 0.0F);
        }
    }
#endif
}

/// A layer or a projection of no weight costs no fetch. Each pixel takes its own projections in turn, so neighbours
/// that face different ways still fetch in step.
void add_layer(INOUT(Blend) blend, Fragment fragment, float3 lean, int index, float weight) {
    BRANCH if (weight > tuning.least_weight) {
        float3 shares = max(pow(lean, grey(terrain.layers[index].sharpness)) - tuning.least_projection, 0.0F);
        shares *= (weight - tuning.least_weight) / (shares.x + shares.y + shares.z);
        LOOP do {
            const float3 axis = shares.x > 0.0F   ? float3(1.0F, 0.0F, 0.0F)
                                : shares.y > 0.0F ? float3(0.0F, 1.0F, 0.0F)
                                                  : float3(0.0F, 0.0F, 1.0F);
            add_projection(blend, fragment, index, axis, dot(shares, axis));
            shares *= 1.0F - axis;
        } while (shares.y + shares.z > 0.0F);
    }
}

void add_layers(INOUT(Surface) surface, Fragment fragment) {
    float3 lean = abs(surface.facing);
    lean = max(lean / max(lean.x, max(lean.y, lean.z)), 1e-4F);
    const float uncovered = saturate(1.0F - dot(surface.upper_weights, float4(1.0F, 1.0F, 1.0F, 1.0F)));
    const float4 weights = surface.weights * terrain.layer_mask * uncovered;
    Blend blend = no_blend();
    // A GPU has to know each texture when the shader is compiled.
    add_layer(blend, fragment, lean, 0, weights.x);
    add_layer(blend, fragment, lean, 1, weights.y);
    add_layer(blend, fragment, lean, 2, weights.z);
    add_layer(blend, fragment, lean, 3, weights.w);
#ifndef PLAIN_LAYERS
    BRANCH if (terrain.has_upper_layers != 0U) {
        add_layer(blend, fragment, lean, 4, surface.upper_weights.x);
        add_layer(blend, fragment, lean, 5, surface.upper_weights.y);
        add_layer(blend, fragment, lean, 6, surface.upper_weights.z);
        add_layer(blend, fragment, lean, 7, surface.upper_weights.w);
    }
#endif
    const float total = max(blend.total, 1e-6F);
    surface.albedo = blend.albedo / total;
    surface.glow = blend.glow / total;
    surface.roughness = 1.0F - blend.gloss / total;
    surface.normal = normalize(surface.map_normal + blend.bump / total);
}
