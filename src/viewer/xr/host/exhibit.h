// A terrain made ready to draw and to point at, away from the frame loop.
#pragma once

#include <future>
#include <memory>
#include <string>

#include "viewer/d3d11/renderer.h"
#include "viewer/xr/readout.h"
#include "viewer/xr/terrains.h"

namespace terrabake::xr {

struct Exhibit {
    Exhibit(ID3D11Device* device, const World& world, std::string file_name);

    std::string name;
    viewer::Renderer renderer;
    Extent extent;
    Readout readout;
};

/// Follows the current one of some Terrains. The last exhibit stays until the next is whole.
class ExhibitLoader {
public:
    ExhibitLoader(ID3D11Device* device, const Terrains& terrains, Log log);

    /// True when there is a new exhibit. It never waits.
    bool advance();

    /// Null until the first is ready.
    Exhibit* exhibit() const { return exhibit_.get(); }
    bool is_loading() const { return terrains_.is_loading() || next_.valid() || wanted_ != terrains_.current(); }

private:
    ID3D11Device* device_;
    const Terrains& terrains_;
    Log log_;
    std::shared_ptr<const World> wanted_;
    std::unique_ptr<Exhibit> exhibit_;
    std::future<std::unique_ptr<Exhibit>> next_;
};

}  // namespace terrabake::xr
