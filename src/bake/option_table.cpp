// Every option of a bake: its name, its help, and the member of the recipe that it fills.
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "bake/option_values.h"
#include "bake/options.h"
#include "bake/recipe.h"
#include "core/limits.h"
#include "core/units.h"

namespace terrabake {
namespace {

constexpr std::uint64_t most_triangles = 2'000'000'000;

template <class Enum>
Enum parse_enum(std::string_view text, const std::vector<std::string_view>& names_in_order) {
    return static_cast<Enum>(parse_choice(text, names_in_order));
}

constexpr std::string_view size_group = "Size";
constexpr std::string_view mesh_group = "Mesh";
constexpr std::string_view world_group = "World";
constexpr std::string_view surface_group = "Surface";
constexpr std::string_view overlay_group = "Overlays";
constexpr std::string_view grass_group = "Grass";

constexpr Option option_table[] = {
    {"format", "1|2", output_group,
     "The version of the .tbk. 1 is for viewers and readers already installed, and holds no water, drape or "
     "overlay. Default: 2.",
     [](Recipe& recipe, const Setting& value) {
         recipe.write.tbk_version = static_cast<std::uint32_t>(parse_choice(value.text, {"1", "2"})) + 1;
     }},
    {"glb-plain", "", output_group,
     "Writes a .glb with no extensions and its grass merged in, for HoloLens's 3D Viewer. The defaults of a bake "
     "then come to 10,000 triangles.",
     [](Recipe& recipe, const Setting& value) { recipe.write.glb_plain = parse_switch(value.text); }},
    {"glb-small", "", output_group,
     "Writes a .glb whose meshes are quantised and compressed, with the same points. A viewer needs meshopt's decoder.",
     [](Recipe& recipe, const Setting& value) { recipe.write.glb_small = parse_switch(value.text); }},
    {"split", "WxD", output_group,
     "Writes NAME.stl as closed pieces NAME-A1.stl, NAME-A2.stl, ... that fit a printer's bed, such as 22x22cm.",
     [](Recipe& recipe, const Setting& value) {
         if (!is_off(value.text)) recipe.write.bed = parse_width_by_depth(value.text);
     }},
    {"geoid", "egm96|LEN", output_group,
     "For 3D Tiles: how far sea level lies above the WGS 84 ellipsoid, by that model or as one length. Default: 0m.",
     [](Recipe& recipe, const Setting& value) {
         recipe.write.geoid_egm96 = lower_case(value.text) == "egm96";
         if (!recipe.write.geoid_egm96) recipe.write.geoid_height = parse_length(value.text);
     }},
    {"collision-error", "LEN|N%", output_group,
     "A hard bound on the error of a bundle's collision mesh. Default: three times the mesh's, and at least 0.25% of "
     "the height.",
     [](Recipe& recipe, const Setting& value) { recipe.write.collision_error = parse_error_bound(value.text); }},

    {"crop", "W,S,E,N", place_group, "Bakes this part of a survey, in degrees of longitude and latitude.",
     [](Recipe& recipe, const Setting& value) { recipe.region.crop = parse_bounds(value.text); }},
    {"around", "LAT,LON", place_group, "Bakes the square round this point. Give --radius too.",
     [](Recipe& recipe, const Setting& value) {
         const glm::dvec2 point = parse_coordinates(value.text);
         recipe.region.around = {point.y, point.x};
     }},
    {"radius", "LEN", place_group, "On the ground, from --around to each side of the square.",
     [](Recipe& recipe, const Setting& value) { recipe.region.radius = parse_extent(value.text); }},
    {"window", "X,Y,W,H", place_group, "Bakes this part of any source, in samples from its top left.",
     [](Recipe& recipe, const Setting& value) { recipe.region.window = parse_window(value.text); }},
    {"crs", "EPSG:N|local", place_group,
     "Reprojects a survey. local is conformal and centred on the model. Default: the source's own.",
     [](Recipe& recipe, const Setting& value) { recipe.region.crs = parse_crs(value.text); }},
    {"outline", "circle|hexagon|FILE", place_group,
     "The model ends at this shape, or at the polygons of a GeoJSON or similar file.",
     [](Recipe& recipe, const Setting& value) {
         recipe.outline = parse_outline(value);
         if (recipe.outline == OutlineKind::file) recipe.region.outline = value.path();
     }},

    {"size", "LEN|WxD|source", size_group,
     "The longest side, such as 1m; width by depth, such as 100x60cm; or the source's own size. Default: 1m.",
     [](Recipe& recipe, const Setting& value) { recipe.shape.size = parse_size(value.text); }},
    {"scale", "1:N", size_group, "In place of --size, such as 1:25000. Heights are true to it, times --exaggeration.",
     [](Recipe& recipe, const Setting& value) { recipe.shape.scale = parse_scale(value.text); }},
    {"height", "LEN|true|natural", size_group,
     "From the lowest sample to the highest; true to scale; or raised as far as the land still looks like land. "
     "Default: 15% of the longest side for an image, true for an OBJ, and true but at least 5% for a survey raster.",
     [](Recipe& recipe, const Setting& value) {
         ShapeOptions& shape = recipe.shape;
         shape.true_height = lower_case(value.text) == "true";
         shape.natural_height = lower_case(value.text) == "natural";
         if (!shape.true_height && !shape.natural_height) shape.height = parse_extent(value.text);
     }},
    {"exaggeration", "X", size_group, "Multiplies the height. Default: 1.",
     [](Recipe& recipe, const Setting& value) { recipe.shape.exaggeration = parse_factor(value.text); }},
    {"range", "LO:HI", size_group,
     "The source values that map to 0 and to the height, so that tiles share one scale. Default: the source's own.",
     [](Recipe& recipe, const Setting& value) {
         recipe.shape.range = parse_source_range(value.text);
         recipe.dress.shared_scale = true;
     }},
    {"resolution", "N", size_group, "Grid vertices per centimetre. Default: the source's samples.",
     [](Recipe& recipe, const Setting& value) { recipe.shape.resolution = parse_number(value.text, 1e-9, 1e9); }},

    {"mesh", "adaptive|grid|keep", mesh_group,
     "The fewest triangles, a vertex for every sample, or an OBJ's own triangles. Default: adaptive.",
     [](Recipe& recipe, const Setting& value) {
         recipe.mesh = parse_enum<MeshKind>(value.text, {"adaptive", "grid", "keep"});
     }},
    {"max-error", "LEN|N%", mesh_group,
     "A hard bound on the vertical error at every sample, as a length or a share of the height.",
     [](Recipe& recipe, const Setting& value) { recipe.max_error = parse_error_bound(value.text); }},
    {"max-triangles", "N", mesh_group,
     "A hard cap on the terrain's triangles, base included. Default: 80k for an adaptive mesh with no --max-error.",
     [](Recipe& recipe, const Setting& value) { recipe.max_triangles = parse_count(value.text, 2, most_triangles); }},
    {"effort", "fast|normal|best", mesh_group, "The time spent on removing triangles. Default: normal.",
     [](Recipe& recipe, const Setting& value) {
         recipe.effort = parse_enum<Effort>(value.text, {"fast", "normal", "best"});
     }},
    {"base", "LEN", mesh_group, "Adds walls and a floor this far below y = 0, to make a closed solid.",
     [](Recipe& recipe, const Setting& value) {
         if (!is_off(value.text)) recipe.base = parse_extent(value.text);
     }},

    {"lod", "", world_group,
     "Bakes a world: tiles at every level of detail, from a source of any size. --max-error is then the finest "
     "level's, and by default loses nothing visible.",
     [](Recipe& recipe, const Setting& value) { recipe.lod = parse_switch(value.text); }},
    {"memory", "BYTES", world_group,
     "The most that a world's bake may take, such as 2GB; the bytes do not depend on it. Default: 600MB, and 50MB for "
     "each thread past two.",
     [](Recipe& recipe, const Setting& value) { recipe.memory = parse_memory(value.text); }},

    {"materials", "NAME|FILE.toml", surface_group,
     "Layers and their rules: natural, relief, alpine, desert, island, plain, rain or a file of your own. Default: "
     "natural for a survey with a place on Earth, and otherwise alpine.",
     [](Recipe& recipe, const Setting& value) { recipe.materials = parse_materials(value); }},
    {"look", "model|life", surface_group,
     "A model on a table, or a place to walk in, with ground, grass and trees of their real sizes under a sky. "
     "Default: life from 20m a side.",
     [](Recipe& recipe, const Setting& value) {
         recipe.look = parse_enum<Look>(value.text, {"model", "life"});
     }},
    {"water", "auto|off|LEVEL", surface_group,
     "Finds the seas and lakes of a survey, or floods up to an elevation such as 120m or a share of the height such "
     "as 30%. If it is given, an STL has a level sea too. Default: auto.",
     [](Recipe& recipe, const Setting& value) {
         recipe.water = parse_water(is_off(value.text) ? "off" : value.text);
         recipe.write.level_water = recipe.water.kind != WaterOptions::Kind::off;
     }},
    {"maps", "N|off", surface_group,
     "The longest side of the baked normal, occlusion and weight maps. Default: the grid's, at most 1024.",
     [](Recipe& recipe, const Setting& value) {
         recipe.dress.maps = !is_off(value.text);
         if (recipe.dress.maps) recipe.dress.map_size = static_cast<int>(parse_count(value.text, 1, max_map_side));
     }},
    {"seed", "N", surface_group, "For everything random. Default: 0.",
     [](Recipe& recipe, const Setting& value) { recipe.dress.seed = recipe.grass.seed = parse_count(value.text); }},

    {"drape", "IMAGE", overlay_group,
     "A picture in place of the materials, placed by its own georeference or else lying as the heightmap does.",
     [](Recipe& recipe, const Setting& value) { recipe.drape = value.path(); }},
    {"contours", "LEN|auto", overlay_group, "Contour lines this far apart in real elevation.",
     [](Recipe& recipe, const Setting& value) {
         recipe.contours = !is_off(value.text);
         if (recipe.contours && lower_case(value.text) != "auto") recipe.contour_interval = parse_extent(value.text);
     }},
    {"overlay", "FILE", overlay_group,
     "GPX, GeoJSON and the like: lines lie on the ground, and named points get a pin and a label. May be repeated.",
     [](Recipe& recipe, const Setting& value) { recipe.overlays.push_back(value.path()); }, true},
    {"legend", "TITLE", overlay_group, "The title, a scale bar and a north arrow, on the base.",
     [](Recipe& recipe, const Setting& value) {
         if (value.text != "false") recipe.legend = value.text;
     }},
    {"letter-height", "LEN", overlay_group,
     "Of a label's capitals. Lines, pins and the legend keep in step. Default: to suit the model's size.",
     [](Recipe& recipe, const Setting& value) { recipe.letter_height = parse_extent(value.text); }},
    {"font", "FILE.ttf", overlay_group, "Tried before the built-in font, for other scripts. May be repeated.",
     [](Recipe& recipe, const Setting& value) { recipe.fonts.push_back(value.path()); }, true},
    {"emboss", "LEN", overlay_group, "Raises the overlays by this much in the mesh itself, for printing.",
     [](Recipe& recipe, const Setting& value) {
         if (!is_off(value.text)) recipe.emboss = parse_extent(value.text);
     }},

    {"grass", "N|off", grass_group, "The number of tufts. Default: 4000, or none under a drape or relief.",
     [](Recipe& recipe, const Setting& value) {
         recipe.grass.count = is_off(value.text) ? 0 : parse_count(value.text, 0, limits::grass_instances);
         recipe.grass_count_given = true;
     }},
    {"grass-scale", "A:B", grass_group, "The range of a tuft's scale. Default: 0.8:1.2.",
     [](Recipe& recipe, const Setting& value) { recipe.grass.scale = parse_factor_range(value.text); }},
    {"grass-yaw", "A:B", grass_group, "The range of a tuft's turn, in degrees. Default: 0:360.",
     [](Recipe& recipe, const Setting& value) { recipe.grass.yaw = parse_arc(value.text); }},
    {"grass-colors", "A:B", grass_group, "The range of a tuft's colour. Default: 98fb98:008000.",
     [](Recipe& recipe, const Setting& value) {
         const auto [first, second] = split_pair(value.text, ':', "98fb98:008000");
         recipe.grass.colours = {parse_colour(first), parse_colour(second)};
     }},
    {"grass-max-slope", "DEG", grass_group, "The steepest ground that has grass. Default: 35.",
     [](Recipe& recipe, const Setting& value) { recipe.grass.max_slope = parse_number(value.text, 0, 90); }},
    {"grass-height", "LEN", grass_group, "A tuft's height at scale 1. Default: to suit the terrain's size.",
     [](Recipe& recipe, const Setting& value) { recipe.grass.height = parse_extent(value.text); }},
    {"grass-mask", "FILE.png", grass_group, "Painted density, seen from above: none where it is black.",
     [](Recipe& recipe, const Setting& value) { recipe.grass_mask = value.path(); }},
    {"grass-mesh", "FILE.obj", grass_group, "A tuft of your own, with Y up.",
     [](Recipe& recipe, const Setting& value) { recipe.grass_mesh = value.path(); }},
    {"grass-texture", "FILE.png", grass_group, "The tuft's alpha-tested texture.",
     [](Recipe& recipe, const Setting& value) { recipe.grass_texture = value.path(); }},

    {"channel", "r|g|b|a|luma", reading_group, "The image channel that holds height. Default: r.",
     [](Recipe& recipe, const Setting& value) {
         recipe.read.channel = parse_enum<Channel>(value.text, {"r", "g", "b", "a", "luma"});
     }},
    {"encoding", "grey|terrain-rgb|terrarium|rgb24", reading_group,
     "How heights are packed into colours. Default: grey.",
     [](Recipe& recipe, const Setting& value) {
         recipe.read.encoding = parse_enum<Encoding>(value.text, {"grey", "terrain-rgb", "terrarium", "rgb24"});
     }},
    {"raw", "WxH:TYPE", reading_group,
     "The shape of a headerless file, and its type: u8, u16, i16 or f32, then le or be. Default: square, by "
     "extension and length.",
     [](Recipe& recipe, const Setting& value) { recipe.read.raw = parse_raw_layout(value.text); }},
    {"up", "y|z", reading_group, "An OBJ's up axis. Default: found from its faces.",
     [](Recipe& recipe, const Setting& value) {
         recipe.read.up = parse_enum<UpAxis>(value.text, {"y", "z"});
     }},
    {"nodata", "V", reading_group, "The value that means unknown. Default: the file's tag.",
     [](Recipe& recipe, const Setting& value) {
         // NaN is a void already, but it is how many rasters' descriptions give their nodata.
         if (lower_case(value.text) != "nan") recipe.read.nodata = parse_number(value.text);
     }},

    {"voids", "fill|floor|cut", filter_group,
     "Fills unknown samples smoothly, drops them to the lowest height, or ends the model at them. Default: fill.",
     [](Recipe& recipe, const Setting& value) {
         recipe.shape.voids = parse_enum<Voids>(value.text, {"fill", "floor", "cut"});
         recipe.region.trims_voids = recipe.shape.voids == Voids::cut;
     }},
    {"deterrace", "", filter_group, "Smooths the steps of an 8-bit source, moving no sample more than half a level.",
     [](Recipe& recipe, const Setting& value) { recipe.shape.deterrace = parse_switch(value.text); }},
    {"invert", "", filter_group, "Makes dark high and light low.",
     [](Recipe& recipe, const Setting& value) { recipe.shape.invert = parse_switch(value.text); }},
    {"blur", "SIGMA", filter_group, "A Gaussian blur, in source samples.",
     [](Recipe& recipe, const Setting& value) {
         if (!is_off(value.text)) recipe.shape.blur = parse_number(value.text, 0, 1000);
     }},
    {"gamma", "G", filter_group, "Raises heights, taken from 0 to 1, to this power.",
     [](Recipe& recipe, const Setting& value) {
         if (!is_off(value.text)) recipe.shape.gamma = parse_number(value.text, 0.01, 100);
     }},
    {"border", "LEN", filter_group, "A flat margin of this width around the terrain.",
     [](Recipe& recipe, const Setting& value) {
         if (!is_off(value.text)) recipe.shape.border = parse_length_from(value.text, 0);
     }},
};

}  // namespace

std::span<const Option> recipe_options() {
    return option_table;
}

}  // namespace terrabake
