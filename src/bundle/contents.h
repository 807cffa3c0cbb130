#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <nlohmann/json.hpp>
#include <ostream>
#include <string>
#include <string_view>

#include "bundle/bundle.h"
#include "core/image.h"

namespace terrabake::bundle {

using Json = nlohmann::ordered_json;

/// A bundle's manifest, and its files, which are named first and then made side by side. Each `add` returns the name,
/// for the manifest. What a maker refers to must last until `make_files`.
class Contents {
public:
    std::string add(const std::string& name, std::function<std::string()> make);
    std::string add_stream(const std::string& name, std::function<void(std::ostream&)> write);

    /// RGB, or RGBA if any pixel is not opaque.
    std::string add_picture(const std::string& name, std::function<Image()> make);
    /// The red channel.
    std::string add_grey(const std::string& name, std::function<Image()> make);
    /// The largest level, as grey if it has one channel. Null for no texture.
    Json add_texture(const std::string& name, const Texture& texture);

    Json names() const;
    void make_files(const BundleSink& sink) const;

    Json manifest;

private:
    std::map<std::string, std::function<std::string()>> makers_;
};

/// The start of a file's name for the layer or species of this number, from 0. Only the name's ASCII letters and digits
/// are kept, so it is safe on every system and in a URL, and the number keeps it apart from the others.
std::string file_stem(std::size_t number, std::string_view name);

/// With no more digits than a float has.
Json short_number(float value);

}  // namespace terrabake::bundle
