#include "bundle/contents.h"

#include <fmt/format.h>
#include <tbb/parallel_for_each.h>

#include <cmath>
#include <sstream>
#include <utility>

#include "core/units.h"
#include "tbk/picture/block_codec.h"
#include "write/png.h"

namespace terrabake::bundle {

std::string Contents::add(const std::string& name, std::function<std::string()> make) {
    makers_[name] = std::move(make);
    return name;
}

std::string Contents::add_stream(const std::string& name, std::function<void(std::ostream&)> write) {
    return add(name, [write = std::move(write)] {
        std::ostringstream out;
        out.exceptions(std::ios::badbit);
        write(out);
        return std::move(out).str();
    });
}

std::string Contents::add_picture(const std::string& name, std::function<Image()> make) {
    return add(name, [make = std::move(make)] { return encode_png(make()); });
}

std::string Contents::add_grey(const std::string& name, std::function<Image()> make) {
    return add(name, [make = std::move(make)] { return encode_png(make(), 1); });
}

Json Contents::add_texture(const std::string& name, const Texture& texture) {
    if (texture.levels.empty()) return nullptr;
    const auto make = [&texture] { return decompress_level(texture, 0); };
    return texture.format == TextureFormat::bc4 ? add_grey(name, make) : add_picture(name, make);
}

Json Contents::names() const {
    Json names = Json::array();
    for (const auto& [name, make] : makers_) names.push_back(name);
    return names;
}

void Contents::make_files(const BundleSink& sink) const {
    tbb::parallel_for_each(makers_, [&](const auto& file) { sink(file.first, file.second()); });
}

std::string file_stem(std::size_t number, std::string_view name) {
    constexpr std::size_t longest = 32;
    std::string stem = fmt::format("{}-", number);
    for (const char letter : lower_case(name.substr(0, longest))) {
        const bool is_kept = (letter >= 'a' && letter <= 'z') || (letter >= '0' && letter <= '9');
        if (is_kept || stem.back() != '-') stem += is_kept ? letter : '-';
    }
    if (stem.back() == '-') stem.pop_back();
    return stem;
}

Json short_number(float value) {
    return std::isfinite(value) ? Json::parse(fmt::format("{}", value)) : Json(0);
}

}  // namespace terrabake::bundle
