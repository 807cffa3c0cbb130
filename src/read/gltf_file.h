// glTF 2.0 through tinygltf, which checks neither the names of files nor where an accessor points.
#pragma once

#include <tiny_gltf.h>

#include <filesystem>
#include <glm/vec4.hpp>
#include <string_view>
#include <vector>

#include "read/bytes.h"

namespace terrabake {

[[noreturn]] void refuse_gltf(std::string_view cause);

/// One of a list that the file numbers.
template <class Item>
const Item& gltf_item(const std::vector<Item>& list, int number) {
    if (number < 0 || static_cast<std::size_t>(number) >= list.size())
        refuse_gltf("it refers to something that it lacks");
    return list[number];
}

/// No picture is decoded, and none in a file of its own is read. The buffers' files are added to `files`.
tinygltf::Model parse_gltf(Bytes file, const std::filesystem::path& folder, std::vector<std::filesystem::path>& files);

Bytes gltf_view_bytes(const tinygltf::Model& gltf, int view);

/// Of any component type. Components that it does not have are 1.
std::vector<glm::vec4> read_accessor(const tinygltf::Model& gltf, int number);

}  // namespace terrabake
