#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "field/field_store.h"
#include "read/open_raster.h"

namespace terrabake {

/// Copies files into a store, in the order that they are added. Pieces wait until there are enough to decode side by
/// side.
class Spooler {
public:
    /// `samples` is of all that will be added, for the progress.
    Spooler(FieldStore& store, std::int64_t samples) : store_(store), samples_(samples) {}

    /// Lays the file's window `at` one of the store. `remarks` must last until `finish`, and gets each of them once.
    void add(const OpenRaster& file, const Window& at, float factor, Remarks& remarks);
    void finish();

private:
    struct Piece {
        std::function<Heightfield(Remarks&)> read;  ///< Empty where it has been read already.
        Window at;
        float factor;
        Remarks* remarks;
        Remarks last;  ///< Those that end its file's.
        Remarks own;
        Heightfield heights;
    };

    FieldStore& store_;
    std::int64_t samples_;
    std::int64_t done_ = 0;
    std::int64_t waiting_samples_ = 0;
    std::vector<Piece> waiting_;
};

}  // namespace terrabake
