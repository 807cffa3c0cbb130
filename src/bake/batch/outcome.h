// What a batch did, and the three reports of it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "bake/report.h"

namespace terrabake {

enum class Status { baked, skipped, out_of_date, failed };

struct Outcome {
    std::string name;
    std::string input;
    Status status = Status::failed;
    std::string reason;                ///< Why it needed baking.
    std::string error;                 ///< Why it failed.
    std::optional<BakeReport> report;  ///< Where its outputs are up to date, even if it failed a gate.
    std::string picture;               ///< A data URL, where a contact sheet was asked for.
};

struct BatchResult {
    std::string manifest;
    std::vector<Outcome> terrains;  ///< In the manifest's order.
    bool out_of_date_fails = false;
    std::string error;  ///< What stopped the whole run.
    double seconds = 0;

    std::size_t count(Status status) const {
        return static_cast<std::size_t>(std::ranges::count(terrains, status, &Outcome::status));
    }
    bool is_failure(const Outcome& outcome) const {
        return outcome.status == Status::failed || (out_of_date_fails && outcome.status == Status::out_of_date);
    }
};

/// As JSON has it, such as "out_of_date".
std::string_view name_of(Status status);

std::string to_json_text(const BatchResult& result);
std::string to_junit_text(const BatchResult& result);

/// One page with its pictures inside it, and no script.
std::string to_contact_sheet(const BatchResult& result);

}  // namespace terrabake
