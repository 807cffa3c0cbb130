// Reports as JSON values. Code that only prints one needs report.h alone, which compiles much faster.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <string>

#include "bake/report.h"

namespace terrabake {

using Json = nlohmann::ordered_json;

/// Indented, with a final newline. A byte that is not UTF-8, as a file's name may have, becomes U+FFFD.
std::string json_text(const Json& document);

/// With the same replacement.
std::string valid_utf8(const std::string& text);

// Each adds its keys to an object.
void to_json(Json& object, const Figures& figures);
void to_json(Json& object, const Remarks& remarks);
void to_json(Json& object, const BakeReport& report);

// Each throws Json::exception for a missing or mistyped key.
void from_json(const Json& object, Figures& figures);
void from_json(const Json& object, Remarks& remarks);

}  // namespace terrabake
