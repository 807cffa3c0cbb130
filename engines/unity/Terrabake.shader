// terrabake's shading, for the built-in pipeline and URP, in one pass for both eyes. It needs linear colour space.
// It holds this bundle's constants, so give each terrain the shader of its own bundle.
Shader "Terrabake/Terrain"
{
    Properties
    {
        [KeywordEnum(Ground, Base, Water, Cut_Water, Markings, Grass, Plant)] PART ("Part", Float) = 0
        [Enum(UnityEngine.Rendering.CullMode)] _Cull ("Cull", Float) = 2
        _BrightnessFloor ("Brightness floor (0.005 for HoloLens)", Range(0, 0.05)) = 0
        [ToggleUI] _Multisampled ("The camera has MSAA", Float) = 0
        [ToggleUI] _Haze ("Haze, at life size", Float) = 1
        _PlantForm ("Plant: height, sway, faces the eye", Vector) = (1, 0, 0, 0)

        [NoScaleOffset] normal_map ("Normals", 2D) = "white" {}
        [NoScaleOffset] occlusion_map ("Occlusion", 2D) = "white" {}
        [NoScaleOffset] weight_map ("Weights of layers 0 to 3", 2D) = "white" {}
        [NoScaleOffset] upper_map ("Weights of layers 4 to 7", 2D) = "white" {}
        [NoScaleOffset] water_map ("Water", 2D) = "white" {}
        [NoScaleOffset] drape_picture ("Drape", 2D) = "white" {}
        [NoScaleOffset] sun_picture ("The sun's shadow", 2D) = "white" {}
        [NoScaleOffset] cutout ("Plant or lettering", 2D) = "white" {}

        [NoScaleOffset] layer_colours_0 ("Layer 0: colour", 2D) = "white" {}
        [NoScaleOffset] layer_colours_1 ("Layer 1: colour", 2D) = "white" {}
        [NoScaleOffset] layer_colours_2 ("Layer 2: colour", 2D) = "white" {}
        [NoScaleOffset] layer_colours_3 ("Layer 3: colour", 2D) = "white" {}
        [NoScaleOffset] layer_colours_4 ("Layer 4: colour", 2D) = "white" {}
        [NoScaleOffset] layer_colours_5 ("Layer 5: colour", 2D) = "white" {}
        [NoScaleOffset] layer_colours_6 ("Layer 6: colour", 2D) = "white" {}
        [NoScaleOffset] layer_colours_7 ("Layer 7: colour", 2D) = "white" {}

        [NoScaleOffset] layer_normals_0 ("Layer 0: normal", 2D) = "white" {}
        [NoScaleOffset] layer_normals_1 ("Layer 1: normal", 2D) = "white" {}
        [NoScaleOffset] layer_normals_2 ("Layer 2: normal", 2D) = "white" {}
        [NoScaleOffset] layer_normals_3 ("Layer 3: normal", 2D) = "white" {}
        [NoScaleOffset] layer_normals_4 ("Layer 4: normal", 2D) = "white" {}
        [NoScaleOffset] layer_normals_5 ("Layer 5: normal", 2D) = "white" {}
        [NoScaleOffset] layer_normals_6 ("Layer 6: normal", 2D) = "white" {}
        [NoScaleOffset] layer_normals_7 ("Layer 7: normal", 2D) = "white" {}

        [NoScaleOffset] layer_roughness_0 ("Layer 0: roughness", 2D) = "white" {}
        [NoScaleOffset] layer_roughness_1 ("Layer 1: roughness", 2D) = "white" {}
        [NoScaleOffset] layer_roughness_2 ("Layer 2: roughness", 2D) = "white" {}
        [NoScaleOffset] layer_roughness_3 ("Layer 3: roughness", 2D) = "white" {}
        [NoScaleOffset] layer_roughness_4 ("Layer 4: roughness", 2D) = "white" {}
        [NoScaleOffset] layer_roughness_5 ("Layer 5: roughness", 2D) = "white" {}
        [NoScaleOffset] layer_roughness_6 ("Layer 6: roughness", 2D) = "white" {}
        [NoScaleOffset] layer_roughness_7 ("Layer 7: roughness", 2D) = "white" {}
    }
    SubShader
    {
        // Batching would move the vertices out of the terrain's own space.
        Tags { "RenderType" = "Opaque" "DisableBatching" = "True" }
        Pass
        {
            Cull [_Cull]
            AlphaToMask [_Multisampled]

            CGPROGRAM
            #pragma target 4.0
            #pragma vertex terrabake_vertex
            #pragma fragment terrabake_pixel
            #pragma multi_compile_instancing
            #pragma shader_feature_local PART_GROUND PART_BASE PART_WATER PART_CUT_WATER PART_MARKINGS PART_GRASS PART_PLANT
            #include "Terrabake.hlsl"
            ENDCG
        }
    }
}
