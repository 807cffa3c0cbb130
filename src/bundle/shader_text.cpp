#include "bundle/shader_text.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <stdexcept>
#include <utility>
#include <vector>

#include "bundle/embedded.h"

namespace terrabake::bundle {
namespace {

constexpr std::string_view word_letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/// GLSL ES allows `const` only for what the compiler can work out.
constexpr std::pair<std::string_view, std::string_view> glsl_words[] = {
    {"float2", "vec2"}, {"float3", "vec3"}, {"float4", "vec4"},       {"lerp", "mix"},   {"frac", "fract"},
    {"ddx", "dFdx"},    {"ddy", "dFdy"},    {"rsqrt", "inversesqrt"}, {"atan2", "atan"}, {"const", ""}};

/// Names that are free in C++ and HLSL, and in GLSL are reserved or those of functions that the hosts call.
constexpr std::string_view glsl_reserved[] = {"active",   "attribute", "buffer",    "cast",   "common", "external",
                                              "filter",   "fixed",     "flat",      "fract",  "input",  "invariant",
                                              "layout",   "mix",       "partition", "output", "patch",  "precision",
                                              "resource", "smooth",    "texture",   "varying"};

std::string_view take_line(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    return line;
}

std::string_view take_word(std::string_view& text) {
    const std::string_view word = text.substr(0, text.find_first_not_of(word_letters));
    text.remove_prefix(word.size());
    return word;
}

std::string glsl_line(std::string_view line) {
    std::string translated;
    while (!line.empty() && !line.starts_with("//")) {
        const std::string_view word = take_word(line);
        const auto* change = std::ranges::find(glsl_words, word, &std::pair<std::string_view, std::string_view>::first);
        translated += change == std::end(glsl_words) ? word : change->second;
        if (std::ranges::count(glsl_reserved, word) != 0) translated += '_';
        if (word.empty()) translated += line.front();
        if (word.empty() || (word == "const" && line.starts_with(' '))) line.remove_prefix(1);
    }
    return translated.append(line);
}

struct Member {
    std::string type;  ///< As HLSL has it.
    std::string name;
    int count = 0;  ///< Of an array.
};

/// Members stand one on a line, four spaces in, which is how the viewer's build finds them too.
std::vector<Member> members_of(std::string_view type) {
    std::string_view text =
        embedded_text(type == "ShadingConstants" ? "src/core/shading_constants.h" : "src/shading/types.hlsli");
    text = text.substr(std::min(text.find(fmt::format("struct {} {{", type)), text.size()));
    text = text.substr(0, text.find("\n};"));
    std::vector<Member> members;
    while (!text.empty()) {
        std::string_view line = take_line(text);
        if (!line.starts_with("    ")) continue;
        line.remove_prefix(line.starts_with("    glm::") ? 9 : 4);
        Member member{std::string(take_word(line))};
        if (member.type.empty() || line.empty()) continue;
        if (member.type.starts_with("vec")) member.type.replace(0, 3, "float");
        line.remove_prefix(1);
        member.name = take_word(line);
        if (line.starts_with('[')) member.count = std::stoi(std::string(line.substr(1)));
        members.push_back(std::move(member));
    }
    return members;
}

template <class Number>
Number take_number(std::span<const std::byte>& bytes) {
    if (bytes.size() < sizeof(Number)) throw std::logic_error("the shading's constants are not as their source says");
    Number number;
    std::memcpy(&number, bytes.data(), sizeof(Number));
    bytes = bytes.subspan(sizeof(Number));
    return number;
}

Json take_value(std::string_view type, std::span<const std::byte>& bytes) {
    if (type == "uint") return take_number<std::uint32_t>(bytes);
    if (type == "float") return short_number(take_number<float>(bytes));
    Json value;
    if (type.starts_with("float")) {
        for (char i = '0'; i < type.back(); ++i) value.push_back(take_value("float", bytes));
        return value;
    }
    for (const Member& member : members_of(type)) {
        if (member.count == 0) value[member.name] = take_value(member.type, bytes);
        for (int i = 0; i < member.count; ++i) value[member.name].push_back(take_value(member.type, bytes));
    }
    return value;
}

}  // namespace

std::string shader_text(std::string_view name, ShaderLanguage language,
                        const std::map<std::string, std::string>& generated) {
    const auto made = generated.find(std::string(name));
    const std::string path = fmt::format("{}/{}", name.starts_with("shading/") ? "src" : "engines/shaders", name);
    std::string_view source = made != generated.end() ? made->second : embedded_text(path);
    if (source.empty()) throw std::logic_error(path + " was not built into the program");

    const bool is_translated = language == ShaderLanguage::glsl && name.ends_with(".hlsli");
    constexpr std::string_view directive = "#include \"";
    std::string text;
    while (!source.empty()) {
        std::string_view line = take_line(source);
        if (line.starts_with(directive)) {
            line.remove_prefix(directive.size());
            text += shader_text(line.substr(0, line.find('"')), language, generated);
        } else {
            text += is_translated ? glsl_line(line) : line;
        }
        text += '\n';
    }
    return text;
}

std::string tuning_declaration() {
    std::string text = "struct ShadingConstants {\n";
    for (const Member& member : members_of("ShadingConstants"))
        text += fmt::format("    {} {};\n", member.type, member.name);
    return text + "};\n";
}

Json constants_json(std::string_view type, std::span<const std::byte> bytes) {
    Json value = take_value(type, bytes);
    if (!bytes.empty()) throw std::logic_error(fmt::format("{} has a member that its source does not show", type));
    return value;
}

std::string constants_initialiser(std::string_view type, const Json& value) {
    if (type == "uint") return value.dump() + "U";
    if (value.is_number()) return Json(value.get<double>()).dump();
    std::vector<std::string> parts;
    if (value.is_array()) {
        for (const Json& number : value) parts.push_back(constants_initialiser("float", number));
        return fmt::format("{}({})", type, fmt::join(parts, ", "));
    }
    for (const Member& member : members_of(type)) {
        const Json& own = value.at(member.name);
        std::vector<std::string> items;
        for (int i = 0; i < member.count; ++i) items.push_back(constants_initialiser(member.type, own.at(i)));
        const std::string text =
            items.empty() ? constants_initialiser(member.type, own) : fmt::format("{{{}}}", fmt::join(items, ", "));
        parts.push_back(fmt::format("    /* {} */ {}", member.name, text));
    }
    return fmt::format("{{\n{}\n}}", fmt::join(parts, ",\n"));
}

}  // namespace terrabake::bundle
