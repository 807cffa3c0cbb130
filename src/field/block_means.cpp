#include "field/block_means.h"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "core/window.h"

namespace terrabake {

Heightfield block_means(const Heightfield& field, int block_columns, int block_rows, double least_share) {
    Heightfield means = field_for({0, 0, (field.columns - 1) / block_columns + 1, (field.rows - 1) / block_rows + 1});
    tbb::parallel_for(0, means.rows, [&](int row) {
        const int bottom = std::min((row + 1) * block_rows, field.rows);
        for (int column = 0; column < means.columns; ++column) {
            const int right = std::min((column + 1) * block_columns, field.columns);
            double sum = 0;
            int known = 0;
            int all = 0;
            for (int y = row * block_rows; y < bottom; ++y) {
                for (int x = column * block_columns; x < right; ++x, ++all) {
                    if (std::isnan(field.at(x, y))) continue;
                    sum += field.at(x, y);
                    ++known;
                }
            }
            means.at(column, row) = known > 0 && known >= least_share * all ? static_cast<float>(sum / known) : NAN;
        }
    });
    return means;
}

}  // namespace terrabake
