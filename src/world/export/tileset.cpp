#include "world/export/tileset.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <glm/geometric.hpp>
#include <glm/gtc/type_ptr.hpp>
#include <mutex>
#include <span>
#include <vector>

#include "core/placement.h"
#include "core/units.h"
#include "world/export/level.h"
#include "world/export/tile_content.h"

namespace terrabake {
namespace {

/// One JSON file lists so many levels, and refers to others for the rest: 21 tiles and 64 references.
constexpr std::uint32_t levels_in_a_file = 3;

struct TileEntry {
    TurnedBox box;  ///< Round its own content and all below it.
    double error = 0;
    std::string members;  ///< The rest of its JSON.
    bool refers = false;  ///< To another JSON file.
};

std::string url_segment(std::string_view name) {
    std::string text;
    for (const char letter : name) {
        const bool is_plain = (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z') ||
                              (letter >= '0' && letter <= '9') || letter == '-' || letter == '_' || letter == '.';
        text += is_plain ? std::string(1, letter) : fmt::format("%{:02X}", static_cast<unsigned char>(letter));
    }
    return text;
}

/// Room for the digits that `entry_json` drops.
void pad_box(TurnedBox& box) {
    const double slack = 1e-6 * glm::distance(box.low, box.high);
    box.low -= slack;
    box.high += slack;
}

std::string entry_json(const TileEntry& entry, std::string_view more = "") {
    // Z is up in a tileset, and Y in its content.
    const auto turned = [](const glm::dvec3& v) { return std::array{v.x, 0 - v.z, v.y}; };
    const auto& [axes, low, high] = entry.box;
    const glm::dvec3 half = (high - low) / 2.0;
    return fmt::format(R"({{{}"boundingVolume":{{"box":[{},{:.9g},{:.9g},{:.9g}]}},"geometricError":{:.6g},{}}})", more,
                       fmt::join(turned(axes * (low + half)), ","), fmt::join(turned(axes[0] * half.x), ","),
                       fmt::join(turned(axes[2] * -half.z), ","), fmt::join(turned(axes[1] * half.y), ","),
                       entry.error * (1 + 1e-5), entry.members);
}

std::string tileset_json(const TileEntry& root, std::string_view more) {
    // Leaving a tileset out altogether is wrong by its whole size.
    const double error = std::max(glm::distance(root.box.low, root.box.high), 2 * root.error);
    return fmt::format(R"({{"asset":{{"version":"1.1","generator":"terrabake"}},"geometricError":{:.6g},"root":{}}})"
                       "\n",
                       error, entry_json(root, more));
}

std::string content_json(std::string_view uri) {
    return fmt::format(R"("content":{{"uri":"{}"}})", uri);
}

constexpr std::string_view replaces = R"("refine":"REPLACE",)";

class TilesetWriter {
public:
    TilesetWriter(const World& world, const TilesetFrame& frame, const TilesetOptions& options, const TileWriter& write,
                  Remarks& remarks, const std::function<void(double)>& progress)
        : world_(world),
          frame_(frame),
          write_(write),
          progress_(progress),
          content_(world, frame, options.is_compact, write, remarks),
          folder_(url_segment(options.folder) + "/"),
          levels_(options.level ? *options.level + 1 : static_cast<std::uint32_t>(world.levels().size())) {
        for (const WorldLevel& level : std::span(world.levels()).first(levels_)) total_ += level.tiles;
    }

    std::string write() {
        std::string transform;
        if (frame_.is_curved()) {
            const glm::dmat4 matrix = frame_.to_earth();
            transform = fmt::format(R"("transform":[{}],)", fmt::join(std::span(glm::value_ptr(matrix), 16), ","));
        }
        const TileEntry ground = write_family(world_.root_tile(), folder_);
        const std::optional<WrittenTile> signs = content_.write_signs();
        if (!signs) return tileset_json(ground, transform + std::string(replaces));

        // They stay whichever tiles are drawn, and the ground is added as soon as they are seen.
        TileEntry top{
            signs->box, 0,
            fmt::format(R"({},"children":[{}])", content_json(folder_ + signs->name), entry_json(ground, replaces))};
        top.box.add(ground.box);
        pad_box(top.box);
        top.error = std::max(glm::distance(top.box.low, top.box.high), ground.error);
        return tileset_json(top, transform + R"("refine":"ADD",)");
    }

private:
    /// Counted from the finest level, so that the many files there are full.
    bool starts_a_file(std::uint32_t level) const { return level >= 2 && (levels_ - level) % levels_in_a_file == 0; }

    /// `folder` leads to the tiles from the JSON file that will list this one.
    TileEntry write_family(const Tile& tile, std::string_view folder) {
        const bool is_apart = starts_a_file(tile.key.level);
        const std::string own_folder(is_apart ? up_to_tiles : folder);
        // A thread that waits within one tile must not start on another, or tiles would pile up in memory.
        WrittenTile own;
        tbb::this_task_arena::isolate([&] { own = content_.write_tile(tile); });
        count_one();

        TileEntry entry{own.box, own.error, content_json(own_folder + own.name)};
        if (tile.key.level + 1 < levels_ && tile.child_count > 0) add_children(entry, tile, own_folder);
        pad_box(entry.box);
        if (!is_apart) return entry;
        const std::string name = tile_stem(tile.key) + ".json";
        write_(name, tileset_json(entry, replaces));
        return {entry.box, entry.error, content_json(std::string(folder) + name), true};
    }

    void add_children(TileEntry& entry, const Tile& tile, std::string_view folder) {
        const std::vector<Tile> children = world_.children(tile);
        std::vector<TileEntry> entries(children.size());
        tbb::parallel_for(std::size_t{0}, children.size(),
                          [&](std::size_t i) { entries[i] = write_family(children[i], folder); });
        // Flat land has no error in its mesh, yet its pictures must still give way to finer ones.
        entry.error = std::max(entry.error, tile.texel_size * frame_.scale().x);
        for (const TileEntry& child : entries) {
            entry.box.add(child.box);
            entry.error = std::max(entry.error, child.error);
        }
        std::vector<std::string> texts;
        for (TileEntry& child : entries) {
            // A reference draws nothing, so a viewer must go past it whenever it goes past this tile.
            if (child.refers) child.error = entry.error;
            texts.push_back(entry_json(child));
        }
        entry.members += fmt::format(R"(,"children":[{}])", fmt::join(texts, ","));
    }

    void count_one() {
        const std::lock_guard lock(counting_);
        if (progress_) progress_(++done_ / total_);
    }

    const World& world_;
    const TilesetFrame& frame_;
    const TileWriter& write_;
    const std::function<void(double)>& progress_;
    TileContent content_;
    std::string folder_;
    std::uint32_t levels_;
    std::mutex counting_;
    double done_ = 0;
    double total_ = 0;
};

Geoid geoid_for(const Terrain& root, const TilesetOptions& options, Remarks& remarks) {
    const bool is_given = options.geoid_egm96 || options.geoid_height != 0;
    if (!root.place || !is_on_earth(*root.place)) {
        remarks.inferences.push_back({"tileset", "local", "with no place on Earth, the tiles keep the model's metres"});
        if (is_given) remarks.warnings.emplace_back("--geoid does nothing for a terrain with no place on Earth");
        return Geoid();
    }
    if (!is_given) {
        remarks.inferences.push_back(
            {"geoid", "0", "elevations are taken as heights above the ellipsoid, not the geoid", "--geoid"});
    }
    return options.geoid_egm96 ? Geoid::egm96(*root.place) : Geoid(options.geoid_height);
}

}  // namespace

std::string write_tileset(const World& world, const TilesetOptions& options, const TileWriter& write, Remarks& remarks,
                          const std::function<void(double)>& progress) {
    if (options.level) check_level(world, *options.level);
    const TilesetFrame frame(world.root(), geoid_for(world.root(), options, remarks));
    return TilesetWriter(world, frame, options, write, remarks, progress).write();
}

bool is_tile_name(std::string_view name) {
    if (name == "signs.glb" || name == "plants/grass.png") return true;
    if (name.starts_with("plants/species-")) return name.ends_with(".png");
    const std::size_t dot = name.find_first_not_of("0123456789/");
    return dot != std::string_view::npos && std::ranges::count(name, '/') == 2 &&
           (name.substr(dot) == ".glb" || name.substr(dot) == ".json");
}

}  // namespace terrabake
