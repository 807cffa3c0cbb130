#include "summary.h"

#include <fmt/format.h>

#include "console.h"
#include "core/units.h"

namespace terrabake::cli {
namespace {

std::string counted(std::uint64_t count, std::string_view noun) {
    return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

std::string error_in_words(const Figures& figures) {
    if (figures.error_is_estimate) return fmt::format("about {}, an estimate", format_length(figures.max_error));
    const double height = figures.size[1];
    const std::string share =
        height > 0 ? fmt::format(" ({:.3f}% of the height)", 100 * figures.max_error / height) : "";
    return fmt::format("{} at most{}, {} RMS", format_length(figures.max_error), share,
                       format_length(figures.rms_error));
}

std::string layers_in_words(const Figures& figures) {
    std::string names;
    for (const std::string& layer : figures.layers) names += (names.empty() ? "" : ", ") + layer;
    return figures.maps[0] == 0 ? names : fmt::format("{}; maps of {} x {}", names, figures.maps[0], figures.maps[1]);
}

}  // namespace

std::string summarise(const Figures& figures) {
    std::string text =
        summary_line("size", fmt::format("{} x {}, {} high", format_length(figures.size[0]),
                                         format_length(figures.size[2]), format_length(figures.size[1])));
    if (const auto [columns, rows] = figures.grid; columns > 0) {
        text += summary_line(
            "grid", fmt::format("{} x {}, {} vertices", columns, rows, format_count(std::uint64_t{columns} * rows)));
    }
    text += summary_line("mesh", fmt::format("{} vertices, {} in {} ({})", format_count(figures.vertices),
                                             counted(figures.triangles, "triangle"), counted(figures.chunks, "chunk"),
                                             name_of(figures.mesh)));
    text += summary_line("error", error_in_words(figures));
    if (!figures.layers.empty()) text += summary_line("layers", layers_in_words(figures));
    if (figures.grass_instances > 0) {
        text += summary_line("grass", fmt::format("{}, {}", counted(figures.grass_instances, "tuft"),
                                                  counted(figures.grass_triangles, "triangle")));
    }
    if (const TbkSummary& file = figures.file; file.total_bytes > 0) {
        text += summary_line("bytes", fmt::format("{} as .tbk: geometry {}, maps {}, textures {}, grass {}",
                                                  format_bytes(file.total_bytes), format_bytes(file.geometry_bytes),
                                                  format_bytes(file.map_bytes), format_bytes(file.texture_bytes),
                                                  format_bytes(file.grass_bytes)));
    }
    return text;
}

std::string summarise(const Remarks& remarks) {
    std::string text;
    for (const Inference& inference : remarks.inferences) {
        const std::string remedy = inference.flag.empty() ? "" : fmt::format(" ({} overrides this)", inference.flag);
        text += summary_line("inferred", inference.text + remedy);
    }
    return text;
}

std::string summarise(const std::vector<WrittenFile>& files) {
    std::string text;
    for (const WrittenFile& file : files) {
        text += summary_line("wrote", fmt::format("{} ({})", file.path, format_bytes(file.bytes)));
    }
    return text;
}

}  // namespace terrabake::cli
