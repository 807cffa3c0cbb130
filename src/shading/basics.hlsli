// Small functions that the rest of the shading shares.

float2 xz(float3 v) {
    return float2(v.x, v.z);
}

float3 rgb(float4 v) {
    return float3(v.x, v.y, v.z);
}

float3 grey(float value) {
    return float3(value, value, value);
}

float2 signed_pair(float4 texel) {
    return (float2(texel.x, texel.y) * 255.0F - 128.0F) / 127.0F;
}

float decode_srgb(float value) {
    return value <= 0.04045F ? value / 12.92F : pow(abs(value + 0.055F) / 1.055F, 2.4F);
}

float3 linear_colour(float3 srgb) {
    return float3(decode_srgb(srgb.x), decode_srgb(srgb.y), decode_srgb(srgb.z));
}

uint scramble(uint x, uint y) {
    uint bits = x * 0x9E3779B1U + y * 0x85EBCA77U;
    bits = (bits ^ (bits >> 15U)) * 0x2C1B3C6DU;
    return bits ^ (bits >> 13U);
}

/// For a whole number, of either sign.
uint cell_key(float cell) {
    return uint(int(clamp(cell, -1e9F, 1e9F)));
}

/// Two numbers from -1 to 1.
float2 random_pair(uint x, uint y) {
    const uint bits = scramble(x, y) * 0x9E3779B1U;
    return float2(float(bits >> 24U), float((bits >> 16U) & 255U)) / 127.5F - 1.0F;
}

/// Two smooth noises from -1 to 1, which repeat after `mask` + 1, a power of two.
float2 repeating_noise_pair(float2 at, uint mask) {
    const float2 cell = floor(at);
    const float2 rest = at - cell;
    const float2 ease = rest * rest * (3.0F - 2.0F * rest);
    const uint left = cell_key(cell.x) & mask;
    const uint top = cell_key(cell.y) & mask;
    const uint right = (left + 1U) & mask;
    const uint bottom = (top + 1U) & mask;
    const float2 upper = lerp(random_pair(left, top), random_pair(right, top), ease.x);
    const float2 lower = lerp(random_pair(left, bottom), random_pair(right, bottom), ease.x);
    return lerp(upper, lower, ease.y);
}

float2 noise_pair(float2 at) {
    return repeating_noise_pair(at, 0xFFFFFFFFU);
}

/// By about 37 degrees, so that the lattices of two noises do not line up.
float2 turned(float2 at) {
    return float2(0.8F * at.x + 0.6F * at.y, 0.8F * at.y - 0.6F * at.x);
}

/// A noise of this size in metres, which fades out before a cell is as small as a pixel.
float2 visible_noise(float2 at, float size, float pixel) {
    const float strength = 1.0F - smoothstep(0.25F, 0.9F, pixel / size);
    float2 noise = float2(0.0F, 0.0F);
    BRANCH if (strength > 0.0F) noise = strength * noise_pair(at / size);
    return noise;
}

float longest_side() {
    return terrain.longest_side;
}

/// Not of unit length.
float3 towards_eye(float3 position) {
    return rgb(frame.eye) - position * frame.eye.w;
}

/// From a tile's space to the world's. Far out it is too coarse for textures, but serves for noise.
float3 in_world(float3 position) {
    return position + float3(terrain.origin.x, 0.0F, terrain.origin.y);
}

float2 map_uv(float3 position) {
    return xz(position) * terrain.map_scale + terrain.map_centre;
}

Footprint map_footprint(Fragment fragment) {
    Footprint at;
    at.uv = map_uv(fragment.position);
    at.dx = xz(fragment.dx) * terrain.map_scale;
    at.dy = xz(fragment.dy) * terrain.map_scale;
    return at;
}

/// The shorter of a pixel's sides, in metres.
float pixel_size(Fragment fragment) {
    return max(min(length(fragment.dx), length(fragment.dy)), 1e-12F);
}

/// The mean of a pixel's sides on the map, in metres.
float pixel_on_map(Fragment fragment) {
    return max(0.5F * (length(xz(fragment.dx)) + length(xz(fragment.dy))), 1e-12F);
}
