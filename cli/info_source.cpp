#include "info_source.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>
#include <optional>

#include "bake/recipe.h"
#include "bake/report_json.h"
#include "console.h"
#include "core/units.h"
#include "field/summary.h"
#include "field/top_surface.h"
#include "place/earth.h"
#include "shared_flags.h"
#include "summary.h"

namespace terrabake::cli {
namespace {

// A mesh's field is its top surface.
struct SourceFacts {
    Source source;
    Remarks remarks;
    std::optional<Placement> place;
    double lowest = 0;
    double highest = 0;
    double mean = 0;
    std::size_t voids = 0;

    const char* kind() const { return source.mesh ? "mesh" : (has_ground() ? "survey" : "image"); }
    bool has_ground() const { return source.kind != Source::Kind::image; }
};

SourceFacts study_source(const std::string& path, const Recipe& recipe) {
    SourceFacts facts;
    Source& source = facts.source = read_region({path}, recipe.read, recipe.region, facts.remarks);
    if (source.kind == Source::Kind::survey) facts.place = place_of(extent_of(source));
    double datum = 0;
    if (source.mesh) {
        TopSurface top = top_surface(source, std::nullopt, facts.remarks);
        source.field = std::move(top.field);
        datum = top.datum;
    }
    const HeightSummary summary = summarise_heights(source.field);
    facts.lowest = source.mesh ? datum : summary.lowest;
    facts.highest = source.mesh ? corners_of(*source.mesh).second.y : summary.highest;
    facts.mean = datum + mean_height(source.field);
    facts.voids = summary.voids;
    return facts;
}

std::string source_as_json(const SourceFacts& facts) {
    const Source& source = facts.source;
    const Heightfield& field = source.field;
    Json object{{"input", source.name},
                {"kind", facts.kind()},
                {"format", source.format},
                {"grid", {field.columns, field.rows}},
                {"sample_type", source.sample_type},
                {"depth", source.bits > 0 ? Json(source.bits) : Json()},
                {"range", {facts.lowest, facts.highest}},
                {"mean", facts.mean},
                {"ground_size", facts.has_ground() ? Json{field.width, field.depth} : Json()},
                {"metres_per_value", facts.has_ground() ? Json(source.metres_per_value) : Json()},
                {"voids", facts.voids},
                {"up_axis", source.mesh ? Json(source.up == UpAxis::z ? "z" : "y") : Json()}};
    object["place"] = facts.place ? Json{{"crs", facts.place->crs}, {"bounds", facts.place->bounds}} : Json();
    if (source.mesh) {
        object["vertices"] = source.mesh->positions.size();
        object["triangles"] = source.mesh->triangles.size();
    }
    to_json(object, facts.remarks);
    return json_text(object);
}

std::string source_in_words(const SourceFacts& facts) {
    const Source& source = facts.source;
    const Heightfield& field = source.field;
    std::string text = printable(source.name) + "\n";
    text += summary_line("kind", fmt::format("{} ({})", facts.kind(), source.format));
    if (source.mesh) {
        text +=
            summary_line("mesh", fmt::format("{} vertices, {} triangles", format_count(source.mesh->positions.size()),
                                             format_count(source.mesh->triangles.size())));
        text += summary_line("up axis", source.up == UpAxis::z ? "Z" : "Y");
    }
    text += summary_line("grid", fmt::format("{} x {}", field.columns, field.rows));
    if (!source.mesh) text += summary_line("depth", source.sample_type);

    // A float has seven digits, and a mesh's coordinates may have more.
    const int digits = source.mesh ? 10 : 7;
    std::string unit;
    if (source.kind == Source::Kind::survey) {
        unit = source.metres_per_value == 1 ? ", in metres" : ", in units of " + format_length(source.metres_per_value);
    }
    text += summary_line("range", fmt::format("{1:.{0}g} to {2:.{0}g}, mean {3:.{0}g}{4}", digits, facts.lowest,
                                              facts.highest, facts.mean, unit));
    text += summary_line("ground", facts.has_ground()
                                       ? fmt::format("{} x {}, in cells of {} x {}", format_length(field.width),
                                                     format_length(field.depth), format_length(field.cell_width()),
                                                     format_length(field.cell_depth()))
                                       : "no scale of its own");
    if (facts.place) text += summary_line("place", place_in_words(*facts.place));
    const double void_share = static_cast<double>(facts.voids) / static_cast<double>(field.heights.size());
    text += summary_line(
        "voids", facts.voids == 0 ? "none" : fmt::format("{} ({:.3g}%)", format_count(facts.voids), 100 * void_share));
    return text + summarise(facts.remarks);
}

}  // namespace

void describe_source(const Arguments& arguments) {
    const SourceFacts facts = study_source(arguments.operand, recipe_from_flags(arguments));
    print_warnings(facts.remarks.warnings);
    if (arguments.is_on("json")) {
        print_result(source_as_json(facts));
    } else if (!arguments.is_on("quiet")) {
        print_result(source_in_words(facts));
    }
}

}  // namespace terrabake::cli
