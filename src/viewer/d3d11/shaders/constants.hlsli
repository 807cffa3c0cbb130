// The constant buffers that only the viewer has. C++ includes this file too, so it keeps to what both have.

struct EyeConstants {
    float4x4 clip_from_terrain;
    float4x4 terrain_from_clip;
};

/// Written for each pass. A pass for one eye has it on the left.
struct PassConstants {
    EyeConstants left;
    EyeConstants right;
    float3 viewpoint;  ///< The same in every pass of a frame, so that both eyes see the same tufts.
    float thinning_distance;
    float brightness_floor;
    uint samples;  ///< Of the target.
    float2 padding;
};

struct LatticeConstants {
    float4 origin;
    float4 step;
};

struct PartConstants {
    float height;
    float pliancy;  ///< How much it sways: 1 for grass, and 0 for what is not foliage.
    uint faces_eye;
    float padding;
};

struct GrassConstants {
    float3 roots_low;
    float scale_low;
    float3 roots_high;
    float scale_high;
    float tuft_height;
    float count;
    float fade_factor;
    uint has_texture;
};
