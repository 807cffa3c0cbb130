#include "viewer/xr/host/exhibit.h"

#include <fmt/format.h>

#include <chrono>
#include <exception>
#include <utility>

#include "viewer/tuft_share.h"

namespace terrabake::xr {
namespace {

/// For a world's tiles. A HoloLens 2 gives an app about 900 MB in all.
constexpr std::size_t headset_memory = 300'000'000;

}  // namespace

Exhibit::Exhibit(ID3D11Device* device, const World& world, std::string file_name)
    : name(std::move(file_name)),
      renderer(device, world, {.max_triangles = viewer::headset_triangles, .memory = headset_memory}, true),
      extent(extent_of(renderer.tiles().root().terrain, world.root_tile().child_count > 0)),
      readout(renderer.tiles()) {}

ExhibitLoader::ExhibitLoader(ID3D11Device* device, const Terrains& terrains, Log log)
    : device_(device), terrains_(terrains), log_(std::move(log)) {}

bool ExhibitLoader::advance() {
    if (!next_.valid()) {
        if (wanted_ == terrains_.current()) return false;
        wanted_ = terrains_.current();
        // Any thread may use a device, though not its context.
        next_ = std::async(std::launch::async, [device = device_, world = wanted_, name = terrains_.current_name()] {
            return std::make_unique<Exhibit>(device, *world, name);
        });
    }
    if (next_.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
    try {
        exhibit_ = next_.get();
        log_("showing " + exhibit_->name);
        return true;
    } catch (const viewer::DeviceLost&) {
        throw;
    } catch (const std::exception& error) {
        if (!exhibit_) throw;
        log_(fmt::format("{} (still showing {})", error.what(), exhibit_->name));
        return false;
    }
}

}  // namespace terrabake::xr
