// What a host and the shading hand each other. Colours are linear. In the constants each 16 bytes are one register.

struct LayerConstants {
    float3 tint;
    float tile_size;
    float sharpness;
    uint is_rain;
    float colour_octaves;  ///< The base-2 logarithm of the texture's side, or -1 if there is none.
    float normal_octaves;
    float roughness;
    float roughness_octaves;
    float2 uv_origin;  ///< `TerrainConstants::origin` in repeats, less a multiple of `tuning.pattern_period`.
};

struct TerrainConstants {
    float3 base_colour;
    float width;
    float3 towards_sun;
    float depth;

    float3 map_octaves;  ///< The same logarithm for the normal, occlusion and weight maps.
    float drape_octaves;
    float water_octaves;
    float water_texel;  ///< In metres, as `deepest` is.
    float deepest;
    float floor_height;

    float contour_spacing;
    float contour_origin;
    float bold_every;
    float floor_side;  ///< Of the square that the picture of the floor's shadow covers; zero if there is none.

    float3 shadow_centre;
    float shadow_radius;  ///< Of the sphere whose depths the sun's shadow holds; zero where it is a picture from above.

    uint is_life;
    uint has_upper_layers;
    float upper_octaves;
    float top;  ///< The y of the highest ground.

    float2 map_scale;  ///< The maps' uv is X and Z times this, plus `map_centre`.
    float2 map_centre;
    float2 sun_scale;  ///< The same for the sun's shadow.
    float2 sun_centre;

    float2 origin;        ///< The X and Z in the world of a tile's own origin.
    float longest_side;   ///< Of the whole world.
    float tallest_plant;  ///< Which the alpha of the sun's shadow is a share of.

    float4 layer_mask;  ///< 1 for each of the lower four layers that the terrain has.
    LayerConstants layers[8];
};

/// In terrain space, and the same for both eyes.
struct FrameConstants {
    float4 eye;  ///< Homogeneous: a view with no perspective has a direction here.
    float3 label_right;
    float seconds;
    float3 label_up;
    uint mode;  ///< A ViewMode.
    float haze;  ///< 1 to have it, or 0.
    float3 padding;
};

/// A place in a texture, and its changes from one pixel to the next.
struct Footprint {
    float2 uv;
    float2 dx;
    float2 dy;
};

/// A point of the terrain, as one pixel or texel sees it.
struct Fragment {
    float3 position;
    float3 dx;       ///< Along the surface to the next pixel on the right, as seen from the front.
    float3 dy;       ///< And to the next below. With both zero, the sharpest mips and the vertex normal are used.
    float3 normal;   ///< The vertex normals, interpolated.
    float4 weights;  ///< The vertex weights, interpolated, at any scale. Unused where there are maps.
    float4 upper_weights;  ///< The same for the upper layers, from 0 to 1.
    float shade;           ///< One less the vertex occlusion.
};

/// The terrain at a point before any light falls on it.
struct Surface {
    float3 albedo;      ///< Of the land.
    float3 glow;        ///< The light that `rain` gives off.
    float3 normal;      ///< With the layers' normal textures.
    float3 map_normal;  ///< Without them.
    float3 facing;      ///< Chooses the projections.
    float4 weights;     ///< Summing to 1.
    float4 upper_weights;  ///< The others share what these leave.
    float roughness;
    float occlusion;
    float draped;  ///< The drape's share of the albedo.
    float water;   ///< The share of the pixel that water covers.
    float3 water_albedo;
};
