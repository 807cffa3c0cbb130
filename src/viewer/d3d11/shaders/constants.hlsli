// The constant buffers. C++ includes this file too, so it keeps to what both languages have.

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
    float seconds;
    float brightness_floor;
    uint mode;     ///< A ViewMode.
    uint samples;  ///< Of the target.
};

struct LayerConstants {
    float3 tint;
    float tile_size;
    float sharpness;
    uint is_rain;
    float colour_octaves;  ///< The base-2 logarithm of the texture's side, or -1 if there is none.
    float normal_octaves;
};

struct TerrainConstants {
    float3 origin;
    uint has_maps;
    float3 lattice_step;
    float floor_height;
    float3 base_colour;
    float width;
    float3 towards_sun;
    float depth;
    float4 map_octaves;  ///< X to Z: the same logarithm for the normal, occlusion and weight maps.
    float4 layer_mask;  ///< 1 for each layer that the terrain has.
    LayerConstants layers[4];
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
