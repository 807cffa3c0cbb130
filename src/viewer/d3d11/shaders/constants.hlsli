// The constant buffers that only the viewer has. C++ includes this file too, so it keeps to what both have.

struct EyeConstants {
    float4x4 clip_from_anchor;
    float4x4 anchor_from_clip;
};

/// A point at the eye, in a tile's space, as a sum that has the precision of a double. See tile_binder.h.
struct Anchor {
    float4 high;
    float4 low;
};

/// Written for each tile of each pass. A pass for one eye has it on the left.
struct PassConstants {
    EyeConstants left;
    EyeConstants right;
    Anchor anchor;
    float3 viewpoint;  ///< The same in every pass of a frame, so that both eyes see the same tufts.
    float thinning_distance;
    float brightness_floor;
    uint samples;  ///< Of the target.
    float2 padding;
};

/// For a tile's ground and water.
struct MeshConstants {
    Anchor anchor;
    int4 shift;     ///< Added to a lattice point.
    float3 origin;  ///< Of the shifted lattice. X and Z are from the anchor.
    float unfaded;  ///< The share of the way to its parent's shape.
    float3 step;
    float skirt_depth;
    float lowest;
    float3 padding;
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
