#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <shared_mutex>
#include <string_view>

#include "bake/batch/manifest.h"
#include "bake/batch/outcome.h"

namespace terrabake {

/// A terrain's shard follows from its name alone, so adding or removing one moves no other.
struct Shard {
    std::uint64_t index = 1;  ///< From 1.
    std::uint64_t count = 1;
};

Shard parse_shard(std::string_view text);

struct BatchOptions {
    bool force = false;
    bool dry_run = false;  ///< Writes nothing, and leaves what it would bake as `out_of_date`.
    bool pictures = false;
    Shard shard;
    std::optional<std::uint64_t> memory;
    std::shared_mutex* interrupts = nullptr;  ///< For `OutputFiles::publish`.

    /// Optional. Called by one thread at a time: with null before the first bake, and then after each.
    std::function<void(const Outcome* outcome, std::size_t done, std::size_t total)> progress;
};

/// Bakes the terrains that are out of date. What goes wrong with one is in its Outcome, and spoils no other.
std::vector<Outcome> run_batch(const Manifest& manifest, const BatchOptions& options);

}  // namespace terrabake
