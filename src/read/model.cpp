#include "read/model.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <glm/geometric.hpp>
#include <map>
#include <new>
#include <tuple>

#include "core/colour.h"
#include "core/file_bytes.h"
#include "core/limits.h"
#include "core/units.h"
#include "read/companions.h"
#include "read/images.h"
#include "read/model_draft.h"
#include "read/naming_errors.h"
#include "read/read.h"
#include "read/text.h"

namespace terrabake {
namespace {

namespace fs = std::filesystem;

ModelDraft read_draft(const fs::path& path, Remarks& remarks) {
    const std::vector<std::byte> file = read_file_bytes(path, limits::model_file_bytes);
    const std::string extension = extension_of(path);
    if (text_of(file).starts_with("glTF") || extension == ".gltf" || extension == ".glb") {
        return draft_of_gltf(file, path.parent_path());
    }
    if (extension != ".obj") throw Error("a species' mesh must be OBJ, GLB or glTF; export it as one of those");
    return draft_of_obj(file, path.parent_path(), remarks);
}

Image decode_model_picture(const std::variant<fs::path, std::vector<std::byte>>& source) {
    if (const auto* path = std::get_if<fs::path>(&source)) return read_picture(*path);
    const auto& bytes = std::get<std::vector<std::byte>>(source);
    const SizeCheck check = picture_size_check(limits::picture_side);
    try {
        if (text_of(bytes).starts_with("\x89PNG\r\n\x1A\n")) return picture_from_pixels(decode_png(bytes, check));
        if (text_of(bytes).starts_with("\xFF\xD8\xFF")) return picture_from_pixels(decode_jpeg(bytes, check));
        throw Error("it is neither PNG nor JPEG; export the model with one of those");
    } catch (const Error& error) {
        throw Error(fmt::format("a picture in it: {}", error.what()));
    }
}

void take_alpha(Image& image, const Image& opacity) {
    const bool has_alpha = std::ranges::any_of(opacity.pixels, [](const Rgba8& pixel) { return pixel[3] != 255; });
    for (int y = 0; y < image.height; ++y) {
        for (int x = 0; x < image.width; ++x) {
            const Rgba8& pixel = opacity.at((2 * x + 1) * opacity.width / (2 * image.width),
                                            (2 * y + 1) * opacity.height / (2 * image.height));
            image.at(x, y)[3] = pixel[has_alpha ? 3 : 0];
        }
    }
}

Model::Picture picture_of(const ModelDraft& draft, const ModelDraft::Part& part) {
    Model::Picture picture{decode_model_picture(draft.pictures.at(part.picture >= 0 ? part.picture : part.opacity))};
    Image& image = picture.image;
    if (part.picture < 0) {
        take_alpha(image, Image(image));
        for (Rgba8& pixel : image.pixels) pixel = {255, 255, 255, pixel[3]};
    } else if (part.opacity >= 0 && part.opacity != part.picture) {
        take_alpha(image, decode_model_picture(draft.pictures.at(part.opacity)));
    }
    // The cutoff is moved to one half, and the ends stay.
    const float cutoff = std::clamp(part.cutoff.value_or(0), 0.0F, 0.999F);
    const auto share = [](const Rgba8& pixel) { return static_cast<float>(pixel[3]) / 255; };
    picture.is_cutout = std::ranges::any_of(image.pixels, [&](const Rgba8& pixel) { return share(pixel) < cutoff; });
    for (Rgba8& pixel : image.pixels) {
        const float over = share(pixel) - cutoff;
        pixel[3] = picture.is_cutout ? to_byte(0.5F + 0.5F * over / (over < 0 ? cutoff : 1 - cutoff)) : 255;
    }
    return picture;
}

bool is_usable(const ModelDraft::Corner& corner) {
    const auto size = [](const glm::vec3& v) { return std::abs(v.x) + std::abs(v.y) + std::abs(v.z); };
    return size(corner.position) + size({corner.uv, 0}) + size(corner.colour) < 1e9F;
}

// Corners that are alike become one vertex, and triangles of no area are dropped.
SpeciesPart weld_part(const std::vector<ModelDraft::Corner>& corners) {
    SpeciesPart part;
    std::map<decltype(std::tuple(SpeciesVertex().position, SpeciesVertex().normal, SpeciesVertex().uv, Rgba8())),
             std::uint32_t>
        numbers;
    if (!std::ranges::all_of(corners, is_usable)) throw Error("a vertex has no usable value; export the model again");
    for (std::size_t first = 0; first + 2 < corners.size(); first += 3) {
        const glm::dvec3 origin = corners[first].position;
        const glm::dvec3 face = glm::cross(glm::dvec3(corners[first + 1].position) - origin,
                                           glm::dvec3(corners[first + 2].position) - origin);
        if (!std::isnormal(glm::length(face))) continue;
        for (std::size_t i = first; i < first + 3; ++i) {
            const auto& [p, given, uv, colour] = corners[i];
            const glm::vec3 n =
                glm::normalize(std::isnormal(glm::length(glm::dvec3(given))) ? glm::dvec3(given) : face);
            const SpeciesVertex vertex{{p.x, p.y, p.z},
                                       {n.x, n.y, n.z},
                                       {uv.x, uv.y},
                                       {srgb_byte(colour.r), srgb_byte(colour.g), srgb_byte(colour.b), 255}};
            const auto [entry, is_new] = numbers.try_emplace({vertex.position, vertex.normal, vertex.uv, vertex.colour},
                                                             static_cast<std::uint32_t>(part.vertices.size()));
            if (is_new) part.vertices.push_back(vertex);
            part.indices.push_back(entry->second);
        }
    }
    return part;
}

Model model_of(const ModelDraft& draft) {
    Model model;
    std::map<std::tuple<int, int, std::optional<float>>, std::int32_t> picture_numbers;
    std::uint64_t pixels = 0;
    for (const ModelDraft::Part& drafted : draft.parts) {
        SpeciesPart part = weld_part(drafted.corners);
        if (part.indices.empty()) continue;
        if (drafted.picture >= 0 || drafted.opacity >= 0) {
            const auto [entry, is_new] = picture_numbers.try_emplace({drafted.picture, drafted.opacity, drafted.cutoff},
                                                                     static_cast<std::int32_t>(model.pictures.size()));
            if (is_new) pixels += model.pictures.emplace_back(picture_of(draft, drafted)).image.pixels.size();
            if (pixels > limits::model_pixels) {
                throw Error(fmt::format("its pictures are past the limit of {} pixels in all; shrink them",
                                        limits::model_pixels));
            }
            part.texture = entry->second;
            part.is_foliage = model.pictures[part.texture].is_cutout;
        }
        model.parts.push_back(std::move(part));
    }
    if (model.parts.empty()) throw Error("it has no triangle; export it again with its mesh");
    return model;
}

// Windows, where many models are made, takes no notice of letter case.
std::optional<fs::path> find_below(fs::path found, const fs::path& relative) {
    for (const fs::path& step : relative) {
        std::error_code failure;
        fs::path name = step;
        if (!fs::exists(found / step, failure)) {
            name.clear();
            for (const fs::directory_entry& entry : fs::directory_iterator(found.empty() ? "." : found, failure)) {
                const fs::path other = entry.path().filename();
                if (lower_case(path_text(other)) == lower_case(path_text(step))) name = std::max(name, other);
            }
            if (name.empty()) return std::nullopt;
        }
        found /= name;
    }
    return fs::is_regular_file(found) ? std::optional(found) : std::nullopt;
}

}  // namespace

std::optional<fs::path> find_named_file(const fs::path& folder, std::string_view name) {
    std::string text(name.substr(0, name.find('\0')));
    std::ranges::replace(text, '\\', '/');
    const fs::path path = fs::path(text).lexically_normal();
    if (!path.has_filename() || path.filename() == "..") return std::nullopt;
    const bool stays_within = !path.has_root_path() && *path.begin() != "..";
    for (const fs::path& candidate :
         {stays_within ? path : path.filename(), path.filename(), "textures" / path.filename()}) {
        if (std::optional<fs::path> found = find_below(folder, candidate)) return found;
    }
    return std::nullopt;
}

void refuse_named_file(std::string_view name) {
    throw Error(
        fmt::format("it names {}, which is not in its folder or below; copy that file beside it", one_line(name)));
}

void check_model_size(std::size_t triangles, std::size_t materials) {
    if (triangles <= limits::model_triangles && materials <= limits::model_materials) return;
    throw Error(fmt::format("it is past the limit of {} triangles and {} materials for a species; simplify it",
                            limits::model_triangles, limits::model_materials));
}

Model read_model(const fs::path& path, Remarks& remarks) {
    Remarks own;
    Model model = naming_errors(path, [&] { return model_of(read_draft(path, own)); });
    for (const std::string& warning : own.warnings) remarks.warnings.push_back(path_text(path) + ": " + warning);
    return model;
}

std::vector<fs::path> model_files(const fs::path& path) {
    try {
        Remarks unheard;
        ModelDraft draft = naming_errors(path, [&] { return read_draft(path, unheard); });
        for (const auto& picture : draft.pictures) {
            if (const auto* file = std::get_if<fs::path>(&picture)) draft.files.push_back(*file);
        }
        return std::move(draft.files);
    } catch (const Error&) {
        return {};
    }
}

}  // namespace terrabake
