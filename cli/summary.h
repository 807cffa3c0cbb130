// Reports for people to read.
#pragma once

#include <string>

#include "bake/report.h"

namespace terrabake::cli {

std::string summarise(const Figures& figures);
std::string summarise(const Remarks& remarks);
std::string summarise(const std::vector<WrittenFile>& files);

}  // namespace terrabake::cli
