#include "bake/report_json.h"

#include <nlohmann/json.hpp>

namespace terrabake {
namespace {

/// Calls `visit(JSON pointer, member)` for each figure, so that writing and reading cannot drift apart.
template <class SomeFigures, class Visit>
void for_each_figure(SomeFigures& figures, Visit visit) {
    visit("/format_version", figures.file.format_version);
    visit("/size", figures.size);
    visit("/grid", figures.grid);
    visit("/vertices", figures.vertices);
    visit("/stored_vertices", figures.stored_vertices);
    visit("/triangles", figures.triangles);
    visit("/strip_indices", figures.strip_indices);
    visit("/chunks", figures.chunks);
    visit("/height_step", figures.height_step);
    visit("/max_error", figures.max_error);
    visit("/rms_error", figures.rms_error);
    visit("/error_is_estimate", figures.error_is_estimate);
    visit("/layers", figures.layers);
    visit("/maps", figures.maps);
    visit("/grass_instances", figures.grass_instances);
    visit("/grass_triangles", figures.grass_triangles);
    visit("/water_share", figures.water_share);
    visit("/water_triangles", figures.water_triangles);
    visit("/drape", figures.drape);
    visit("/contour_spacing", figures.contour_spacing);
    visit("/marking_triangles", figures.marking_triangles);
    visit("/bytes/total", figures.file.total_bytes);
    visit("/bytes/geometry", figures.file.geometry_bytes);
    visit("/bytes/maps", figures.file.map_bytes);
    visit("/bytes/textures", figures.file.texture_bytes);
    visit("/bytes/grass", figures.file.grass_bytes);
    visit("/bytes/overlays", figures.file.overlay_bytes);
}

/// The same for the lists that have an entry for each level.
template <class Level, class Visit>
void for_each_level_figure(Level& level, Visit visit) {
    visit("level_errors", level.max_error);
    visit("level_tiles", level.tiles);
    visit("level_triangles", level.triangles);
    visit("level_bytes", level.bytes);
}

Json place_json(const Placement& place) {
    const bool is_known = !place.crs.empty();
    return {{"crs", is_known ? Json(place.crs) : Json()},
            {"bounds", is_known ? Json(place.bounds) : Json()},
            {"scale", place.scale},
            {"exaggeration", place.exaggeration},
            {"floor_elevation", place.floor_elevation}};
}

Placement place_from(const Json& object) {
    Placement place{object.at("scale"), object.at("exaggeration"), object.at("floor_elevation")};
    if (object.at("crs").is_null()) return place;
    object.at("crs").get_to(place.crs);
    object.at("bounds").get_to(place.bounds);
    return place;
}

}  // namespace

std::string json_text(const Json& document) {
    return document.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string valid_utf8(const std::string& text) {
    return Json::parse(json_text(text));
}

void to_json(Json& object, const Figures& figures) {
    for_each_figure(figures, [&](const char* key, const auto& value) { object[Json::json_pointer(key)] = value; });
    object["mesh"] = name_of(figures.mesh);
    object["place"] = figures.place ? place_json(*figures.place) : Json();
    object["look"] = figures.look == Look::life ? "life" : "model";
    Json& scatter = object["scatter"] = Json::array({{{"name", "grass"}, {"instances", figures.grass_instances}}});
    for (const auto& [name, instances] : figures.scatter) scatter.push_back({{"name", name}, {"instances", instances}});
    object["levels"] = figures.levels.size();
    object["tiles"] = figures.tiles();
    for (const WorldLevel& level : figures.levels) {
        for_each_level_figure(level, [&](const char* key, const auto& value) { object[key].push_back(value); });
    }
}

void from_json(const Json& object, Figures& figures) {
    for_each_figure(figures, [&](const char* key, auto& value) { object.at(Json::json_pointer(key)).get_to(value); });
    if (!object.at("place").is_null()) figures.place = place_from(object.at("place"));
    figures.look = object.at("look") == "life" ? Look::life : Look::model;
    const Json& scatter = object.at("scatter");
    for (std::size_t i = 1; i < scatter.size(); ++i) {
        figures.scatter.push_back({scatter[i].at("name"), scatter[i].at("instances")});
    }
    for (std::size_t i = 0; i < object.at("levels").get<std::size_t>(); ++i) {
        for_each_level_figure(figures.levels.emplace_back(),
                              [&](const char* key, auto& value) { object.at(key).at(i).get_to(value); });
    }
    for (const MeshKind kind : {MeshKind::adaptive, MeshKind::grid, MeshKind::keep}) {
        if (object.at("mesh").get<std::string>() == name_of(kind)) figures.mesh = kind;
    }
}

void to_json(Json& object, const Remarks& remarks) {
    Json& inferred = object["inferred"] = Json::object();
    for (const Inference& inference : remarks.inferences) {
        inferred[inference.key] = {{"value", inference.value}, {"text", inference.text}, {"flag", inference.flag}};
    }
    object["warnings"] = remarks.warnings;
}

void from_json(const Json& object, Remarks& remarks) {
    for (const auto& item : object.at("inferred").items()) {
        const auto text = [&](const char* key) { return item.value().at(key).get<std::string>(); };
        remarks.inferences.push_back({item.key(), text("value"), text("text"), text("flag")});
    }
    object.at("warnings").get_to(remarks.warnings);
}

void to_json(Json& object, const BakeReport& report) {
    object["input"] = report.input;
    object["inputs"] = report.inputs;
    Json& outputs = object["outputs"] = Json::array();
    for (const WrittenFile& file : report.outputs) outputs.push_back({{"path", file.path}, {"bytes", file.bytes}});
    if (!report.figures.levels.empty()) to_json(object, report.figures);  // A shard has none.
    to_json(object, report.remarks);
    const StageSeconds& seconds = report.seconds;
    object["seconds"] = {{"read", seconds.read},     {"resample", seconds.resample},   {"mesh", seconds.mesh},
                         {"pack", seconds.pack},     {"materials", seconds.materials}, {"grass", seconds.grass},
                         {"encode", seconds.encode}, {"write", seconds.write},         {"total", seconds.total()}};
}

std::string to_json_text(const Figures& figures) {
    return json_text(figures);
}

std::string to_json_text(const BakeReport& report) {
    return json_text(report);
}

}  // namespace terrabake
