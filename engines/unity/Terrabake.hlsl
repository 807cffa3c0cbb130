// Unity as a host of the bundle's HLSL. A mesh's own space is the terrain's with Z negated, since Unity is left-handed.
#include "UnityCG.cginc"

#define PICTURES_BOTTOM_UP
#include "../shaders/terrabake.hlsl"

float _BrightnessFloor;
float _Multisampled;
float _Haze;
float4 _PlantForm;

// In the terrain's own space, as the instance table has them.
UNITY_INSTANCING_BUFFER_START(Plants)
    UNITY_DEFINE_INSTANCED_PROP(float4, _PlantPlace)
    UNITY_DEFINE_INSTANCED_PROP(float4, _PlantRotation)
    UNITY_DEFINE_INSTANCED_PROP(float4, _PlantTint)
UNITY_INSTANCING_BUFFER_END(Plants)

struct MeshVertex {
    float4 position : POSITION;
    float3 normal : NORMAL;
    float2 uv : TEXCOORD0;
    float4 first : TEXCOORD1;
    float4 second : TEXCOORD2;
    float3 third : TEXCOORD3;
    UNITY_VERTEX_INPUT_INSTANCE_ID
};

struct Interpolated {
    float4 clip_position : SV_POSITION;
    float3 position : TEXCOORD0;
    float3 normal : TEXCOORD1;
    float2 uv : TEXCOORD2;
    float4 first : TEXCOORD3;
    float4 second : TEXCOORD4;
    float3 third : TEXCOORD5;
    float3 eye : TEXCOORD6;
    UNITY_VERTEX_OUTPUT_STEREO
};

float3 mirrored_in_z(float3 v) {
    return float3(v.x, v.y, -v.z);
}

float3 from_unity_world(float3 v, float w) {
    return mirrored_in_z(mul(unity_WorldToObject, float4(v, w)).xyz);
}

// The middle of the head, so that both eyes see cards and labels turned alike.
float3 head_in_world() {
#ifdef USING_STEREO_MATRICES
    return 0.5 * (unity_StereoWorldSpaceCameraPos[0] + unity_StereoWorldSpaceCameraPos[1]);
#else
    return _WorldSpaceCameraPos;
#endif
}

void set_frame(float3 eye) {
    frame.eye = float4(eye, 1);
    frame.seconds = _Time.y;
    frame.haze *= _Haze;
}

Interpolated terrabake_vertex(MeshVertex vertex) {
    UNITY_SETUP_INSTANCE_ID(vertex);
    Interpolated result = (Interpolated)0;
    UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(result);

    result.eye = from_unity_world(head_in_world(), 1);
    set_frame(result.eye);
    // Labels stay level when a head tilts.
    const float3 right = normalize(from_unity_world(UNITY_MATRIX_V[0].xyz, 0));
    frame.label_right = normalize(abs(right.y) < 0.995 ? float3(right.x, 0, right.z) : right);
    frame.label_up = normalize(cross(from_unity_world(UNITY_MATRIX_V[2].xyz, 0), frame.label_right));

    Corner corner;
    corner.position = mirrored_in_z(vertex.position.xyz);
    corner.normal = mirrored_in_z(vertex.normal);
    corner.uv = float2(vertex.uv.x, 1 - vertex.uv.y);
    corner.first = vertex.first;
    corner.second = vertex.second;
    corner.third = vertex.third;
#if defined(PART_GRASS) || defined(PART_PLANT)
    corner = placed_plant(corner, UNITY_ACCESS_INSTANCED_PROP(Plants, _PlantPlace),
                          UNITY_ACCESS_INSTANCED_PROP(Plants, _PlantRotation),
                          UNITY_ACCESS_INSTANCED_PROP(Plants, _PlantTint).xyz, _PlantForm.xyz);
#endif

    result.clip_position = UnityObjectToClipPos(mirrored_in_z(drawn_position(corner)));
    result.position = corner.position;
    result.normal = corner.normal;
    result.uv = corner.uv;
    result.first = corner.first;
    result.second = corner.second;
    result.third = corner.third;
    return result;
}

float4 terrabake_pixel(Interpolated at) : SV_Target {
    UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(at);
    set_frame(at.eye);
    Corner corner;
    corner.position = at.position;
    corner.normal = at.normal;
    corner.uv = at.uv;
    corner.first = at.first;
    corner.second = at.second;
    corner.third = at.third;
    const float4 colour = pixel_colour(corner, _Multisampled > 0);
    // Black is transparent on a HoloLens. Unlike a clamp, this keeps the detail in shadows.
    return float4(lerp(colour.rgb, float3(1, 1, 1), _BrightnessFloor), _Multisampled > 0 ? colour.a : 1);
}
