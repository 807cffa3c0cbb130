#include <fmt/format.h>

#include <span>
#include <string>
#include <utility>

#include "bundle/embedded.h"
#include "bundle/sections.h"
#include "bundle/shader_text.h"
#include "core/shading_constants.h"
#include "core/view.h"
#include "core/weights.h"
#include "field/sun_shadow.h"
#include "shading/constants.h"

namespace terrabake::bundle {
namespace {

template <class Constants>
Json members_json(std::string_view type, const Constants& constants) {
    return constants_json(type, std::as_bytes(std::span(&constants, 1)));
}

/// As literals, they let the compiler leave out every layer, map and branch that this terrain does not have.
std::string literal_constants(const Json& shading) {
    return fmt::format(
        "static const ShadingConstants tuning = {};\n"
        "static const TerrainConstants terrain = {};\n"
        "static FrameConstants frame = {};\n",
        constants_initialiser("ShadingConstants", shading["tuning"]),
        constants_initialiser("TerrainConstants", shading["terrain"]),
        constants_initialiser("FrameConstants", shading["frame"]));
}

std::string shader_declarations(const Terrain& terrain) {
    return fmt::format("{}#define LAYER_COUNT {}\n\n{}",
                       shading::has_plain_layers(terrain) ? "#define PLAIN_LAYERS\n" : "", layer_count(terrain),
                       tuning_declaration());
}

/// Unity binds no arrays of textures. The number is a literal at every call, so only one fetch is left of each.
std::string layer_readers(const Json& layers) {
    std::string text;
    for (const auto& [name, key] :
         {std::pair{"layer_colours", "colour"}, {"layer_normals", "normal"}, {"layer_roughness", "roughness_map"}}) {
        std::string fetches;
        for (std::size_t i = 0; i < layers.size(); ++i) {
            if (layers[i][key].is_null()) continue;
            text += fmt::format("Texture2D {}_{};\n", name, i);
            fetches += fmt::format("    if (i == {1}) texel = READ_TILE({0}_{1}, at);\n", name, i);
        }
        text +=
            fmt::format("\nfloat4 {}(int i, Footprint at) {{\n    float4 texel = 1.0F;\n{}    return texel;\n}}\n\n",
                        name, fetches);
    }
    return text;
}

}  // namespace

void add_shading(Contents& contents, const Terrain& terrain) {
    const ViewOptions usual;
    const glm::vec3 sun = direction_to(usual.sun_azimuth, usual.sun_elevation);
    const FloorShadow floor = floor_shadow(terrain);
    const Json shading{
        {"sun_shadow", contents.add_picture("sun-shadow.png", [&terrain, sun] { return sun_shadow(terrain, sun); })},
        {"floor_shadow", contents.add_grey("floor-shadow.png", [floor] { return floor.picture; })},
        {"tuning", members_json("ShadingConstants", shading_constants(terrain))},
        {"terrain", members_json("TerrainConstants", shading::terrain_constants(terrain, sun, floor.side))},
        {"frame", members_json("FrameConstants",
                               shading::frame_constants(View{}, ViewMode::shaded, 0, terrain.look == Look::life))}};

    const std::map<std::string, std::string> generated{
        {"generated/declarations.hlsli", shader_declarations(terrain)},
        {"generated/layers.hlsl", layer_readers(contents.manifest["layers"])},
        {"generated/constants.hlsl", literal_constants(shading)}};
    const auto add_shader = [&](const std::string& name, ShaderLanguage language) {
        return contents.add("shaders/" + name, [=] { return shader_text(name, language, generated); });
    };
    contents.manifest["shaders"] = {{"hlsl", add_shader("terrabake.hlsl", ShaderLanguage::hlsl)},
                                    {"glsl_vertex", add_shader("terrabake.vert", ShaderLanguage::glsl)},
                                    {"glsl_fragment", add_shader("terrabake.frag", ShaderLanguage::glsl)},
                                    {"three", "three/terrabake.js"},
                                    {"unity", "unity/Terrabake.shader"}};
    contents.manifest["shading"] = shading;

    for (const EmbeddedFile& file : embedded_files()) {
        const std::string_view path = file.path;
        if (!path.starts_with("engines/three/") && !path.starts_with("engines/unity/")) continue;
        contents.add(std::string(path.substr(path.find('/') + 1)), [text = file.text] { return std::string(text); });
    }
}

}  // namespace terrabake::bundle
