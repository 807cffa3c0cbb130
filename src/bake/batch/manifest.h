#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "bake/batch/gates.h"
#include "bake/formats.h"
#include "bake/recipe.h"

namespace terrabake {

/// One terrain, and what a manifest wants made of it.
struct Job {
    std::string name;                           ///< Its outputs' path within `out`, without their extensions.
    std::string origin;                         ///< The manifest and the line that ask for it.
    std::vector<std::filesystem::path> inputs;  ///< One file, or the files and folders of a mosaic.
    Recipe recipe;
    std::map<std::string, std::string> options;  ///< What `recipe` and `outputs` were made from, as typed.
    std::vector<Output> outputs;                 ///< In the order of Format.
    std::filesystem::path record;
    std::vector<std::filesystem::path> files_read;  ///< The first input first.
    Gates gates;
    std::string failure;  ///< Why it cannot be baked, if that is known already.
};

struct Manifest {
    std::filesystem::path path;
    std::filesystem::path out;
    std::vector<Job> jobs;
};

/// Throws Error for an unknown key, a bad value, a pattern that matches nothing, two terrains with one output, or an
/// output that is also an input. Writes nothing.
Manifest read_manifest(const std::filesystem::path& path);

/// Throws Error if writing one of `reports` would replace a file that the manifest reads or makes.
void check_report_paths(const Manifest& manifest, const std::vector<std::filesystem::path>& reports);

}  // namespace terrabake
