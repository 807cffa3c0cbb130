// The terrain at a point before any light falls on it: the baked maps, and the triplanar layers.
#include "common.hlsli"

Texture2D normal_map : register(t1);
Texture2D occlusion_map : register(t2);
Texture2D weight_map : register(t3);
Texture2D layer_colours[4] : register(t4);
Texture2D layer_normals[4] : register(t8);

struct Fragment {
    float3 position;
    float3 dx;  // Taken before any branch, inside which neighbouring pixels cannot be relied on.
    float3 dy;
    float3 facing;  // Chooses the projections.
    float3 normal;  // Takes the light where no map does.
};

struct Mapped {
    float3 normal;
    float occlusion;
    float4 weights;
};

// Sums over layers and projections, each term times its share.
struct Blend {
    float3 albedo;
    float3 glow;
    float3 bump;
    float total;
};

float2 signed_pair(float4 texel) {
    return (texel.xy * 255 - 128) / 127;
}

// The base-2 logarithm of a pixel's footprint, given its sides; with that of a texture's side added, a mip level.
// A slanted footprint gets a level up to one finer than usual. That keeps much of the sharpness of anisotropic
// filtering for one tap: more are dear on a HoloLens, and take minutes a frame in Mesa's software renderer.
float footprint_octaves(float2 dx, float2 dy) {
    const float a = dot(dx, dx);
    const float b = dot(dy, dy);
    return 0.5 * log2(max(max(min(a, b), max(a, b) / 4), 1e-30));
}

uint scramble(uint x, uint y) {
    uint bits = x * 0x9E3779B1u + y * 0x85EBCA77u;
    bits = (bits ^ (bits >> 15)) * 0x2C1B3C6Du;
    return bits ^ (bits >> 13);
}

Fragment fragment_at(float3 position, float3 normal) {
    Fragment fragment;
    fragment.position = position;
    fragment.dx = ddx(position);
    fragment.dy = ddy(position);

    // At a crease the vertex normal is far from the face's, and would project the textures askew.
    const float3 smooth = normalize(normal);
    const float3 across = cross(fragment.dy, fragment.dx);
    const float3 face = dot(across, across) > 0 ? normalize(across) : smooth;
    fragment.facing = normalize(lerp(face, smooth, smoothstep(tuning.crease.x, tuning.crease.y, dot(face, smooth))));
    fragment.normal = lerp(smooth, fragment.facing, tuning.crease_light);
    return fragment;
}

Mapped read_maps(Fragment fragment, float4 vertex_weights) {
    Mapped mapped;
    mapped.normal = fragment.normal;
    mapped.occlusion = 1;
    mapped.weights = vertex_weights;
    [branch] if (terrain.has_maps) {
        const float2 uv = map_offset(fragment.position) + 0.5;
        const float footprint = footprint_octaves(fragment.dx.xz, fragment.dy.xz);
        const float3 levels = terrain.map_octaves.xyz + footprint - 0.5 * log2(terrain.width * terrain.depth);
        const float2 xz = signed_pair(normal_map.SampleLevel(clamped, uv, levels.x));
        const float3 normal = float3(xz.x, sqrt(max(1 - dot(xz, xz), 0)), xz.y);
        const float fade = smoothstep(tuning.map_fade.x, tuning.map_fade.y, fragment.facing.y);
        mapped.normal = normalize(lerp(fragment.normal, normal, fade));
        mapped.occlusion = lerp(1, occlusion_map.SampleLevel(clamped, uv, levels.y).r, fade);
        const float4 texel = weight_map.SampleLevel(clamped, uv, levels.z);
        mapped.weights = float4(texel.rgb * ((1 - texel.a) / max(texel.r + texel.g + texel.b, 1e-6)), texel.a);
    }
    mapped.weights /= max(dot(mapped.weights, float4(1, 1, 1, 1)), 1e-6);
    return mapped;
}

// Moves `uv` to the glyph that its cell shows now, and returns the light of that glyph's ink.
float3 rain(float3 tint, inout float2 uv) {
    const float2 cell = floor(uv * 8);
    const uint2 key = (uint2)(int2)clamp(cell, -1e9, 1e9);
    const uint column = scramble(key.x, 1);
    const float speed = tuning.rain_speed * (0.4 + 0.6 * (column & 255) / 255.0);
    const float behind = frac((frame.seconds * speed - cell.y) / tuning.rain_period + ((column >> 8) & 255) / 256.0);

    const uint place = scramble(column, key.y);
    const uint changes = (uint)(frame.seconds * tuning.rain_flicker + (place & 255) / 256.0);
    const uint glyph = scramble(place, changes) & 63;
    uv += (float2(glyph & 7, glyph >> 3) - cell) / 8;

    const float trail = tuning.rain_idle + (1 - behind) * (1 - behind) * (1 - behind);
    const float head = saturate(2 - behind * tuning.rain_period);
    return lerp(tint * trail, tuning.rain_head, head) * tuning.rain_glow;
}

// `axis` is one of the three unit vectors.
void add_projection(inout Blend blend, Fragment fragment, float3 axis, float share, LayerConstants layer,
                    Texture2D colours, Texture2D normals) {
    // Where the texture's right and its bottom point. On walls it stands upright.
    const float3 right = float3(1 - axis.x, 0, -axis.x);
    const float3 down = float3(0, axis.y - 1, axis.y);
    const float2x3 project = float2x3(right, down) / layer.tile_size;
    const float footprint = footprint_octaves(mul(project, fragment.dx), mul(project, fragment.dy));
    float2 uv = mul(project, fragment.position);

    float3 ink = 0;
    [branch] if (layer.is_rain) ink = rain(layer.tint, uv);
    float4 colour = float4(1, 1, 1, 0.5);
    [branch] if (layer.colour_octaves >= 0) colour = colours.SampleLevel(wrapped, uv, footprint + layer.colour_octaves);

    [branch] if (layer.is_rain) {
        blend.albedo += share * layer.tint * tuning.rain_ground;
        blend.glow += share * ink * colour.r;
    } else {
        share *= exp2(tuning.relief_contrast * (colour.a - 0.5));
        blend.albedo += share * layer.tint * colour.rgb;
        [branch] if (layer.normal_octaves >= 0) {
            const float2 tilt = signed_pair(normals.SampleLevel(wrapped, uv, footprint + layer.normal_octaves));
            blend.bump += share * (tilt.x * right - tilt.y * down);
        }
    }
    blend.total += share;
}

// A layer or a projection of no weight costs no fetch. Each pixel takes its own projections in turn, so neighbours that
// face different ways still fetch in step.
void add_layer(inout Blend blend, Fragment fragment, float weight, LayerConstants layer, Texture2D colours,
               Texture2D normals) {
    [branch] if (weight > tuning.least_weight) {
        float3 lean = abs(fragment.facing);
        lean /= max(lean.x, max(lean.y, lean.z));
        float3 shares = max(pow(max(lean, 1e-9), layer.sharpness) - tuning.least_projection, 0);
        shares *= (weight - tuning.least_weight) / (shares.x + shares.y + shares.z);
        [loop] do {
            const float3 axis = shares.x > 0 ? float3(1, 0, 0) : shares.y > 0 ? float3(0, 1, 0) : float3(0, 0, 1);
            add_projection(blend, fragment, axis, dot(shares, axis), layer, colours, normals);
            shares = axis > 0 ? 0 : shares;
        } while (any(shares > 0));
    }
}

Blend blend_layers(Fragment fragment, float4 weights) {
    Blend blend = (Blend)0;
    add_layer(blend, fragment, weights.x, terrain.layers[0], layer_colours[0], layer_normals[0]);
    add_layer(blend, fragment, weights.y, terrain.layers[1], layer_colours[1], layer_normals[1]);
    add_layer(blend, fragment, weights.z, terrain.layers[2], layer_colours[2], layer_normals[2]);
    add_layer(blend, fragment, weights.w, terrain.layers[3], layer_colours[3], layer_normals[3]);
    blend.total = max(blend.total, 1e-6);
    return blend;
}
