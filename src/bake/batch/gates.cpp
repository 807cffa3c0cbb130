#include "bake/batch/gates.h"

#include <fmt/format.h>

#include "bake/option_values.h"
#include "core/units.h"

namespace terrabake {

std::vector<std::string_view> gate_names() {
    return {"gate-bytes", "gate-triangles", "gate-error"};
}

Gates take_gates(Settings& settings) {
    return {
        take_setting(settings, "gate-bytes", parse_bytes),
        take_setting(settings, "gate-triangles", [](std::string_view text) { return parse_count(text); }),
        take_setting(settings, "gate-error", parse_error_bound),
    };
}

std::vector<std::string> unmet_gates(const Gates& gates, const BakeReport& report) {
    const Figures& figures = report.figures;
    std::vector<std::string> unmet;
    if (const std::uint64_t bytes = report.outputs.front().bytes; gates.bytes && bytes > *gates.bytes) {
        unmet.push_back(fmt::format("{} bytes are past gate-bytes of {}; lower maps or max-triangles",
                                    format_count(bytes), format_count(*gates.bytes)));
    }
    if (gates.triangles && figures.drawn_triangles() > *gates.triangles) {
        unmet.push_back(
            fmt::format("{} triangles, {} of them grass, are past gate-triangles of {}; lower max-triangles or grass",
                        format_count(figures.drawn_triangles()), format_count(figures.grass_triangles),
                        format_count(*gates.triangles)));
    }
    if (gates.error && figures.max_error > gates.error->metres(figures.size[1])) {
        unmet.push_back(fmt::format("an error of {} is past gate-error of {}; allow more triangles",
                                    format_length(figures.max_error),
                                    format_length(gates.error->metres(figures.size[1]))));
    }
    return unmet;
}

}  // namespace terrabake
