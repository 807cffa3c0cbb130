// What each frame shows: the terrain at its place in the room, the readout and the panel.
#pragma once

#include <optional>
#include <vector>

#include "viewer/xr/frame_meter.h"
#include "viewer/xr/host/anchor.h"
#include "viewer/xr/host/card_pass.h"
#include "viewer/xr/host/display.h"
#include "viewer/xr/host/exhibit.h"
#include "viewer/xr/host/gpu_timer.h"
#include "viewer/xr/host/room.h"
#include "viewer/xr/panel.h"

namespace terrabake::xr {

class Presenter {
public:
    /// Eyes and hands are in `space`. Call this before the first frame: parts of it are slow.
    Presenter(const Runtime& xr, XrSystemId system, XrSession session, XrSpace space, ID3D11Device* device,
              Terrains& terrains, const Log& log);

    /// Call often, whether or not there are frames.
    void keep_loading();

    /// The runtime is about to move the origin of `space`.
    void expect(const XrEventDataReferenceSpaceChangePending& change) { origin_changes_.push_back(change); }

    /// `tracked` is whether the eyes' poses are more than a guess. The layer is valid until the next call.
    const XrCompositionLayerBaseHeader* draw(XrTime time, const Eyes& eyes, bool tracked, const Hands& hands,
                                             bool display_adds_light);

    /// Call for a frame without `draw`.
    void skip_frame();

private:
    void follow_origin(XrTime time);
    PanelContent panel_content() const;
    void press(Button button);
    std::optional<Transform> place(Senses senses, XrTime time, const Extent& extent);
    void measure(const FrameCost& cost);

    XrSpace space_;
    Terrains& terrains_;
    Log log_;
    ExhibitLoader loader_;
    Display display_;
    CardPass card_pass_;
    GpuTimer gpu_timer_;
    Room room_;
    Anchor anchor_;
    Hologram hologram_;
    Panel panel_;
    FrameMeter meter_;
    std::optional<Transform> transform_;  ///< As last drawn.
    double last_drawn_ = 0;               ///< In seconds from the first frame.
    bool shows_figures_ = false;
    int periods_measured_ = 0;
    std::optional<XrTime> first_frame_;
    std::vector<XrEventDataReferenceSpaceChangePending> origin_changes_;
};

}  // namespace terrabake::xr
