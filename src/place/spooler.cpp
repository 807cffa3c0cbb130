#include "place/spooler.h"

#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <utility>

namespace terrabake {
namespace {

// A sample takes four bytes, as many again while it is decoded, and all of them a quarter of the memory.
constexpr std::uint64_t memory_per_waiting_sample = 32;

void add_new_remarks(const Remarks& own, Remarks& remarks) {
    for (const std::string& warning : own.warnings) {
        if (std::ranges::count(remarks.warnings, warning) == 0) remarks.warnings.push_back(warning);
    }
    for (const Inference& inference : own.inferences) {
        if (std::ranges::count(remarks.inferences, inference.text, &Inference::text) == 0)
            remarks.inferences.push_back(inference);
    }
}

}  // namespace

void Spooler::add(const OpenRaster& file, const Window& at, float factor, Remarks& remarks) {
    // Cut where the store's tiles are, so that each is written once.
    std::vector<Window> places = pieces_of(at, file.piece.columns, file.piece.rows);
    if (file.reads_in_order && file.flips_rows) std::ranges::reverse(places);
    const auto most_samples = static_cast<std::int64_t>(store_.workspace().memory / memory_per_waiting_sample);
    const std::int64_t most_pieces = std::int64_t{2} * tbb::this_task_arena::max_concurrency();
    for (const Window& place : places) {
        if (waiting_samples_ + place.samples() > most_samples || std::ssize(waiting_) >= most_pieces) finish();
        const Window window = place.within(at).moved(file.window.left, file.window.top);
        Piece piece{{}, place, factor, &remarks};
        if (file.reads_in_order) {
            piece.heights = file.read(window, piece.own);
        } else {
            piece.read = [read = file.read, window](Remarks& own) { return read(window, own); };
        }
        waiting_.push_back(std::move(piece));
        waiting_samples_ += place.samples();
    }
    waiting_.back().last = file.of_place;
}

void Spooler::finish() {
    tbb::parallel_for(std::size_t{0}, waiting_.size(), [&](std::size_t i) {
        Piece& piece = waiting_[i];
        // Isolated, or a thread that waits inside one of GDAL's sessions could begin another piece.
        if (piece.read) piece.heights = tbb::this_task_arena::isolate([&] { return piece.read(piece.own); });
        if (piece.factor == 1) return;
        for (float& height : piece.heights.heights) height *= piece.factor;
    });
    for (const Piece& piece : waiting_) {
        store_.lay(piece.heights, piece.at);
        add_new_remarks(piece.own, *piece.remarks);
        add_new_remarks(piece.last, *piece.remarks);
    }
    waiting_.clear();
    done_ += std::exchange(waiting_samples_, 0);
    if (const auto& progress = store_.workspace().progress; progress && samples_ > 0)
        progress("Reading", static_cast<double>(done_) / static_cast<double>(samples_));
}

}  // namespace terrabake
