#include "summary.h"

#include <fmt/format.h>

#include <cmath>

#include "console.h"
#include "core/placement.h"
#include "core/units.h"
#include "overlay/contours.h"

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

std::string scatter_in_words(const Figures& figures) {
    std::string text;
    for (const SpeciesCount& species : figures.scatter) {
        text += fmt::format("{}{} {}", text.empty() ? "" : "; ", species.name, format_count(species.instances));
    }
    return text;
}

std::string bytes_in_words(const TbkSummary& file) {
    return fmt::format("{} as .tbk of format {}: geometry {}, maps {}, textures {}, grass {}{}",
                       format_bytes(file.total_bytes), file.format_version, format_bytes(file.geometry_bytes),
                       format_bytes(file.map_bytes), format_bytes(file.texture_bytes), format_bytes(file.grass_bytes),
                       file.overlay_bytes > 0 ? ", overlays " + format_bytes(file.overlay_bytes) : "");
}

std::string level_lines(const Figures& figures) {
    std::string text =
        summary_line("world", fmt::format("{} in {}; the mesh, maps and plants above are the root's",
                                          counted(figures.tiles(), "tile"), counted(figures.levels.size(), "level")));
    for (std::size_t i = 0; i < figures.levels.size(); ++i) {
        const WorldLevel& level = figures.levels[i];
        text += summary_line(
            fmt::format("level {}", i),
            fmt::format("{}, {}, {}; within {}", counted(level.tiles, "tile"), counted(level.triangles, "triangle"),
                        format_bytes(level.bytes), format_length(level.max_error)));
    }
    return text + summary_line("bytes", fmt::format("{} as .tbk of format {}", format_bytes(figures.file.total_bytes),
                                                    figures.file.format_version));
}

std::string degrees_in_words(double degrees, char positive, char negative) {
    return fmt::format("{:.4f} {}", std::abs(degrees), degrees < 0 ? negative : positive);
}

std::string place_lines(const Placement& place) {
    std::string text = summary_line(
        "scale", fmt::format("{}, heights {}; y = 0 is an elevation of {} m", format_scale(place.scale),
                             format_exaggeration(place.exaggeration), format_number(place.floor_elevation, 5)));
    if (!place.crs.empty()) text += summary_line("place", place_in_words(place));
    return text;
}

std::string overlay_lines(const Figures& figures) {
    std::string text;
    if (figures.water_share > 0) {
        const std::string cover =
            figures.water_triangles > 0 ? ", " + counted(figures.water_triangles, "triangle") : "";
        text +=
            summary_line("water", fmt::format("{}% of the area{}", format_number(100 * figures.water_share, 3), cover));
    }
    if (const auto [width, height] = figures.drape; width > 0) {
        text += summary_line("drape", fmt::format("{} x {} pixels", width, height));
    }
    if (figures.contour_spacing > 0) {
        const double real = figures.place ? figures.place->scale / figures.place->exaggeration : 1;
        text += summary_line("contours", "every " + format_interval(figures.contour_spacing * real));
    }
    if (figures.marking_triangles > 0) text += summary_line("markings", counted(figures.marking_triangles, "triangle"));
    return text;
}

}  // namespace

std::string bounds_in_words(const std::array<double, 4>& bounds) {
    const auto [west, south, east, north] = bounds;
    if (east - west >= 360) {
        return fmt::format("{} to {}, all longitudes", degrees_in_words(south, 'N', 'S'),
                           degrees_in_words(north, 'N', 'S'));
    }
    return fmt::format("{} to {}, {} to {}", degrees_in_words(south, 'N', 'S'), degrees_in_words(north, 'N', 'S'),
                       degrees_in_words(wrap_longitude(west), 'E', 'W'),
                       degrees_in_words(wrap_longitude(east), 'E', 'W'));
}

std::string place_in_words(const Placement& place) {
    // A coordinate system with no code is given in full, as WKT, which starts with its name in quotes.
    std::string name = place.crs;
    if (const std::size_t opening = name.find("[\""); opening != std::string::npos) {
        name = name.substr(opening + 2, name.find('"', opening + 2) - opening - 2);
    }
    return bounds_in_words(place.bounds) + "; " + name;
}

std::string summarise(const Figures& figures) {
    std::string text =
        summary_line("size", fmt::format("{} x {}, {} high", format_length(figures.size[0]),
                                         format_length(figures.size[2]), format_length(figures.size[1])));
    if (figures.place) text += place_lines(*figures.place);
    if (const auto [columns, rows] = figures.grid; columns > 0) {
        text += summary_line(
            "grid", fmt::format("{} x {}, {} vertices", columns, rows, format_count(std::uint64_t{columns} * rows)));
    }
    text += summary_line("mesh", fmt::format("{} vertices, {} in {} ({})", format_count(figures.vertices),
                                             counted(figures.triangles, "triangle"), counted(figures.chunks, "chunk"),
                                             name_of(figures.mesh)));
    text += summary_line("error", error_in_words(figures) + (figures.levels.size() > 1 ? ", on the finest level" : ""));
    if (!figures.layers.empty()) text += summary_line("layers", layers_in_words(figures));
    if (figures.grass_instances > 0) {
        text += summary_line("grass", fmt::format("{}, {}", counted(figures.grass_instances, "tuft"),
                                                  counted(figures.grass_triangles, "triangle")));
    }
    if (!figures.scatter.empty()) text += summary_line("scatter", scatter_in_words(figures));
    if (figures.look == Look::life) text += summary_line("look", "life: real sizes, under a sky");
    text += overlay_lines(figures);
    if (figures.water_triangles + figures.marking_triangles > 0) {
        text += summary_line("in all", counted(figures.drawn_triangles(), "triangle"));
    }
    if (figures.levels.size() > 1) return text + level_lines(figures);
    if (figures.file.total_bytes > 0) text += summary_line("bytes", bytes_in_words(figures.file));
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
