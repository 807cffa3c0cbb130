// Actions. A hand acts only through what the application has bound for the profile in use.
#include <glm/ext/matrix_transform.hpp>
#include <string_view>

#include "simulation.h"

struct XrHandTrackerEXT_T {
    std::size_t side;
};

namespace simulated {
namespace {

constexpr std::array<std::string_view, 2> hand_paths{"/user/hand/left", "/user/hand/right"};
constexpr const char* controller_profile = "/interaction_profiles/khr/simple_controller";
constexpr const char* hand_profile = "/interaction_profiles/microsoft/hand_interaction";

bool profile_has(const std::string& profile, const std::string& path) {
    const auto inputs = profile == hand_profile ? std::array{"select/value", "squeeze/value", "grip/pose", "aim/pose"}
                                                : std::array{"select/click", "menu/click", "grip/pose", "aim/pose"};
    for (const std::string_view hand : hand_paths) {
        for (const char* input : inputs) {
            if (path == std::string(hand) + "/input/" + input) return true;
        }
    }
    return false;
}

/// The inputs of one hand, such as "select", that drive an action.
std::vector<std::string> bound_inputs(XrAction action, std::size_t side) {
    const char* profile =
        world().extensions.contains(XR_MSFT_HAND_INTERACTION_EXTENSION_NAME) ? hand_profile : controller_profile;
    const std::string prefix = std::string(hand_paths[side]) + "/input/";
    std::vector<std::string> inputs;
    for (const XrActionSuggestedBinding& binding : simulation().instance->bindings[profile]) {
        const std::string& path = path_text(binding.binding);
        if (binding.action != action || !path.starts_with(prefix)) continue;
        inputs.push_back(path.substr(prefix.size(), path.rfind('/') - prefix.size()));
    }
    return inputs;
}

std::vector<std::size_t> sides_named(XrAction action, XrPath side) {
    if (side == XR_NULL_PATH) return {0, 1};
    require(std::count(action->sides.begin(), action->sides.end(), side) > 0, XR_ERROR_PATH_UNSUPPORTED,
            "the action was not made for that hand");
    return {path_text(side) == hand_paths[0] ? 0U : 1U};
}

void require_names(std::string_view name, std::string_view label) {
    require(!name.empty(), XR_ERROR_NAME_INVALID, "an action or its set needs a name");
    require(!label.empty(), XR_ERROR_LOCALIZED_NAME_INVALID, "an action or its set needs a label");
    require(name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_.") == name.npos,
            XR_ERROR_PATH_FORMAT_INVALID, "a name must be fit for a path");
}

XrResult create_action_set(XrInstance instance, const XrActionSetCreateInfo* given, XrActionSet* set) {
    usable(instance);
    const auto& info = typed(given, XR_TYPE_ACTION_SET_CREATE_INFO);
    require_names(info.actionSetName, info.localizedActionSetName);
    *set = add_object(XrActionSet_T{});
    return XR_SUCCESS;
}

XrResult create_action(XrActionSet set, const XrActionCreateInfo* given, XrAction* action) {
    require(!live(set).attached, XR_ERROR_ACTIONSETS_ALREADY_ATTACHED, "an attached set cannot change");
    const auto& info = typed(given, XR_TYPE_ACTION_CREATE_INFO);
    require_names(info.actionName, info.localizedActionName);
    require(set->names.insert(info.actionName).second, XR_ERROR_NAME_DUPLICATED, "two actions have one name");
    const std::vector<XrPath> sides(info.subactionPaths, info.subactionPaths + info.countSubactionPaths);
    for (const XrPath side : sides) {
        require(std::count(hand_paths.begin(), hand_paths.end(), path_text(side)) > 0, XR_ERROR_PATH_UNSUPPORTED,
                "a subaction path is not a hand");
    }
    *action = add_object(XrAction_T{set, info.actionType, sides});
    return XR_SUCCESS;
}

XrResult suggest_bindings(XrInstance instance, const XrInteractionProfileSuggestedBinding* given) {
    usable(instance);
    const auto& info = typed(given, XR_TYPE_INTERACTION_PROFILE_SUGGESTED_BINDING);
    const std::string& profile = path_text(info.interactionProfile);
    require(profile == controller_profile ||
                (profile == hand_profile && is_enabled(XR_MSFT_HAND_INTERACTION_EXTENSION_NAME)),
            XR_ERROR_PATH_UNSUPPORTED, "the profile is unknown, or its extension is off");
    const std::vector bindings(info.suggestedBindings, info.suggestedBindings + info.countSuggestedBindings);
    for (const XrActionSuggestedBinding& binding : bindings) {
        require(!live(live(binding.action).set).attached, XR_ERROR_ACTIONSETS_ALREADY_ATTACHED,
                "bind before attaching");
        require(profile_has(profile, path_text(binding.binding)), XR_ERROR_PATH_UNSUPPORTED,
                "the profile lacks that input");
    }
    instance->bindings[profile] = bindings;
    return XR_SUCCESS;
}

XrResult attach_action_sets(XrSession handle, const XrSessionActionSetsAttachInfo* given) {
    XrSession_T& session = usable(handle);
    const auto& info = typed(given, XR_TYPE_SESSION_ACTION_SETS_ATTACH_INFO);
    require(session.action_sets.empty(), XR_ERROR_ACTIONSETS_ALREADY_ATTACHED, "a session takes its actions once");
    session.action_sets = {info.actionSets, info.actionSets + info.countActionSets};
    for (XrActionSet set : session.action_sets) live(set).attached = true;
    return XR_SUCCESS;
}

void require_attached(const XrSession_T& session, XrActionSet set) {
    require(session.action_sets.contains(set), XR_ERROR_ACTIONSET_NOT_ATTACHED, "attach the actions first");
}

XrResult sync_actions(XrSession handle, const XrActionsSyncInfo* given) {
    XrSession_T& session = usable(handle);
    const auto& info = typed(given, XR_TYPE_ACTIONS_SYNC_INFO);
    for (std::uint32_t i = 0; i < info.countActiveActionSets; ++i)
        require_attached(session, info.activeActionSets[i].actionSet);
    const bool focused = session.state == XR_SESSION_STATE_FOCUSED;
    session.earlier_hands = session.hands;
    session.hands = focused && info.countActiveActionSets > 0 ? world().hands : std::array<Hand, 2>{};
    return focused ? XR_SUCCESS : XR_SESSION_NOT_FOCUSED;
}

XrResult get_boolean(XrSession handle, const XrActionStateGetInfo* given, XrActionStateBoolean* given_state) {
    const XrSession_T& session = usable(handle);
    const auto& info = typed(given, XR_TYPE_ACTION_STATE_GET_INFO);
    require_attached(session, live(info.action).set);
    require(info.action->type == XR_ACTION_TYPE_BOOLEAN_INPUT, XR_ERROR_ACTION_TYPE_MISMATCH,
            "the action is no button");
    bool active = false;
    bool pressed = false;
    bool was_pressed = false;
    for (const std::size_t side : sides_named(info.action, info.subactionPath)) {
        for (const std::string& input : bound_inputs(info.action, side)) {
            active |= session.hands[side].position.has_value();
            pressed |= session.hands[side].pressed.contains(input);
            was_pressed |= session.earlier_hands[side].pressed.contains(input);
        }
    }
    XrActionStateBoolean& state = typed(given_state, XR_TYPE_ACTION_STATE_BOOLEAN);
    state = {state.type, state.next, active && pressed, active && pressed != was_pressed, world().time, active};
    return XR_SUCCESS;
}

XrResult create_action_space(XrSession session, const XrActionSpaceCreateInfo* given, XrSpace* space) {
    usable(session);
    const auto& info = typed(given, XR_TYPE_ACTION_SPACE_CREATE_INFO);
    require(live(info.action).type == XR_ACTION_TYPE_POSE_INPUT, XR_ERROR_ACTION_TYPE_MISMATCH,
            "the action is no pose");
    const std::size_t side = sides_named(info.action, info.subactionPath).front();
    const auto origin = [session, side, action = info.action](XrTime) -> std::optional<glm::mat4> {
        const Hand& hand = live(session).hands[side];
        const std::vector<std::string> inputs = bound_inputs(action, side);
        if (!hand.position || inputs.empty()) return std::nullopt;
        return inputs.front() == "aim" ? hand.aim : glm::translate(glm::mat4(1), *hand.position);
    };
    *space = add_object(XrSpace_T{origin, matrix_of(info.poseInActionSpace)});
    return XR_SUCCESS;
}

XrResult create_hand_tracker(XrSession session, const XrHandTrackerCreateInfoEXT* given, XrHandTrackerEXT* tracker) {
    usable(session);
    const auto& info = typed(given, XR_TYPE_HAND_TRACKER_CREATE_INFO_EXT);
    *tracker = add_object(XrHandTrackerEXT_T{info.hand == XR_HAND_LEFT_EXT ? 0U : 1U});
    return XR_SUCCESS;
}

XrResult locate_joints(XrHandTrackerEXT tracker, const XrHandJointsLocateInfoEXT* given,
                       XrHandJointLocationsEXT* joints) {
    const auto& info = typed(given, XR_TYPE_HAND_JOINTS_LOCATE_INFO_EXT);
    require(typed(joints, XR_TYPE_HAND_JOINT_LOCATIONS_EXT).jointCount == XR_HAND_JOINT_COUNT_EXT,
            XR_ERROR_VALIDATION_FAILURE, "a hand has 26 joints");
    const std::optional<glm::mat4> space = locate(info.baseSpace, info.time);
    const std::optional<glm::vec3>& tip = world().hands[live(tracker).side].fingertip;
    std::fill_n(joints->jointLocations, joints->jointCount, XrHandJointLocationEXT{0, nonsense_pose});
    joints->isActive = space && tip;
    if (space && tip) {
        joints->jointLocations[XR_HAND_JOINT_INDEX_TIP_EXT] = {valid_and_tracked,
                                                               pose_of(glm::translate(glm::inverse(*space), *tip))};
    }
    return XR_SUCCESS;
}

}  // namespace

Functions finger_functions() {
    return {SIMULATED_FUNCTION(CreateHandTrackerEXT, create_hand_tracker),
            SIMULATED_FUNCTION(DestroyHandTrackerEXT, destroy_object<XrHandTrackerEXT_T>),
            SIMULATED_FUNCTION(LocateHandJointsEXT, locate_joints)};
}

Functions input_functions() {
    return {SIMULATED_FUNCTION(CreateActionSet, create_action_set),
            SIMULATED_FUNCTION(DestroyActionSet, destroy_object<XrActionSet_T>),
            SIMULATED_FUNCTION(CreateAction, create_action),
            SIMULATED_FUNCTION(DestroyAction, destroy_object<XrAction_T>),
            SIMULATED_FUNCTION(SuggestInteractionProfileBindings, suggest_bindings),
            SIMULATED_FUNCTION(AttachSessionActionSets, attach_action_sets),
            SIMULATED_FUNCTION(SyncActions, sync_actions),
            SIMULATED_FUNCTION(GetActionStateBoolean, get_boolean),
            SIMULATED_FUNCTION(CreateActionSpace, create_action_space)};
}

}  // namespace simulated
