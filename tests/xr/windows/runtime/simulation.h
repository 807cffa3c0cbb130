// A simulated headset: an OpenXR runtime that the Khronos loader loads into the viewer.
//
// It gives the specification's error for a wrong call, and reports it. A test steers it through the process's standard
// streams; see script.cpp. Poses are rigid matrices, in the room unless their name says otherwise.
#pragma once

#include <d3d11.h>
#include <wrl/client.h>

#define XR_NO_PROTOTYPES
#define XR_USE_GRAPHICS_API_D3D11
#include <openxr/openxr.h>
#include <openxr/openxr_platform.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <deque>
#include <functional>
#include <glm/mat4x4.hpp>
#include <glm/vec2.hpp>
#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <vector>

namespace simulated {

enum class Link : std::int32_t { disconnected, connecting, connected };

}  // namespace simulated

// OpenXR declares its handles as pointers to these, and leaves them to the runtime to define.

struct XrInstance_T {
    std::set<std::string> extensions;
    std::vector<std::string> paths;  ///< An XrPath counts from 1 into these.
    std::map<std::string, std::vector<XrActionSuggestedBinding>> bindings;
    std::deque<XrEventDataBuffer> events;
    bool graphics_asked = false;
    bool lost = false;
    simulated::Link link = simulated::Link::disconnected;  ///< To the Remoting Player.
    int polls_until_answer = 0;
    int disconnect_reason = 0;
};

struct XrActionSet_T {
    std::set<std::string> names;
    bool attached = false;
};

struct XrAction_T {
    XrActionSet set;
    XrActionType type;
    std::vector<XrPath> sides;
};

struct XrSpace_T {
    /// Where its natural origin is at a time, if that is known.
    std::function<std::optional<glm::mat4>(XrTime)> origin;
    glm::mat4 offset;
    bool is_anchor = false;
};

struct XrSwapchain_T {
    XrSwapchainCreateInfo info;
    std::vector<Microsoft::WRL::ComPtr<ID3D11Texture2D>> images;
    std::uint32_t next = 0;
    std::deque<std::uint32_t> acquired;
    bool waited = false;
    std::optional<std::uint32_t> released;
};

namespace simulated {

using Microsoft::WRL::ComPtr;

struct Hand {
    std::optional<glm::vec3> position;
    std::set<std::string> pressed;  ///< "select", "squeeze" or "menu".
    std::optional<glm::mat4> aim;
    std::optional<glm::vec3> fingertip;
};

}  // namespace simulated

struct XrSession_T {
    Microsoft::WRL::ComPtr<ID3D11Device> device;
    XrSessionState state = XR_SESSION_STATE_UNKNOWN;
    bool running = false;
    bool exit_requested = false;
    bool lost = false;
    bool frame_waited = false;
    bool frame_begun = false;
    std::set<XrActionSet> action_sets;
    std::array<simulated::Hand, 2> hands;          ///< As of the last xrSyncActions,
    std::array<simulated::Hand, 2> earlier_hands;  ///< and of the one before.
};

namespace simulated {

inline constexpr XrSystemId system_id = 7;
inline constexpr XrDuration frame_period = 16'666'667;

inline constexpr const char* remoting_extension = "XR_MSFT_holographic_remoting";

/// What a pose holds when its flags say that it is not valid, so that using it shows.
inline constexpr XrPosef nonsense_pose{{NAN, NAN, NAN, NAN}, {NAN, NAN, NAN}};
inline constexpr XrFlags64 only_valid = 0x3;
inline constexpr XrFlags64 valid_and_tracked = 0xF;

/// A guessed pose is valid, not tracked, and wrong.
enum class Tracking { lost, good, guessed };

struct Plane {
    XrSceneObjectTypeMSFT kind;
    glm::mat4 pose;  ///< It lies in X and Y, and faces +Z.
    glm::vec2 size;
};

/// What the test controls.
struct World {
    std::set<std::string> extensions{XR_KHR_D3D11_ENABLE_EXTENSION_NAME,
                                     XR_KHR_COMPOSITION_LAYER_DEPTH_EXTENSION_NAME,
                                     XR_MSFT_UNBOUNDED_REFERENCE_SPACE_EXTENSION_NAME,
                                     XR_MSFT_SPATIAL_ANCHOR_EXTENSION_NAME,
                                     XR_MSFT_SPATIAL_ANCHOR_PERSISTENCE_EXTENSION_NAME,
                                     XR_MSFT_SCENE_UNDERSTANDING_EXTENSION_NAME,
                                     XR_EXT_HAND_TRACKING_EXTENSION_NAME,
                                     XR_MSFT_HAND_INTERACTION_EXTENSION_NAME,
                                     XR_EXT_WIN32_APPCONTAINER_COMPATIBLE_EXTENSION_NAME};
    std::vector<std::int64_t> formats{DXGI_FORMAT_B8G8R8A8_UNORM_SRGB, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB,
                                      DXGI_FORMAT_D16_UNORM, DXGI_FORMAT_D32_FLOAT};
    XrEnvironmentBlendMode blend_mode = XR_ENVIRONMENT_BLEND_MODE_ADDITIVE;
    int refusals_of_system = 0;   ///< How many more times xrGetSystem finds no headset.
    int failures_of_session = 0;  ///< The same for xrCreateSession.
    std::uint32_t eye_width = 240;
    std::uint32_t eye_height = 156;
    Tracking tracking = Tracking::good;
    Tracking anchor_tracking = Tracking::good;
    bool anchors_fail = false;
    std::map<std::string, glm::mat4> stored_anchors;
    std::vector<Plane> planes;
    std::string permission = "granted";  ///< To scan the room. Or "refused", or "refused-at-once".
    int scans = 0;
    int player_refusal = 0;  ///< The reason for which connecting fails, if it does.
    glm::mat4 head{1};
    glm::mat4 origin{1};  ///< Of the reference spaces.
    std::array<Hand, 2> hands;
    XrTime time = 1'000'000'000;
    std::string capture;  ///< Where the next frame's pixels go.
};

struct Simulation {
    World world;
    std::map<const void*, std::shared_ptr<void>> objects;  ///< By handle.
    XrInstance instance = XR_NULL_HANDLE;
    XrSession session = XR_NULL_HANDLE;
    int anchors = 0;
};

Simulation& simulation();
inline World& world() {
    return simulation().world;
}

/// A call that fails. With a `rule`, it is the application's fault.
struct Failure {
    XrResult result;
    const char* rule = nullptr;
};

inline void require(bool kept, XrResult result, const char* rule) {
    if (!kept) throw Failure{result, rule};
}

template <class Structure>
Structure& typed(Structure* structure, XrStructureType type) {
    require(structure && structure->type == type, XR_ERROR_VALIDATION_FAILURE, "a structure has the wrong type");
    return *structure;
}

template <class Object>
Object* add_object(Object object) {
    const auto owned = std::make_shared<Object>(std::move(object));
    simulation().objects[owned.get()] = owned;
    return owned.get();
}

template <class Object>
Object& live(Object* handle) {
    require(simulation().objects.contains(handle), XR_ERROR_HANDLE_INVALID, "the handle is not a live one");
    return *handle;
}

template <class Object>
XrResult destroy_object(Object* handle) {
    simulation().objects.erase(&live(handle));
    return XR_SUCCESS;
}

/// As `live`, but these also fail once the instance or the session is lost.
XrInstance_T& usable(XrInstance instance);
XrSession_T& usable(XrSession session);

/// The two-call idiom.
template <class Item, class Fill>
XrResult list(std::size_t size, std::uint32_t capacity, std::uint32_t* count, Item* items, Fill fill) {
    require(count && (items || capacity == 0), XR_ERROR_VALIDATION_FAILURE, "a list needs somewhere to go");
    *count = static_cast<std::uint32_t>(size);
    if (capacity == 0) return XR_SUCCESS;
    require(capacity >= size, XR_ERROR_SIZE_INSUFFICIENT, "the list does not fit");
    for (std::size_t i = 0; i < size; ++i) fill(items[i], i);
    return XR_SUCCESS;
}

template <class Event>
void queue_event(const Event& event) {
    std::memcpy(&simulation().instance->events.emplace_back(), &event, sizeof event);
}

// script.cpp

/// Tells the test of something. `fields` are further members of a JSON object, each with a comma in front.
void report(const std::string& event, const std::string& fields = "");
/// Reports, then carries out the test's commands until it says to go on.
void hand_over(const std::string& event, const std::string& fields = "");

// The other files each fill a part of this.

using Functions = std::map<std::string, PFN_xrVoidFunction, std::less<>>;

XrResult report_failure(const Failure& failure);

/// Turns a function that throws Failure into one that returns its result.
template <auto function, class... Arguments>
XrResult XRAPI_CALL guarded(Arguments... arguments) {
    try {
        return function(arguments...);
    } catch (const Failure& failure) {
        return report_failure(failure);
    }
}

/// The conversion checks the signature against the one that OpenXR declares.
#define SIMULATED_FUNCTION(name, function) \
    { "xr" #name, reinterpret_cast<PFN_xrVoidFunction>(PFN_xr##name{guarded<function>}) }

Functions session_functions();
Functions swapchain_functions();
Functions space_functions();
Functions input_functions();
Functions finger_functions();
Functions anchor_functions();
Functions anchor_store_functions();
Functions scene_functions();
Functions remoting_functions();

void require_system(XrInstance instance, XrSystemId system);
void require_stereo(XrViewConfigurationType type);
bool is_enabled(const char* extension);
const std::string& path_text(XrPath path);

/// Goes through every state between this one and that, as the life cycle demands.
void move_session_to(XrSessionState state);

void remove_device();

/// From now on, a terrain that goes to the GPU on this thread is a violation, and on any other can be held up.
void watch_uploads(ID3D11Device* device);
void hold_uploads(bool held);
bool is_upload_waiting();

/// Whether this is a Remoting runtime that is not connected.
bool awaits_player();
void lose_player(int reason);

std::string json_matrix(const glm::mat4& matrix);

glm::mat4 matrix_of(const XrPosef& pose);
XrPosef pose_of(const glm::mat4& matrix);
std::optional<glm::mat4> locate(XrSpace space, XrTime time);

/// Checks a frame's layers, writes their pixels if a capture is due, and describes them as fields of a report.
std::string composite(const XrFrameEndInfo& frame);

}  // namespace simulated
