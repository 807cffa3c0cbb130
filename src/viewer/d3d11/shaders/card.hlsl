// One card: see card.h. With STEREO it is drawn twice, and each instance lands in the slice of its eye.
cbuffer PerCard : register(b0) {
    float4x4 left_clip_from_card;
    float4x4 right_clip_from_card;
    float3 paper;
    float corner_radius;
    float4 ink;
    float2 half_size;
    float2 text_size;
};

SamplerState clamped : register(s0);
Texture2D text : register(t0);

struct Corner {
    float4 clip_position : SV_Position;
    float2 position : CARD;
};

void card_vertex(uint vertex : SV_VertexID, uint instance : SV_InstanceID, out Corner corner
#ifdef STEREO
                 , out uint slice : SV_RenderTargetArrayIndex
#endif
) {
    corner.position = half_size * float2(vertex % 2 == 0 ? -1 : 1, vertex < 2 ? -1 : 1);
    const float4 p = float4(corner.position, 0, 1);
    corner.clip_position = instance == 1 ? mul(right_clip_from_card, p) : mul(left_clip_from_card, p);
#ifdef STEREO
    slice = instance;
#endif
}

float ink_at(float2 position) {
    return text.SampleLevel(clamped, 0.5 + position * float2(1, -1) / text_size, 0).r;
}

float4 card_pixel(Corner corner) : SV_Target {
    const float2 p = corner.position;
    const float2 across = ddx(p);
    const float2 down = ddy(p);

    // There is no multisampling, so the edge fades over a pixel.
    const float2 beyond = abs(p) - half_size + corner_radius;
    const float inside = corner_radius - length(max(beyond, 0)) - min(max(beyond.x, beyond.y), 0);
    const float cover = saturate(inside / (0.5 * (length(across) + length(down))));
    clip(cover - 0.02);

    // Four taps on a turned grid stand in for mips.
    const float2 a = 0.125 * across + 0.375 * down;
    const float2 b = 0.375 * across - 0.125 * down;
    const float letters = (ink_at(p + a) + ink_at(p - a) + ink_at(p + b) + ink_at(p - b)) / 4;
    return float4(lerp(paper, ink.rgb, letters), 1) * cover;
}
