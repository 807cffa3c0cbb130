#include "world/bake/assemble.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <string>
#include <utility>

#include "core/file_bytes.h"

namespace terrabake::world {

void check_parts(const std::deque<Journal>& parts) {
    const JournalHead& first = parts.front().head();
    const std::string first_name = path_text(parts.front().path());
    std::map<std::uint32_t, std::string> names;
    for (const Journal& part : parts) {
        const JournalHead& head = part.head();
        const std::string name = path_text(part.path());
        if (head.build != first.build) {
            throw Error(fmt::format("{}: another build of terrabake made it than made {}; bake every shard with one",
                                    name, first_name));
        }
        if (head.fingerprint != first.fingerprint || head.units != first.units) {
            throw Error(fmt::format("{}: it is of another world than {}; give every shard the same inputs and options",
                                    name, first_name));
        }
        if (head.shards != first.shards) {
            throw Error(fmt::format("{}: it is one of {} shards, but {} is one of {}; give every shard the same N",
                                    name, head.shards, first_name, first.shards));
        }
        if (const auto [other, is_new] = names.emplace(head.shard, name); !is_new) {
            throw Error(fmt::format("{}: shard {}/{} is given twice, also as {}; give each part once", name, head.shard,
                                    head.shards, other->second));
        }
    }
    const std::size_t missing = first.shards - names.size();
    if (missing == 0) return;
    constexpr std::size_t most_named = 8;
    std::string list;
    for (std::uint32_t shard = 1, named = 0; named < std::min(missing, most_named); ++shard) {
        if (!names.contains(shard)) list += fmt::format("{}{}/{}", named++ == 0 ? "" : ", ", shard, first.shards);
    }
    if (missing > most_named) list += fmt::format(" and {} more", missing - most_named);
    throw Error(fmt::format("{}: {} {} {} missing; give all {} parts", first_name, missing == 1 ? "shard" : "shards",
                            list, missing == 1 ? "is" : "are", first.shards));
}

Assembled assemble(std::deque<Journal>& parts, const WriteBytes& write,
                   const std::function<void(double fraction)>& progress) {
    std::map<std::uint32_t, std::pair<Journal*, const Journal::Unit*>> units;
    for (Journal& part : parts) {
        for (const auto& [number, unit] : part.finished()) units[number] = {&part, &unit};
    }
    Assembled world;
    std::vector<std::pair<Journal*, const Journal::Entry*>> places;
    std::map<TileKey, Errors, KeyOrder> errors;
    for (const auto& [number, place] : units) {
        const auto [part, unit] = place;
        for (const Finding& finding : unit->findings) errors[finding.key].add(finding.errors);
        for (const auto& [key, entry] : unit->tiles) {
            world.tiles.push_back(entry.tile);
            places.emplace_back(part, &entry);
        }
    }
    for (Tile& tile : world.tiles) {
        const Errors& found = errors[tile.key];
        tile.max_error = found.largest;
        const double mean = found.squares / static_cast<double>(std::max<std::uint64_t>(found.samples, 1));
        tile.rms_error = std::min(std::sqrt(mean), found.largest);
    }
    double done = 0;
    const auto bytes_of = [&](std::size_t i) {
        progress(done++ / static_cast<double>(places.size()));
        tbk::Bytes bytes = places[i].first->bytes_of(*places[i].second);
        if (const Tile& tile = world.tiles[i]; tile.key.level == 0) {
            world.root = decode_tbk(bytes, &world.summary);
            world.root.max_error = tile.max_error;
            world.root.rms_error = tile.rms_error;
        }
        return bytes;
    };
    std::uint64_t written = 0;
    world.levels = write_world(world.tiles, bytes_of, [&](std::span<const std::byte> bytes) {
        written += bytes.size();
        write(bytes);
    });
    world.summary.total_bytes = written;
    return world;
}

}  // namespace terrabake::world
