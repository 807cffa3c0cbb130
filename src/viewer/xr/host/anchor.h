// The spatial anchor that holds the terrain at its place in the room, from one run to the next.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "viewer/xr/hologram.h"
#include "viewer/xr/host/runtime.h"

namespace terrabake::xr {

/// It does nothing where the runtime lacks the extensions.
class Anchor {
public:
    /// Poses are in `space`. Opening the store may be slow, so make this before the first frame.
    Anchor(const Runtime& xr, XrSession session, XrSpace space, Log log);

    /// Takes up the anchor that an earlier session stored, if there is one.
    std::optional<Sizing> load();

    /// Nothing unless it is tracked: a pose that is only valid is a guess.
    std::optional<Pose> locate(XrTime time) const;

    /// Drops the anchor or makes and stores a new one, as the hologram needs.
    void serve(Hologram& hologram, XrTime time);

private:
    bool hold(XrResult result, XrSpatialAnchorMSFT handle);
    void store(const std::string& name);
    std::vector<XrSpatialAnchorPersistenceNameMSFT> stored_names() const;

    const Runtime& xr_;
    XrSession session_;
    XrSpace space_;
    Log log_;
    Owned<XrSpatialAnchorStoreConnectionMSFT> store_;
    Owned<XrSpatialAnchorMSFT> handle_;
    Owned<XrSpace> anchor_space_;
    XrTime next_attempt_ = 0;
};

}  // namespace terrabake::xr
