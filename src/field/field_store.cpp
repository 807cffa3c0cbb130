#include "field/field_store.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <random>
#include <system_error>
#include <utility>

#include "core/file_bytes.h"
#include "field/tile_packing.h"
#include "field/voids.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

// Of the workspace's memory. A few stores are alive at once.
constexpr std::uint64_t held_share = 32;
constexpr std::uint64_t most_held_bytes = 256 << 20;

std::int64_t tiles_along(std::int64_t samples) {
    return (samples + packed_tile_side - 1) / packed_tile_side;
}

Window tile_round(const Window& part) {
    constexpr int side = packed_tile_side;
    return {part.left / side * side, part.top / side * side, side, side};
}

[[noreturn]] void refuse_scratch(const std::filesystem::path& folder, const std::error_code& cause) {
    throw Error(fmt::format("cannot keep its heights in a scratch file in {}: {}; make room there, or use another disk",
                            folder.empty() ? "the temporary folder" : path_text(folder), cause.message()));
}

platform::File create_scratch(const std::filesystem::path& given) {
    std::error_code failure;
    const std::filesystem::path folder = given.empty() ? std::filesystem::temp_directory_path(failure) : given;
    if (failure) refuse_scratch(given, failure);
    platform::File file =
        platform::File::create_unnamed(folder / fmt::format(".terrabake-{:08x}", std::random_device()()), failure);
    if (failure) refuse_scratch(folder, failure);
    return file;
}

bool are_all_alike(const std::vector<float>& heights) {
    const auto first = std::bit_cast<std::uint32_t>(heights[0]);
    return std::ranges::all_of(heights,
                               [first](float height) { return std::bit_cast<std::uint32_t>(height) == first; });
}

}  // namespace

FieldStore::FieldStore(int columns, int rows, Workspace workspace)
    : whole_{0, 0, columns, rows},
      workspace_(std::move(workspace)),
      tiles_(static_cast<std::size_t>(tiles_along(columns) * tiles_along(rows))) {}

std::size_t FieldStore::number_of(const Window& part) const {
    return static_cast<std::size_t>(part.top / packed_tile_side * tiles_along(whole_.columns) +
                                    part.left / packed_tile_side);
}

Heightfield FieldStore::load(const Window& part) const {
    const Tile& tile = tiles_[number_of(part)];
    Heightfield heights = field_for(tile_round(part), tile.known > 0 ? tile.lowest : NAN);
    if (tile.bytes == 0) return heights;
    if (tile.offset < held_.size()) {
        unpack_tile({&held_[tile.offset], tile.bytes}, heights.heights);
        return heights;
    }
    std::vector<char> packed(tile.bytes);
    if (file_.read_at(tile.offset - held_.size(), packed) != packed.size())
        refuse_scratch(workspace_.folder, std::make_error_code(std::errc::io_error));
    unpack_tile(packed, heights.heights);
    return heights;
}

std::uint64_t FieldStore::append(std::span<const char> bytes) {
    const std::uint64_t room = std::min(workspace_.memory / held_share, most_held_bytes);
    if (!file_ && held_.size() + bytes.size() <= room) {
        held_.reserve(room);
        held_.insert(held_.end(), bytes.begin(), bytes.end());
    } else {
        if (!file_) file_ = create_scratch(workspace_.folder);
        if (const std::error_code failure = file_.write(bytes)) refuse_scratch(workspace_.folder, failure);
    }
    return std::exchange(size_, size_ + bytes.size());
}

void FieldStore::lay(const Heightfield& heights, const Window& at) {
    const std::vector<Window> parts = pieces_of(at, packed_tile_side, packed_tile_side);
    std::vector<std::vector<char>> packed(parts.size());
    tbb::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t i) {
        Tile& tile = tiles_[number_of(parts[i])];
        Heightfield laid = field_for(tile_round(parts[i]), NAN);
        copy_shared(heights, at, laid, tile_round(parts[i]));
        HeightSummary summary = summarise_heights(laid);
        if (summary.voids == laid.heights.size()) return;
        if (summary.voids > 0 && tile.known > 0) {
            fill_from(laid, load(parts[i]));
            summary = summarise_heights(laid);
        }
        tile = {0, 0, static_cast<std::uint32_t>(laid.heights.size() - summary.voids), summary.lowest, summary.highest};
        if (!are_all_alike(laid.heights)) packed[i] = pack_tile(laid.heights);
    });
    std::vector<char> run;
    for (std::size_t i = 0; i < parts.size(); ++i) {
        if (packed[i].empty()) continue;
        Tile& tile = tiles_[number_of(parts[i])];
        tile.offset = size_ + run.size();
        tile.bytes = static_cast<std::uint32_t>(packed[i].size());
        run.insert(run.end(), packed[i].begin(), packed[i].end());
        packed[i] = std::vector<char>();
        if (run.size() >= 1 << 20) append(std::exchange(run, {}));
    }
    if (!run.empty()) append(run);
}

Heightfield FieldStore::read(const Window& window) const {
    Heightfield field = field_for(window, NAN);
    const std::vector<Window> parts = pieces_of(window, packed_tile_side, packed_tile_side);
    tbb::parallel_for(std::size_t{0}, parts.size(), [&](std::size_t i) {
        if (tiles_[number_of(parts[i])].known > 0) copy_shared(load(parts[i]), tile_round(parts[i]), field, window);
    });
    return field;
}

LazyField field_of(std::shared_ptr<const FieldStore> store) {
    const auto columns = static_cast<int>(store->whole_.columns);
    const auto rows = static_cast<int>(store->whole_.rows);
    HeightSummary summary = empty_summary;
    std::size_t known = 0;
    for (const FieldStore::Tile& tile : store->tiles_) {
        summary = merged(summary, {tile.lowest, tile.highest, 0});
        known += tile.known;
    }
    summary.voids = static_cast<std::size_t>(store->whole_.samples()) - known;
    LazyField field{columns, rows, columns - 1.0, rows - 1.0, {}, store->workspace_, summary};
    field.read = [store = std::move(store)](const Window& window) { return store->read(window); };
    return field;
}

LazyField stored(const LazyField& field, std::string_view activity) {
    const auto store = std::make_shared<FieldStore>(field.columns, field.rows, field.workspace);
    for_each_piece(field, activity, [&](const Window& piece) { store->lay(field.read(piece), piece); });
    LazyField result = field_of(store);
    result.width = field.width;
    result.depth = field.depth;
    return result;
}

}  // namespace terrabake
