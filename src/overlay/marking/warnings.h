// What drawing and embossing both have to say. One bake may do both.
#pragma once

#include <string>
#include <vector>

#include "core/remarks.h"

namespace terrabake::marking {

/// Adds a warning unless it is there already.
void warn_once(Remarks& remarks, std::string warning);

/// The first few in quotes, and how many more there are.
std::string list_names(const std::vector<std::string>& names);

}  // namespace terrabake::marking
