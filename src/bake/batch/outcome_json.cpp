#include <nlohmann/json.hpp>

#include "bake/batch/outcome.h"
#include "bake/report_json.h"

namespace terrabake {

std::string_view name_of(Status status) {
    constexpr std::string_view names[] = {"baked", "skipped", "out_of_date", "failed"};
    return names[static_cast<std::size_t>(status)];
}

std::string to_json_text(const BatchResult& result) {
    Json json;
    for (const Status status : {Status::baked, Status::skipped, Status::failed, Status::out_of_date}) {
        json[std::string(name_of(status))] = result.count(status);
    }
    if (!result.error.empty()) json["error"] = result.error;
    json["seconds"] = result.seconds;
    Json& terrains = json["terrains"] = Json::array();
    for (const Outcome& outcome : result.terrains) {
        Json entry = {{"name", outcome.name}, {"status", name_of(outcome.status)}, {"input", outcome.input}};
        if (!outcome.reason.empty()) entry["reason"] = outcome.reason;
        if (!outcome.error.empty()) entry["error"] = outcome.error;
        if (outcome.report) to_json(entry, *outcome.report);
        terrains.push_back(std::move(entry));
    }
    return json_text(json);
}

}  // namespace terrabake
