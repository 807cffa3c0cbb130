// An OpenXR instance: its functions, its extensions, its handles, and its failures as exceptions.
#pragma once

// The OpenXR headers expect Direct3D's to come first.
#include <d3d11.h>

#define XR_NO_PROTOTYPES
#define XR_USE_GRAPHICS_API_D3D11
#include <openxr/openxr.h>
#include <openxr/openxr_platform.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "terrabake/error.h"
#include "viewer/xr/pose.h"
#include "viewer/xr/terrains.h"

static_assert(XR_CURRENT_API_VERSION >= XR_MAKE_VERSION(1, 0, 18), "older OpenXR headers lack stored anchors");

namespace terrabake::xr {

/// The session is gone, or the headset is not there to have one. Another try may succeed.
class SessionLost : public Error {
public:
    using Error::Error;
};

/// The same for the runtime, which takes every handle with it.
class RuntimeLost : public Error {
public:
    using Error::Error;
};

/// Throws SessionLost, RuntimeLost or Error for a failed call. `action` completes "OpenXR could not ...".
XrResult check(XrResult result, std::string_view action);

/// For a call that the viewer can do without. It throws only for the loss of the session or the runtime.
bool works(XrResult result);

std::string result_name(XrResult result);

inline constexpr XrSpaceLocationFlags valid_pose =
    XR_SPACE_LOCATION_POSITION_VALID_BIT | XR_SPACE_LOCATION_ORIENTATION_VALID_BIT;

template <class Handle>
struct Destroyer {
    XrResult(XRAPI_PTR* destroy)(Handle) = nullptr;
    void operator()(Handle handle) const { destroy(handle); }
};

/// Handles are pointers in a 64-bit program.
template <class Handle>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Handle>>;

/// Calls a function whose last parameter receives a new handle.
template <class Handle, class Create, class... Arguments>
Owned<Handle> create(std::string_view action, Create make, XrResult(XRAPI_PTR* destroy)(Handle),
                     Arguments... arguments) {
    Handle handle = XR_NULL_HANDLE;
    check(make(arguments..., &handle), action);
    return Owned<Handle>(handle, {destroy});
}

/// Calls a function that lists things, once for their number and once for them. Each starts out as `blank`.
template <class Item, class List, class... Arguments>
std::vector<Item> enumerate(std::string_view action, const Item& blank, List list, Arguments... arguments) {
    std::uint32_t count = 0;
    check(list(arguments..., 0, &count, static_cast<Item*>(nullptr)), action);
    std::vector<Item> items(count, blank);
    check(list(arguments..., count, &count, items.data()), action);
    items.resize(count);
    return items;
}

Pose from_xr(const XrPosef& pose);
XrPosef to_xr(const Pose& pose);

// clang-format off
#define TERRABAKE_XR_FUNCTIONS(EACH)                                                                               \
    EACH(PollEvent) EACH(StringToPath) EACH(GetSystem) EACH(GetD3D11GraphicsRequirementsKHR)                       \
    EACH(EnumerateEnvironmentBlendModes) EACH(EnumerateViewConfigurationViews)                                     \
    EACH(CreateSession) EACH(DestroySession) EACH(BeginSession) EACH(EndSession) EACH(RequestExitSession)          \
    EACH(WaitFrame) EACH(BeginFrame) EACH(EndFrame) EACH(LocateViews)                                              \
    EACH(CreateReferenceSpace) EACH(CreateActionSpace) EACH(DestroySpace) EACH(LocateSpace)                        \
    EACH(EnumerateSwapchainFormats) EACH(CreateSwapchain) EACH(DestroySwapchain) EACH(EnumerateSwapchainImages)    \
    EACH(AcquireSwapchainImage) EACH(WaitSwapchainImage) EACH(ReleaseSwapchainImage)                               \
    EACH(CreateActionSet) EACH(DestroyActionSet) EACH(CreateAction) EACH(DestroyAction)                            \
    EACH(SuggestInteractionProfileBindings) EACH(AttachSessionActionSets) EACH(SyncActions)                        \
    EACH(GetActionStateBoolean)
#define TERRABAKE_XR_ANCHOR_FUNCTIONS(EACH) \
    EACH(CreateSpatialAnchorMSFT) EACH(DestroySpatialAnchorMSFT) EACH(CreateSpatialAnchorSpaceMSFT)
#define TERRABAKE_XR_STORE_FUNCTIONS(EACH)                                                                         \
    EACH(CreateSpatialAnchorStoreConnectionMSFT) EACH(DestroySpatialAnchorStoreConnectionMSFT)                     \
    EACH(PersistSpatialAnchorMSFT) EACH(UnpersistSpatialAnchorMSFT) EACH(EnumeratePersistedSpatialAnchorNamesMSFT) \
    EACH(CreateSpatialAnchorFromPersistedNameMSFT)
#define TERRABAKE_XR_SCENE_FUNCTIONS(EACH)                                                                         \
    EACH(EnumerateSceneComputeFeaturesMSFT) EACH(CreateSceneObserverMSFT) EACH(DestroySceneObserverMSFT)           \
    EACH(ComputeNewSceneMSFT) EACH(GetSceneComputeStateMSFT) EACH(CreateSceneMSFT) EACH(DestroySceneMSFT)          \
    EACH(GetSceneComponentsMSFT) EACH(LocateSceneComponentsMSFT)
#define TERRABAKE_XR_FINGER_FUNCTIONS(EACH) \
    EACH(CreateHandTrackerEXT) EACH(DestroyHandTrackerEXT) EACH(LocateHandJointsEXT)
// clang-format on

/// The loader is opened here and not linked, so that the desktop window starts on a machine without one.
struct Runtime {
    explicit Runtime(bool for_remoting = false);

    XrPath path(const std::string& text) const;
    PFN_xrVoidFunction function(const char* name) const;
    XrSystemId find_headset() const;

    /// Nothing for a pose that is only valid. That is a guess, and jumps when the thing is seen again.
    std::optional<Pose> tracked_pose(XrSpace space, XrSpace base, XrTime time) const;

    Owned<XrInstance> instance;

    // The optional extensions that are on.
    bool has_depth_layers = false;
    bool has_unbounded_space = false;
    bool has_anchors = false;
    bool has_anchor_store = false;
    bool has_scenes = false;
    bool has_hands = false;
    bool has_fingers = false;

    // Each is the function of that name after `xr`.
#define TERRABAKE_XR_MEMBER(name) PFN_xr##name name = nullptr;  // NOLINT(bugprone-macro-parentheses)
    TERRABAKE_XR_FUNCTIONS(TERRABAKE_XR_MEMBER)
    TERRABAKE_XR_ANCHOR_FUNCTIONS(TERRABAKE_XR_MEMBER)
    TERRABAKE_XR_STORE_FUNCTIONS(TERRABAKE_XR_MEMBER)
    TERRABAKE_XR_SCENE_FUNCTIONS(TERRABAKE_XR_MEMBER)
    TERRABAKE_XR_FINGER_FUNCTIONS(TERRABAKE_XR_MEMBER)
#undef TERRABAKE_XR_MEMBER
};

}  // namespace terrabake::xr
