// The way in from the loader, and the calls about the instance and the system.
#include <loader_interfaces.h>

#include <string_view>

#include "simulation.h"

namespace simulated {
namespace {

XrResult list_extensions(const char*, std::uint32_t capacity, std::uint32_t* count, XrExtensionProperties* items) {
    const std::vector<std::string> names(world().extensions.begin(), world().extensions.end());
    return list(names.size(), capacity, count, items, [&](XrExtensionProperties& item, std::size_t i) {
        typed(&item, XR_TYPE_EXTENSION_PROPERTIES).extensionVersion = 1;
        item.extensionName[names[i].copy(item.extensionName, XR_MAX_EXTENSION_NAME_SIZE - 1)] = '\0';
    });
}

XrResult create_instance(const XrInstanceCreateInfo* given, XrInstance* instance) {
    const auto& info = typed(given, XR_TYPE_INSTANCE_CREATE_INFO);
    const XrVersion version = info.applicationInfo.apiVersion;
    require(XR_VERSION_MAJOR(version) == 1 && XR_VERSION_MINOR(version) == 0, XR_ERROR_API_VERSION_UNSUPPORTED,
            "this runtime is OpenXR 1.0");
    require(info.applicationInfo.applicationName[0] != '\0', XR_ERROR_NAME_INVALID, "the application needs a name");
    require(!simulation().instance, XR_ERROR_LIMIT_REACHED, "there is an instance already");
    const std::set<std::string> wanted(info.enabledExtensionNames,
                                       info.enabledExtensionNames + info.enabledExtensionCount);
    for (const std::string& name : wanted) {
        require(world().extensions.contains(name), XR_ERROR_EXTENSION_NOT_PRESENT, "the extension was not offered");
    }
    *instance = simulation().instance = add_object(XrInstance_T{wanted});
    report("instance created");
    return XR_SUCCESS;
}

XrResult destroy_instance(XrInstance instance) {
    destroy_object(instance);
    report("instance destroyed", ", \"handles_left\": " + std::to_string(simulation().objects.size()));
    simulation() = {world()};
    return XR_SUCCESS;
}

XrResult poll_event(XrInstance handle, XrEventDataBuffer* event) {
    XrInstance_T& instance = live(handle);
    typed(event, XR_TYPE_EVENT_DATA_BUFFER);
    // With no frames to end, this is where the test gets its turn.
    if (instance.events.empty() && simulation().session && !simulation().session->running) hand_over("idle");
    if (instance.events.empty()) return instance.lost ? XR_ERROR_INSTANCE_LOST : XR_EVENT_UNAVAILABLE;
    *event = instance.events.front();
    instance.events.pop_front();
    return XR_SUCCESS;
}

XrResult string_to_path(XrInstance instance, const char* text, XrPath* path) {
    std::vector<std::string>& paths = usable(instance).paths;
    const std::string_view name = text;
    require(name.starts_with('/') && !name.ends_with('/') && name.find("//") == name.npos &&
                name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_./") == name.npos,
            XR_ERROR_PATH_FORMAT_INVALID, "the path is not well formed");
    *path = std::find(paths.begin(), paths.end(), name) - paths.begin() + 1;
    if (*path > paths.size()) paths.emplace_back(name);
    return XR_SUCCESS;
}

XrResult get_system(XrInstance instance, const XrSystemGetInfo* info, XrSystemId* system) {
    usable(instance);
    require(typed(info, XR_TYPE_SYSTEM_GET_INFO).formFactor == XR_FORM_FACTOR_HEAD_MOUNTED_DISPLAY,
            XR_ERROR_FORM_FACTOR_UNSUPPORTED, "this is a headset");
    if (world().refusals_of_system > 0) {
        --world().refusals_of_system;
        return XR_ERROR_FORM_FACTOR_UNAVAILABLE;
    }
    *system = system_id;
    return XR_SUCCESS;
}

XrResult list_blend_modes(XrInstance instance, XrSystemId system, XrViewConfigurationType type, std::uint32_t capacity,
                          std::uint32_t* count, XrEnvironmentBlendMode* modes) {
    require_system(instance, system);
    require_stereo(type);
    // Until it has met the Player, a Remoting runtime gives defaults.
    return list(1, capacity, count, modes, [](XrEnvironmentBlendMode& mode, std::size_t) {
        mode = awaits_player() ? XR_ENVIRONMENT_BLEND_MODE_OPAQUE : world().blend_mode;
    });
}

XrResult list_views(XrInstance instance, XrSystemId system, XrViewConfigurationType type, std::uint32_t capacity,
                    std::uint32_t* count, XrViewConfigurationView* views) {
    require_system(instance, system);
    require_stereo(type);
    return list(2, capacity, count, views, [](XrViewConfigurationView& view, std::size_t) {
        typed(&view, XR_TYPE_VIEW_CONFIGURATION_VIEW) = {
            view.type, view.next, world().eye_width, 4096, world().eye_height, 4096, 1, 4};
    });
}

XrResult get_graphics_requirements(XrInstance instance, XrSystemId system, XrGraphicsRequirementsD3D11KHR* needs) {
    require_system(instance, system);
    typed(needs, XR_TYPE_GRAPHICS_REQUIREMENTS_D3D11_KHR);
    ComPtr<IDXGIFactory1> factory;
    ComPtr<IDXGIAdapter> adapter;
    DXGI_ADAPTER_DESC description{};
    if (FAILED(CreateDXGIFactory1(IID_PPV_ARGS(factory.GetAddressOf()))) ||
        FAILED(factory->EnumAdapters(0, adapter.GetAddressOf())) || FAILED(adapter->GetDesc(&description))) {
        return XR_ERROR_RUNTIME_FAILURE;
    }
    needs->adapterLuid = description.AdapterLuid;
    needs->minFeatureLevel = D3D_FEATURE_LEVEL_11_0;
    instance->graphics_asked = true;
    return XR_SUCCESS;
}

XrResult get_function(XrInstance, const char* name, PFN_xrVoidFunction* function) {
    Functions all{SIMULATED_FUNCTION(GetInstanceProcAddr, get_function),
                  SIMULATED_FUNCTION(EnumerateInstanceExtensionProperties, list_extensions),
                  SIMULATED_FUNCTION(CreateInstance, create_instance),
                  SIMULATED_FUNCTION(DestroyInstance, destroy_instance),
                  SIMULATED_FUNCTION(PollEvent, poll_event),
                  SIMULATED_FUNCTION(StringToPath, string_to_path),
                  SIMULATED_FUNCTION(GetSystem, get_system),
                  SIMULATED_FUNCTION(EnumerateEnvironmentBlendModes, list_blend_modes),
                  SIMULATED_FUNCTION(EnumerateViewConfigurationViews, list_views),
                  SIMULATED_FUNCTION(GetD3D11GraphicsRequirementsKHR, get_graphics_requirements)};
    for (const auto part : {session_functions, swapchain_functions, space_functions, input_functions})
        all.merge(part());
    for (const auto& [extension, part] : {std::pair{+XR_MSFT_SPATIAL_ANCHOR_EXTENSION_NAME, anchor_functions()},
                                          {XR_MSFT_SPATIAL_ANCHOR_PERSISTENCE_EXTENSION_NAME, anchor_store_functions()},
                                          {XR_MSFT_SCENE_UNDERSTANDING_EXTENSION_NAME, scene_functions()},
                                          {XR_EXT_HAND_TRACKING_EXTENSION_NAME, finger_functions()},
                                          {remoting_extension, remoting_functions()}}) {
        if (is_enabled(extension)) all.insert(part.begin(), part.end());
    }
    if (!is_enabled(XR_KHR_D3D11_ENABLE_EXTENSION_NAME)) all.erase("xrGetD3D11GraphicsRequirementsKHR");
    const auto found = all.find(name);
    *function = found == all.end() ? nullptr : found->second;
    return *function ? XR_SUCCESS : XR_ERROR_FUNCTION_UNSUPPORTED;
}

}  // namespace

Simulation& simulation() {
    static Simulation one;
    return one;
}

XrInstance_T& usable(XrInstance instance) {
    if (live(instance).lost) throw Failure{XR_ERROR_INSTANCE_LOST};
    return *instance;
}

bool is_enabled(const char* extension) {
    return simulation().instance && simulation().instance->extensions.contains(extension);
}

const std::string& path_text(XrPath path) {
    const std::vector<std::string>& paths = simulation().instance->paths;
    require(path >= 1 && path <= paths.size(), XR_ERROR_PATH_INVALID, "the path is not one of this instance's");
    return paths[path - 1];
}

void require_system(XrInstance instance, XrSystemId system) {
    usable(instance);
    require(system == system_id, XR_ERROR_SYSTEM_INVALID, "the system is not the one from xrGetSystem");
}

void require_stereo(XrViewConfigurationType type) {
    require(type == XR_VIEW_CONFIGURATION_TYPE_PRIMARY_STEREO, XR_ERROR_VIEW_CONFIGURATION_TYPE_UNSUPPORTED,
            "this headset is stereo");
}

}  // namespace simulated

extern "C" __declspec(dllexport) XrResult XRAPI_CALL
    xrNegotiateLoaderRuntimeInterface(const XrNegotiateLoaderInfo*, XrNegotiateRuntimeRequest* request) {
    // The loader unloads a runtime with its last instance, but the room outlasts that.
    static const bool started = [] {
        HMODULE self = nullptr;
        GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_PIN, L"simulated_runtime.dll", &self);
        // The loader passes over this variable for an administrator, as everyone in Wine is. The test can still see it.
        std::string asked_for(MAX_PATH, '\0');
        asked_for.resize(GetEnvironmentVariableA("XR_RUNTIME_JSON", asked_for.data(), MAX_PATH));
        std::ranges::replace(asked_for, '\\', '/');
        simulated::hand_over("start", ", \"asked_for\": \"" + asked_for + '"');
        return self != nullptr;
    }();
    request->runtimeInterfaceVersion = XR_CURRENT_LOADER_RUNTIME_VERSION;
    request->runtimeApiVersion = XR_MAKE_VERSION(1, 0, 20);
    request->getInstanceProcAddr = simulated::guarded<simulated::get_function>;
    return started ? XR_SUCCESS : XR_ERROR_INITIALIZATION_FAILED;
}
