// Reports for people to read.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "bake/report.h"

namespace terrabake::cli {

/// West, south, east and north.
std::string bounds_in_words(const std::array<double, 4>& bounds);

/// Its bounds and its coordinate system.
std::string place_in_words(const Placement& place);

std::string summarise(const Figures& figures);
std::string summarise(const Remarks& remarks);
std::string summarise(const std::vector<WrittenFile>& files);

}  // namespace terrabake::cli
