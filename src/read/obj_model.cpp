// An OBJ with the colours and pictures of its MTL files.
#include <fmt/format.h>
#include <tiny_obj_loader.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <string>

#include "core/file_bytes.h"
#include "core/limits.h"
#include "read/model_draft.h"
#include "read/obj.h"
#include "read/text.h"

namespace terrabake {
namespace {

namespace fs = std::filesystem;

// As modelling programs show a surface that has no material.
constexpr float default_grey = 0.5F;

struct MtlMaterial {
    tinyobj::material_t values;
    fs::path below;  ///< Its file's folder, from the model's.
};

// A line may give one name with spaces in it, or several names.
std::vector<fs::path> find_libraries(const fs::path& folder, std::string_view line) {
    if (const std::optional<fs::path> whole = find_named_file(folder, line)) return {*whole};
    std::vector<fs::path> found;
    for (std::string_view word = take_word(line); !word.empty(); word = take_word(line)) {
        if (const std::optional<fs::path> file = find_named_file(folder, word)) found.push_back(*file);
    }
    return found;
}

void read_library(const fs::path& file, const fs::path& folder, std::map<std::string, MtlMaterial>& materials) {
    if (fs::is_empty(file)) return;
    const std::vector<std::byte> bytes = read_file_bytes(file, limits::mtl_file_bytes);
    // For its handling of a byte-order mark and of UTF-16.
    TextLines lines(bytes);
    std::string text;
    while (const std::optional<std::string_view> line = lines.next()) (text += *line) += '\n';
    std::istringstream stream(text);
    std::map<std::string, int> numbers;
    std::vector<tinyobj::material_t> list;
    std::string unheard;
    tinyobj::LoadMtl(&numbers, &list, &stream, &unheard, &unheard);
    const fs::path below = (fs::path(".") / file.parent_path()).lexically_relative(fs::path(".") / folder);
    for (tinyobj::material_t& values : list) {
        const std::string name(trimmed(values.name));
        materials.try_emplace(name, MtlMaterial{std::move(values), below});
    }
}

int add_picture(ModelDraft& draft, const fs::path& folder, const fs::path& below, const std::string& name) {
    if (name.empty()) return -1;
    std::optional<fs::path> file = find_named_file(folder, path_text(below / name));
    if (!file) refuse_named_file(name);
    const auto known = std::ranges::find(draft.pictures, decltype(draft.pictures)::value_type(*file));
    const auto number = static_cast<int>(known - draft.pictures.begin());
    if (known == draft.pictures.end()) draft.pictures.emplace_back(std::move(*file));
    return number;
}

}  // namespace

ModelDraft draft_of_obj(Bytes file, const fs::path& folder, Remarks& remarks) {
    const ObjContent obj = parse_obj(file, ObjParts::all);
    ModelDraft draft;
    std::map<std::string, MtlMaterial> materials;
    for (const std::string& line : obj.libraries) {
        for (const fs::path& library : find_libraries(folder, line)) {
            if (std::ranges::count(draft.files, library) != 0) continue;
            read_library(draft.files.emplace_back(library), folder, materials);
        }
    }

    std::map<std::string, std::size_t> part_numbers;
    std::vector<glm::vec3> colours;
    const auto part_of_material = [&](const std::string& name) {
        const auto [entry, is_new] = part_numbers.try_emplace(name, draft.parts.size());
        if (!is_new) return entry->second;
        check_model_size(obj.triangles.size(), part_numbers.size());
        ModelDraft::Part& part = draft.parts.emplace_back();
        glm::vec3& colour = colours.emplace_back(default_grey);
        if (const auto found = materials.find(name); found != materials.end()) {
            const auto& [values, below] = found->second;
            part.picture = add_picture(draft, folder, below, values.diffuse_texname);
            part.opacity = add_picture(draft, folder, below, values.alpha_texname);
            part.cutoff = 0.5F;
            // Beside a picture, exporters leave whatever colour the material had before.
            colour =
                part.picture >= 0 ? glm::vec3(1) : glm::vec3(values.diffuse[0], values.diffuse[1], values.diffuse[2]);
        } else if (!name.empty()) {
            remarks.warnings.push_back(
                fmt::format("its material {} is in no MTL file in its folder, and is grey; copy that file beside it",
                            quoted_word(name)));
        }
        return entry->second;
    };

    const std::vector<glm::dvec3> smooth_normals = smooth_obj_normals(obj);
    auto next_run = obj.material_runs.begin();
    std::size_t part = 0;
    std::string material;
    for (std::size_t i = 0; i < obj.triangles.size(); ++i) {
        bool starts_run = i == 0;
        for (; next_run != obj.material_runs.end() && next_run->first_corner <= obj.triangles[i][0]; ++next_run) {
            material = next_run->name;
            starts_run = true;
        }
        if (starts_run) part = part_of_material(material);
        for (const std::uint32_t corner : obj.triangles[i]) {
            const std::uint32_t position = obj.corner_positions[corner];
            const std::uint32_t normal = obj.corner_normals[corner];
            const glm::vec2 uv =
                obj.corner_uvs[corner] == no_obj_index ? glm::vec2(0) : obj.uvs[obj.corner_uvs[corner]];
            draft.parts[part].corners.push_back(
                {obj.positions[position],
                 normal == no_obj_index ? glm::vec3(smooth_normals[position]) : obj.normals[normal],
                 {uv.x, 1 - uv.y},
                 colours[part]});
        }
    }
    return draft;
}

}  // namespace terrabake
