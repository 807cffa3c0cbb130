#pragma once

#include "tbk/picture/wavelet.h"

namespace terrabake::tbk {

/// What of a plane should come back with the least error.
enum class Keep { values, slopes };

/// The error of what is kept is then about 0.3 `step`, and more where `coarseness`, which may be empty, says so.
QuantisedPlane quantise_bands(const Bands& bands, Keep keep, double step, const BytePlane& coarseness = {});

void write_plane(ByteWriter& out, const QuantisedPlane& plane);

}  // namespace terrabake::tbk
