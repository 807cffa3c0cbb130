#pragma once

#include <optional>
#include <string>

#include "core/heightfield.h"
#include "core/remarks.h"
#include "terrabake/terrain.h"

namespace terrabake {

/// Contours at multiples of `interval`: metres of real elevation, or of the model where the terrain has no place.
/// Without an interval, a round one is chosen and reported. It suits the slopes of `field`, if that is not null; tiles
/// that share a range must give null to agree. Only the terrain's `size` and `place` are used, so it need not be meshed
/// yet. Throws Error for an interval so fine that the lines would be one blur.
Contours choose_contours(std::optional<double> interval, const Terrain& terrain, const Heightfield* field,
                         Remarks& remarks);

/// The metres of elevation, or of the model, from one of the terrain's contours to the next.
double contour_interval(const Terrain& terrain);

/// Whether an interval is a round number of feet and not of metres.
bool is_in_feet(double interval);

/// "100 m" or "200 ft".
std::string format_interval(double interval);

}  // namespace terrabake
