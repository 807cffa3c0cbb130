// The shading's one source, as the text of other hosts' shaders.
#pragma once

#include <cstddef>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "bundle/contents.h"

namespace terrabake::bundle {

enum class ShaderLanguage { hlsl, glsl };

/// A file of engines/shaders/ with all that it includes, from there, from src/ or from `generated`. For GLSL, the
/// .hlsli files are translated from the subset that shading/language.h describes.
std::string shader_text(std::string_view name, ShaderLanguage language,
                        const std::map<std::string, std::string>& generated);

/// The declaration of ShadingConstants, from the C++ one.
std::string tuning_declaration();

/// The members of ShadingConstants or of a struct of shading/types.hlsli, whose value has these bytes.
Json constants_json(std::string_view type, std::span<const std::byte> bytes);

/// The same as an HLSL initialiser.
std::string constants_initialiser(std::string_view type, const Json& value);

}  // namespace terrabake::bundle
