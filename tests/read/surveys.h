// One small survey, in the forms that several tests need.
#pragma once

#include "read/reading.h"
#include "read/sample_files.h"

namespace terrabake::test {

inline const Heights six_heights{1, 2, 3, 4, 5, 6.5};
inline const std::string asc_header = "ncols 3\nnrows 2\nxllcorner 500000\nyllcorner 4000000\ncellsize 10\n";
inline const std::string six_asc = asc_header + "1 2 3\n4 5 6.5\n";
inline const std::string world_of_tens = "10\n0\n0\n-10\n1000005\n200015\n";

inline TiffFile utm_tiff(const Heights& values = six_heights) {
    return {.pixels = float_bytes(values), .transform = {500000, 30, 4000000, -20}, .epsg = 32632};
}

}  // namespace terrabake::test
