#pragma once

#include <cstddef>
#include <optional>

#include "core/model_frame.h"
#include "material/material_set.h"

namespace terrabake {

/// The set with a last layer, in the colour of the base, that covers a `--border`. Nothing grows on it. Nothing for a
/// model with no border, or for a set that has `most_layers` already.
std::optional<MaterialSet> with_border_layer(const MaterialSet& set, const ModelFrame& frame, std::size_t most_layers);

}  // namespace terrabake
