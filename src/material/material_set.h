#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace terrabake {

/// Layers, their images and the rules that weight them, as a TOML file describes them.
struct MaterialSet {
    std::vector<std::filesystem::path> files;  ///< Every file that it was read from; none for a built-in set.
};

/// The names of the sets that are compiled into the program.
std::vector<std::string> builtin_material_names();

/// A built-in set by name, or else a TOML file with the images that it names.
MaterialSet load_material_set(const std::string& name_or_path);

}  // namespace terrabake
