#include "tbk/encode/covers.h"

#include <bit>
#include <cmath>
#include <limits>

#include "tbk/encode/symbol_writer.h"

namespace terrabake::tbk {
namespace {

unsigned cover_symbol(int level, int expected) {
    constexpr int half = alphabet_size / 2;
    return fold_sign(static_cast<std::uint32_t>((level - expected + 3 * half) % (2 * half) - half));
}

// A cover is a ramp with noise across it, so the mean cover at a node is a normal distribution's tail. Tukey's
// approximation of the inverse of that needs only square roots, which round alike everywhere.
CoverModel fit_odds(const Cover& cover, const LandClasses& land) {
    CoverModel model;
    std::array<std::int64_t, std::tuple_size_v<decltype(model.odds)>> sums{};
    auto counts = sums;
    for (std::size_t i = 0; i < land.values.size(); ++i) {
        const std::size_t node = (land.values[i].height + 8) / 16 * slope_nodes + (land.values[i].slope + 8) / 16;
        sums[node] += cover.levels.values[i];
        counts[node] += cover.full;
    }
    std::size_t node = 0;
    walk_odds(model.odds, [&](std::int8_t& odds, int expected) {
        const double mean =
            static_cast<double>(sums[node]) / static_cast<double>(std::max<std::int64_t>(counts[node], 1));
        const double fitted = CoverModel::certain * (std::sqrt(std::sqrt(mean)) - std::sqrt(std::sqrt(1 - mean)));
        // A node that no texel is near takes what costs least, or after the first row what lies beside it.
        const int unseen = node < slope_nodes && node > 0 ? model.odds[node - 1] : expected;
        odds = static_cast<std::int8_t>(counts[node] > 0 ? std::lround(fitted) : unseen);
        ++node;
    });
    return model;
}

// In 256ths, straight between the powers of two.
std::int64_t rough_log2(std::uint64_t count) {
    const auto octave = static_cast<std::int64_t>(std::bit_width(count)) - 1;
    return 256 * (octave - 1) + static_cast<std::int64_t>((count << 8) >> octave);
}

std::int64_t trial_cost(const Cover& cover, const CoverModel& model, const LandClasses& land, int stride) {
    std::vector<std::array<std::uint32_t, alphabet_size>> counts(cover_contexts);
    walk_cover(cover, model, land, stride,
               [&](std::size_t context, int level, int expected) { ++counts[context][cover_symbol(level, expected)]; });
    std::int64_t cost = 0;
    for (const auto& table : counts) {
        std::int64_t total = 0;
        for (const std::int64_t count : table) {
            total += count;
            cost -= count * rough_log2(std::max<std::int64_t>(count, 1));
        }
        cost += total * rough_log2(std::max<std::int64_t>(total, 1));
    }
    return cost;
}

CoverModel fit_cover_model(const Cover& cover, const LandClasses& land, int stride) {
    // With no table, which is right for a painted mask.
    CoverModel best;
    std::int64_t least = trial_cost(cover, best, land, stride);
    if (least == 0) return best;
    CoverModel trial = fit_odds(cover, land);
    for (const std::uint8_t gain : {10, 16, 24, 40}) {
        trial.gain = gain;
        if (const std::int64_t cost = trial_cost(cover, trial, land, stride); cost < least) {
            least = cost;
            best = trial;
        }
    }
    return best;
}

}  // namespace

void write_cover(ByteWriter& out, const Cover& cover, const LandClasses& land, bool is_tile) {
    const CoverModel model = fit_cover_model(cover, land, 1 + land.height / (is_tile ? 40 : 96));
    SymbolWriter symbols(cover_contexts, land.values.size() + model.odds.size());
    walk_odds(model.odds, [&](int odds, int expected) {
        symbols.number(odds_context, fold_sign(static_cast<std::uint32_t>(odds - expected)));
    });
    walk_cover(cover, model, land, 1, [&](std::size_t context, int level, int expected) {
        symbols.symbol(context, cover_symbol(level, expected));
    });
    ByteWriter coded;
    symbols.finish(coded);
    out(cover.full, model.gain);
    out.list(coded.finish());
}

}  // namespace terrabake::tbk
