#include "viewer/xr/host/exhibit.h"

#include <fmt/format.h>

#include <chrono>
#include <exception>
#include <utility>

namespace terrabake::xr {

ExhibitLoader::ExhibitLoader(ID3D11Device* device, const Terrains& terrains, Log log)
    : device_(device), terrains_(terrains), log_(std::move(log)) {}

bool ExhibitLoader::advance() {
    if (!next_.valid()) {
        if (wanted_ == terrains_.current()) return false;
        wanted_ = terrains_.current();
        // Any thread may use a device, though not its context.
        next_ = std::async(std::launch::async, [device = device_, terrain = wanted_, name = terrains_.current_name()] {
            return std::make_unique<Exhibit>(
                Exhibit{terrain, name, extent_of(*terrain), viewer::Renderer(device, *terrain), Readout(*terrain)});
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
