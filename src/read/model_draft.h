// A model as its file describes it, before any picture is decoded. Errors leave the file's name to the caller.
#pragma once

#include <cstddef>
#include <filesystem>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include "core/remarks.h"
#include "read/bytes.h"

namespace terrabake {

struct ModelDraft {
    struct Corner {
        glm::vec3 position{0};
        glm::vec3 normal{0};  ///< Of any length. Zero takes its triangle's.
        glm::vec2 uv{0};      ///< From the top left.
        glm::vec3 colour{1};  ///< Linear.
    };

    struct Part {
        std::vector<Corner> corners;  ///< Three to a triangle.
        int picture = -1;             ///< Among `pictures`, as `opacity` is.
        int opacity = -1;             ///< A picture whose alpha, or else whose grey, stands for the other's alpha.
        std::optional<float> cutoff;  ///< The alpha below which nothing is drawn.
    };

    std::vector<Part> parts;
    std::vector<std::variant<std::filesystem::path, std::vector<std::byte>>> pictures;
    std::vector<std::filesystem::path> files;  ///< Other than pictures.
};

/// `folder` is the file's.
ModelDraft draft_of_obj(Bytes file, const std::filesystem::path& folder, Remarks& remarks);
ModelDraft draft_of_gltf(Bytes file, const std::filesystem::path& folder);

/// Where a name in a model leads, which is never out of `folder`. Exporters write the paths of the artist's own
/// machine, so failing that the bare name is tried there and in "textures". Nothing if it is in neither.
std::optional<std::filesystem::path> find_named_file(const std::filesystem::path& folder, std::string_view name);

[[noreturn]] void refuse_named_file(std::string_view name);

/// Throws Error past the limits.
void check_model_size(std::size_t triangles, std::size_t materials);

}  // namespace terrabake
