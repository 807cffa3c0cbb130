#pragma once

#include <optional>
#include <span>

#include "core/open_file.h"
#include "tbk/world_index.h"
#include "terrabake/tbk.h"

namespace terrabake::tbk {

/// The start of a file, which is all of it unless it is a world.
struct Head {
    Terrain terrain;
    TbkSummary summary;  ///< The total is what the whole file should have.
    std::optional<WorldHead> world;
};

/// Reads nothing past the head, and does not ask what follows it. The Error does not name the file.
Head read_head(const OpenFile& file);

}  // namespace terrabake::tbk
