#include "place/feature_colours.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "core/file_bytes.h"
#include "core/units.h"
#include "read/gdal_library.h"

namespace terrabake {
namespace {

using KmlNode = GdalLibrary::XmlNode;

// Those of Garmin's devices, and the commonest of the web's.
constexpr std::array<std::pair<std::string_view, std::string_view>, 21> colour_names{{
    {"black", "000000"},     {"white", "ffffff"},      {"red", "ff0000"},         {"green", "008000"},
    {"blue", "0000ff"},      {"yellow", "ffff00"},     {"magenta", "ff00ff"},     {"cyan", "00ffff"},
    {"orange", "ffa500"},    {"purple", "800080"},     {"brown", "a52a2a"},       {"gray", "808080"},
    {"grey", "808080"},      {"darkred", "8b0000"},    {"darkgreen", "006400"},   {"darkblue", "00008b"},
    {"darkcyan", "008b8b"},  {"darkyellow", "8b8b00"}, {"darkmagenta", "8b008b"}, {"darkgray", "555555"},
    {"lightgray", "d3d3d3"},
}};

Features::Colour colour_of_digits(std::string_view digits) {
    std::uint32_t value = 0;
    const char* end = digits.data() + digits.size();
    if (std::from_chars(digits.data(), end, value, 16).ptr != end) return std::nullopt;
    const auto part = [&](int shift, std::uint32_t most) {
        return static_cast<std::uint8_t>((value >> shift & most) * (255 / most));
    };
    if (digits.size() == 3) return std::array{part(8, 15), part(4, 15), part(0, 15)};
    if (digits.size() == 6) return std::array{part(16, 255), part(8, 255), part(0, 255)};
    return std::nullopt;
}

struct KmlStyles {
    std::map<std::string, const KmlNode*> by_address;
    std::vector<const KmlNode*> placemarks;

    void gather(const KmlNode* node, int depth) {
        for (; node && depth < 64; node = node->next) {
            const std::string_view name = node->value;
            if (name == "Placemark") placemarks.push_back(node);
            if (name == "Style" || name == "StyleMap") by_address[std::string("#").append(value_in(node, "id"))] = node;
            gather(node->child, depth + 1);
        }
    }

    Features::Colour colour_of(const KmlNode* placemark) const {
        const KmlNode* style = load_gdal().CPLGetXMLNode(placemark, "Style");
        if (!style) style = at(value_in(placemark, "styleUrl"));
        if (style && std::string_view(style->value) == "StyleMap") style = at(value_in(style, "Pair.styleUrl"));
        const bool is_point = load_gdal().CPLGetXMLNode(placemark, "Point") != nullptr;
        // Alpha, blue, green, red.
        const std::string digits = style ? value_in(style, is_point ? "IconStyle.color" : "LineStyle.color") : "";
        Features::Colour colour = digits.size() == 8 ? colour_of_digits(digits.substr(2)) : std::nullopt;
        if (colour) std::ranges::reverse(*colour);
        return colour;
    }

    const KmlNode* at(const std::string& address) const {
        const auto style = by_address.find(address);
        return style == by_address.end() ? nullptr : style->second;
    }

    static std::string value_in(const KmlNode* node, const char* path) {
        return load_gdal().CPLGetXMLValue(node, path, "");
    }
};

}  // namespace

Features::Colour colour_named(std::string_view text) {
    std::string name = lower_case(text);
    if (const std::size_t tag = name.find("color>"); tag != std::string::npos) {
        name = name.substr(tag + 6, name.find('<', tag) - tag - 6);
    }
    std::erase_if(name, [](char c) { return c == '#' || c == ' '; });
    for (const auto& [known, digits] : colour_names) {
        if (name == known) return colour_of_digits(digits);
    }
    return colour_of_digits(name);
}

NamedColours kml_colours(const std::filesystem::path& path) {
    const GdalLibrary& gdal = load_gdal();
    const std::vector<std::byte> bytes = read_file_bytes(path, std::uint64_t{1} << 30);
    const std::string text(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    const std::unique_ptr<KmlNode, void (*)(KmlNode*)> root(gdal.CPLParseXMLString(text.c_str()),
                                                            gdal.CPLDestroyXMLNode);
    KmlStyles styles;
    styles.gather(root.get(), 0);
    NamedColours colours;
    for (const KmlNode* placemark : styles.placemarks) {
        colours.emplace(KmlStyles::value_in(placemark, "name"), styles.colour_of(placemark));
    }
    return colours;
}

}  // namespace terrabake
