#include <fmt/format.h>

#include <cmath>
#include <glm/common.hpp>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <nlohmann/json.hpp>

#include "bake/option_values.h"
#include "bake/report_json.h"
#include "command.h"
#include "console.h"
#include "core/placement.h"
#include "core/units.h"
#include "summary.h"
#include "terrabake/world.h"

namespace terrabake::cli {
namespace {

/// A bare number is metres here, so that a `position` can be given back as it was printed.
glm::dvec2 parse_model_point(const std::string& text) {
    const auto metres = [](std::string_view part) {
        return part.find_last_of("0123456789.") + 1 == part.size() ? parse_number(part) : parse_length(part);
    };
    const auto [x, z] = split_pair(text, ',', "10cm,-25cm");
    return {metres(x), metres(z)};
}

glm::dvec2 plan_size(const Terrain& terrain) {
    return {terrain.size[0], terrain.size[2]};
}

/// A survey's pixels reach half a cell past its outer samples, so a point that near the rim is taken to be on it.
std::optional<glm::dvec3> point_on_mesh(const World& world, glm::dvec2 point) {
    const Terrain& terrain = world.root();
    if (terrain.grid[0] > 1) {
        const glm::dvec2 half = plan_size(terrain) / 2.0;
        const glm::dvec2 reach = half + half / glm::dvec2(terrain.grid[0] - 1, terrain.grid[1] - 1) * 1.01;
        if (!(std::abs(point.x) <= reach.x && std::abs(point.y) <= reach.y)) return std::nullopt;
        point = glm::clamp(point, -half, half);
    }
    const Queries ground(world);
    // Stored bounds are floats, which may leave the rim itself a hair outside.
    for (const double shrink : {1.0, 1 - 1e-6}) {
        if (const auto found = ground.height(point.x * shrink, point.y * shrink)) {
            return glm::dvec3(point.x, *found, point.y);
        }
    }
    return std::nullopt;
}

glm::dvec3 locate_coordinates(const World& world, const glm::dvec2& coordinates, const std::string& file) {
    const Terrain& terrain = world.root();
    if (!terrain.place || !is_on_earth(*terrain.place)) {
        throw Error(file + ": it has no place on Earth; bake it from a survey with a coordinate system");
    }
    const std::optional<glm::dvec2> uv = uv_of_coordinates(*terrain.place, coordinates);
    if (const auto position = uv ? point_on_mesh(world, (*uv - 0.5) * plan_size(terrain)) : std::nullopt) {
        return *position;
    }
    throw Error(fmt::format("{}: latitude {}, longitude {} is off the model, which lies within {}; give a point on it",
                            file, coordinates.y, coordinates.x, bounds_in_words(terrain.place->bounds)));
}

glm::dvec3 locate_point(const World& world, const glm::dvec2& point, const std::string& file) {
    const Terrain& terrain = world.root();
    if (const std::optional<glm::dvec3> position = point_on_mesh(world, point)) return *position;
    throw Error(fmt::format(
        "{}: {}, {} is off the model, which lies within {} of its centre in X and {} in Z; give a point on it", file,
        format_length(point.x), format_length(point.y), format_length(terrain.size[0] / 2),
        format_length(terrain.size[2] / 2)));
}

Json location_json(const Terrain& terrain, const glm::dvec3& position) {
    Json object{{"position", {position.x, position.y, position.z}},
                {"latitude", nullptr},
                {"longitude", nullptr},
                {"elevation", nullptr}};
    if (!terrain.place) return object;
    object["elevation"] = elevation_at(*terrain.place, position.y);
    if (!is_on_earth(*terrain.place)) return object;
    const glm::dvec2 uv = glm::dvec2(position.x, position.z) / plan_size(terrain) + 0.5;
    const glm::dvec2 coordinates = coordinates_at(*terrain.place, uv);
    object["latitude"] = coordinates.y;
    object["longitude"] = wrap_longitude(coordinates.x);
    return object;
}

int run_locate(const Arguments& arguments) {
    const std::optional<glm::dvec2> coordinates = arguments.parsed("at", parse_coordinates);
    const std::optional<glm::dvec2> point = arguments.parsed("point", parse_model_point);
    if (coordinates.has_value() == point.has_value()) {
        throw Error("locate needs one of --at LAT,LON and --point X,Z; see terrabake locate --help",
                    Error::Kind::usage);
    }
    const World world(arguments.operand);
    const glm::dvec3 position = coordinates ? locate_coordinates(world, *coordinates, arguments.operand)
                                            : locate_point(world, *point, arguments.operand);
    print_result(json_text(location_json(world.root(), position)));
    return 0;
}

}  // namespace

Command locate_command() {
    return {
        "locate",
        "FILE.tbk",
        "Finds a place on a model, or a model's point on Earth",
        "Prints JSON with the position on the mesh, in metres, and its latitude, longitude and elevation. What the "
        "file does not know is null. A point off the model gives exit status 1.",
        {{"at", "LAT,LON", "Degrees north and east."},
         {"point", "X,Z", "From the model's centre, as lengths or plain metres."},
         {"json", "", "Changes nothing: the answer is always JSON."}},
        {{"Where a summit is on the model", "locate fuji.tbk --at 35.3606,138.7274"},
         {"What lies 10 cm right of the centre", "locate fuji.tbk --point 10cm,0"}},
        run_locate,
    };
}

}  // namespace terrabake::cli
