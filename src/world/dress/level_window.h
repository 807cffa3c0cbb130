#pragma once

#include <vector>

namespace terrabake {

/// Part of one level's grid, whose sample `i` lies at sample `i * stride` of the full grid. A sample's height must not
/// depend on the window that holds it.
struct LevelWindow {
    int stride = 1;
    int left = 0;  ///< The first column and row, in samples of the level.
    int top = 0;
    int columns = 0;
    int rows = 0;
    std::vector<float> heights;  ///< Row by row, in metres.
};

}  // namespace terrabake
