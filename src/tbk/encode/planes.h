#pragma once

#include "tbk/picture/rim.h"
#include "tbk/picture/wavelet.h"

namespace terrabake::tbk {

/// What of a plane should come back with the least error.
enum class Keep { values, slopes };

/// The error of what is kept is then about 0.3 `step`, and more where `coarseness`, which may be empty, says so.
QuantisedPlane quantise_bands(const Bands& bands, Keep keep, double step, const BytePlane& coarseness = {});

void write_plane(ByteWriter& out, const QuantisedPlane& plane);

/// Gives the rim of `lossy` the values of `exact`, rounded to the rim's step, and writes how.
void write_rim(ByteWriter& out, Plane& lossy, const Plane& exact, RimShape shape);

}  // namespace terrabake::tbk
