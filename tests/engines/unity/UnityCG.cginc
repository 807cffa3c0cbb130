// A stand-in for the few names that engines/unity/Terrabake.hlsl takes from Unity, by its manual's account of them.
// With STEREO_INSTANCING_ON each instance is drawn twice running, and lands in the slice of its eye.
float4 _Time;
float3 _WorldSpaceCameraPos;
float4x4 unity_ObjectToWorld;
float4x4 unity_WorldToObject;
float4x4 unity_StereoMatrixV[2];
float4x4 unity_StereoMatrixVP[2];
float3 unity_StereoWorldSpaceCameraPos[2];
static uint unity_StereoEyeIndex;
static uint unity_InstanceID;

#define UNITY_MATRIX_V unity_StereoMatrixV[unity_StereoEyeIndex]
#define UNITY_VERTEX_INPUT_INSTANCE_ID uint instanceID : SV_InstanceID;

#ifdef STEREO_INSTANCING_ON
#define USING_STEREO_MATRICES
#define UNITY_VERTEX_OUTPUT_STEREO uint stereoTargetEyeIndex : SV_RenderTargetArrayIndex;
#define UNITY_SETUP_INSTANCE_ID(from) unity_StereoEyeIndex = from.instanceID & 1; unity_InstanceID = from.instanceID >> 1
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(to) to.stereoTargetEyeIndex = unity_StereoEyeIndex
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(from) unity_StereoEyeIndex = from.stereoTargetEyeIndex
#else
#define UNITY_VERTEX_OUTPUT_STEREO
#define UNITY_SETUP_INSTANCE_ID(from) unity_InstanceID = from.instanceID
#define UNITY_INITIALIZE_VERTEX_OUTPUT_STEREO(to)
#define UNITY_SETUP_STEREO_EYE_INDEX_POST_VERTEX(from)
#endif

#define UNITY_INSTANCING_BUFFER_START(name) cbuffer name {
#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name[8];
#define UNITY_INSTANCING_BUFFER_END(name) };
#define UNITY_ACCESS_INSTANCED_PROP(buffer, name) name[unity_InstanceID]

float4 UnityObjectToClipPos(float3 position) {
    return mul(unity_StereoMatrixVP[unity_StereoEyeIndex], mul(unity_ObjectToWorld, float4(position, 1)));
}
