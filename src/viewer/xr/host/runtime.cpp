#include "viewer/xr/host/runtime.h"

#include <fmt/format.h>
#include <openxr/openxr_reflection.h>

#include <algorithm>

namespace terrabake::xr {
namespace {

constexpr bool in_app_container = !WINAPI_FAMILY_PARTITION(WINAPI_PARTITION_DESKTOP);

constexpr const char* no_remoting_runtime =
    "Microsoft's Remoting runtime is missing; download the package Microsoft.Holographic.Remoting.OpenXr from NuGet, "
    "unzip it, copy all of build\\native\\bin\\x64\\Desktop beside the viewer, and do not run as administrator";

PFN_xrGetInstanceProcAddr open_loader() {
#if WINAPI_FAMILY_PARTITION(WINAPI_PARTITION_DESKTOP)
    // Not from the current folder, which may hold anyone's files.
    static const HMODULE loader = LoadLibraryExW(L"openxr_loader.dll", nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS);
#else
    static const HMODULE loader = LoadPackagedLibrary(L"openxr_loader.dll", 0);
#endif
    const FARPROC entry = loader ? GetProcAddress(loader, "xrGetInstanceProcAddr") : nullptr;
    if (!entry) throw Error("there is no OpenXR loader; put Khronos's openxr_loader.dll beside the viewer");
    return reinterpret_cast<PFN_xrGetInstanceProcAddr>(reinterpret_cast<PFN_xrVoidFunction>(entry));
}

template <class Function>
Function find_function(XrInstance instance, const char* name) {
    PFN_xrVoidFunction function = nullptr;
    check(open_loader()(instance, name, &function), fmt::format("find {}", name));
    return reinterpret_cast<Function>(function);
}

#define TERRABAKE_XR_FIND(instance, name) find_function<PFN_xr##name>(instance, "xr" #name)

std::vector<XrExtensionProperties> offered_extensions(bool for_remoting) {
    const auto list = TERRABAKE_XR_FIND(XR_NULL_HANDLE, EnumerateInstanceExtensionProperties);
    // This is the first call to need a runtime. Loaders differ in which error they give where there is none.
    if (std::uint32_t count = 0; XR_FAILED(list(nullptr, 0, &count, nullptr))) {
        if (for_remoting) throw RuntimeLost(no_remoting_runtime);
        throw RuntimeLost("there is no OpenXR runtime; install the headset's software and make it the active runtime");
    }
    return enumerate("list its extensions", XrExtensionProperties{XR_TYPE_EXTENSION_PROPERTIES}, list, nullptr);
}

}  // namespace

std::string result_name(XrResult result) {
    switch (result) {
#define TERRABAKE_XR_RESULT(name, value) \
    case name:                           \
        return #name;
        XR_LIST_ENUM_XrResult(TERRABAKE_XR_RESULT)
#undef TERRABAKE_XR_RESULT
    }
    return fmt::format("error {}", static_cast<int>(result));
}

XrResult check(XrResult result, std::string_view action) {
    if (XR_SUCCEEDED(result)) return result;
    const std::string message =
        fmt::format("OpenXR could not {} ({}); restart the headset and its software", action, result_name(result));
    if (result == XR_ERROR_FORM_FACTOR_UNAVAILABLE || result == XR_ERROR_FORM_FACTOR_UNSUPPORTED) {
        throw SessionLost("there is no headset; connect one and start its software");
    }
    if (result == XR_ERROR_SESSION_LOST) throw SessionLost(message);
    if (result == XR_ERROR_INSTANCE_LOST) throw RuntimeLost(message);
    throw Error(message);
}

bool works(XrResult result) {
    if (result == XR_ERROR_SESSION_LOST || result == XR_ERROR_INSTANCE_LOST) check(result, "go on");
    return XR_SUCCEEDED(result);
}

Pose from_xr(const XrPosef& pose) {
    const auto& [turn, at] = pose;
    return {{turn.w, turn.x, turn.y, turn.z}, {at.x, at.y, at.z}};
}

XrPosef to_xr(const Pose& pose) {
    const auto& [turn, at] = pose;
    return {{turn.x, turn.y, turn.z, turn.w}, {at.x, at.y, at.z}};
}

Runtime::Runtime(bool for_remoting) {
    const std::vector<XrExtensionProperties> offered = offered_extensions(for_remoting);
    std::vector<const char*> enabled;
    const auto enable = [&](const char* name) {
        const bool found = std::any_of(offered.begin(), offered.end(), [&](const XrExtensionProperties& extension) {
            return std::string_view(extension.extensionName) == name;
        });
        if (found) enabled.push_back(name);
        return found;
    };
    const auto require = [&](const char* name) {
        if (!enable(name)) throw Error(fmt::format("the OpenXR runtime lacks {}; make another one active", name));
    };
    if (for_remoting && !enable("XR_MSFT_holographic_remoting")) throw Error(no_remoting_runtime);
    require(XR_KHR_D3D11_ENABLE_EXTENSION_NAME);
    if (in_app_container) require(XR_EXT_WIN32_APPCONTAINER_COMPATIBLE_EXTENSION_NAME);
    has_depth_layers = enable(XR_KHR_COMPOSITION_LAYER_DEPTH_EXTENSION_NAME);
    has_anchors = enable(XR_MSFT_SPATIAL_ANCHOR_EXTENSION_NAME);
    // That space drifts without notice, so only an anchored hologram stays put in it.
    has_unbounded_space = has_anchors && enable(XR_MSFT_UNBOUNDED_REFERENCE_SPACE_EXTENSION_NAME);
    has_anchor_store = has_anchors && enable(XR_MSFT_SPATIAL_ANCHOR_PERSISTENCE_EXTENSION_NAME);
    has_scenes = enable(XR_MSFT_SCENE_UNDERSTANDING_EXTENSION_NAME);
    has_hands = enable(XR_MSFT_HAND_INTERACTION_EXTENSION_NAME);
    has_fingers = enable(XR_EXT_HAND_TRACKING_EXTENSION_NAME);

    XrInstanceCreateInfo info{XR_TYPE_INSTANCE_CREATE_INFO};
    // By number: newer headers call 1.1 current, which a HoloLens refuses.
    info.applicationInfo = {"terrabake viewer", 1, "", 0, XR_MAKE_VERSION(1, 0, 0)};
    info.enabledExtensionCount = static_cast<std::uint32_t>(enabled.size());
    info.enabledExtensionNames = enabled.data();
    XrInstance handle = XR_NULL_HANDLE;
    check(TERRABAKE_XR_FIND(XR_NULL_HANDLE, CreateInstance)(&info, &handle), "start");
    instance = Owned<XrInstance>(handle, {TERRABAKE_XR_FIND(handle, DestroyInstance)});

#define TERRABAKE_XR_LOAD(name) name = TERRABAKE_XR_FIND(handle, name);
    TERRABAKE_XR_FUNCTIONS(TERRABAKE_XR_LOAD)
    if (has_anchors) {
        TERRABAKE_XR_ANCHOR_FUNCTIONS(TERRABAKE_XR_LOAD)
    }
    if (has_anchor_store) {
        TERRABAKE_XR_STORE_FUNCTIONS(TERRABAKE_XR_LOAD)
    }
    if (has_scenes) {
        TERRABAKE_XR_SCENE_FUNCTIONS(TERRABAKE_XR_LOAD)
    }
    if (has_fingers) {
        TERRABAKE_XR_FINGER_FUNCTIONS(TERRABAKE_XR_LOAD)
    }
#undef TERRABAKE_XR_LOAD
#undef TERRABAKE_XR_FIND
}

PFN_xrVoidFunction Runtime::function(const char* name) const {
    return find_function<PFN_xrVoidFunction>(instance.get(), name);
}

XrSystemId Runtime::find_headset() const {
    const XrSystemGetInfo info{XR_TYPE_SYSTEM_GET_INFO, nullptr, XR_FORM_FACTOR_HEAD_MOUNTED_DISPLAY};
    XrSystemId system = XR_NULL_SYSTEM_ID;
    check(GetSystem(instance.get(), &info, &system), "find the headset");
    return system;
}

std::optional<Pose> Runtime::tracked_pose(XrSpace space, XrSpace base, XrTime time) const {
    XrSpaceLocation location{XR_TYPE_SPACE_LOCATION};
    check(LocateSpace(space, base, time, &location), "locate a hand or an anchor");
    constexpr XrSpaceLocationFlags tracked =
        valid_pose | XR_SPACE_LOCATION_POSITION_TRACKED_BIT | XR_SPACE_LOCATION_ORIENTATION_TRACKED_BIT;
    return (location.locationFlags & tracked) == tracked ? std::optional(from_xr(location.pose)) : std::nullopt;
}

XrPath Runtime::path(const std::string& text) const {
    XrPath result = XR_NULL_PATH;
    check(StringToPath(instance.get(), text.c_str(), &result), "name " + text);
    return result;
}

}  // namespace terrabake::xr
