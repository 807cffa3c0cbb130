#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "field/lazy_field.h"
#include "platform/file.h"

namespace terrabake {

/// Heights in packed tiles: the first few in memory, and the rest in a file with no name. It starts as all voids.
/// Any threads may read at once, while none writes.
class FieldStore {
public:
    FieldStore(int columns, int rows, Workspace workspace);

    const Workspace& workspace() const { return workspace_; }

    /// Voids leave what is there. A tile that is written twice takes its room twice.
    void lay(const Heightfield& heights, const Window& at);
    Heightfield read(const Window& window) const;

    friend LazyField field_of(std::shared_ptr<const FieldStore> store);

private:
    struct Tile {
        std::uint64_t offset = 0;
        std::uint32_t bytes = 0;  ///< Zero where all samples are alike: `lowest`, or voids.
        std::uint32_t known = 0;
        float lowest = empty_summary.lowest;
        float highest = empty_summary.highest;
    };

    std::size_t number_of(const Window& part) const;
    Heightfield load(const Window& part) const;
    std::uint64_t append(std::span<const char> bytes);

    Window whole_;
    Workspace workspace_;
    std::vector<Tile> tiles_;
    std::vector<char> held_;
    platform::File file_;
    std::uint64_t size_ = 0;
};

/// With cells one unit wide, and the summary of what has been laid so far.
LazyField field_of(std::shared_ptr<const FieldStore> store);

/// The same heights, worked out once.
LazyField stored(const LazyField& field, std::string_view activity);

}  // namespace terrabake
