#include "viewer/xr/host/input.h"

#include <initializer_list>
#include <utility>

namespace terrabake::xr {
namespace {

constexpr std::array<const char*, 2> side_paths{"/user/hand/left", "/user/hand/right"};

void suggest_bindings(const Runtime& xr, const char* profile,
                      std::initializer_list<std::pair<XrAction, const char*>> inputs) {
    std::vector<XrActionSuggestedBinding> bindings;
    for (const char* side : side_paths) {
        for (const auto& [action, input] : inputs) bindings.push_back({action, xr.path(std::string(side) + input)});
    }
    const XrInteractionProfileSuggestedBinding suggestion{XR_TYPE_INTERACTION_PROFILE_SUGGESTED_BINDING, nullptr,
                                                          xr.path(profile), static_cast<std::uint32_t>(bindings.size()),
                                                          bindings.data()};
    check(xr.SuggestInteractionProfileBindings(xr.instance.get(), &suggestion), "bind the hands and controllers");
}

}  // namespace

Actions::Actions(const Runtime& xr) : sides{xr.path(side_paths[0]), xr.path(side_paths[1])} {
    const XrActionSetCreateInfo set_info{XR_TYPE_ACTION_SET_CREATE_INFO, nullptr, "terrain", "Terrain"};
    set = create("create its actions", xr.CreateActionSet, xr.DestroyActionSet, xr.instance.get(), &set_info);

    const auto add = [&](std::string_view name, std::string_view label, XrActionType type) {
        XrActionCreateInfo info{XR_TYPE_ACTION_CREATE_INFO};
        name.copy(info.actionName, name.size());
        label.copy(info.localizedActionName, label.size());
        info.actionType = type;
        info.countSubactionPaths = static_cast<std::uint32_t>(sides.size());
        info.subactionPaths = sides.data();
        return create("create an action", xr.CreateAction, xr.DestroyAction, set.get(), &info);
    };
    pinch = add("pinch", "Hold the terrain", XR_ACTION_TYPE_BOOLEAN_INPUT);
    grip = add("grip", "Hand position", XR_ACTION_TYPE_POSE_INPUT);
    aim = add("aim", "Point", XR_ACTION_TYPE_POSE_INPUT);
    quit = add("quit", "Quit", XR_ACTION_TYPE_BOOLEAN_INPUT);

    // Runtimes map the simple controller onto whatever controller the user has.
    suggest_bindings(xr, "/interaction_profiles/khr/simple_controller",
                     {{pinch.get(), "/input/select/click"},
                      {grip.get(), "/input/grip/pose"},
                      {aim.get(), "/input/aim/pose"},
                      {quit.get(), "/input/menu/click"}});
    if (xr.has_hands) {
        // A closed hand may count as either or both of these.
        suggest_bindings(xr, "/interaction_profiles/microsoft/hand_interaction",
                         {{pinch.get(), "/input/select/value"},
                          {pinch.get(), "/input/squeeze/value"},
                          {grip.get(), "/input/grip/pose"},
                          {aim.get(), "/input/aim/pose"}});
    }
}

Input::Input(const Runtime& xr, XrSession session, const Actions& actions)
    : xr_(xr), session_(session), actions_(actions) {
    XrActionSet set = actions.set.get();
    const XrSessionActionSetsAttachInfo attach{XR_TYPE_SESSION_ACTION_SETS_ATTACH_INFO, nullptr, 1, &set};
    check(xr.AttachSessionActionSets(session, &attach), "attach its actions");
    for (std::size_t side = 0; side < grips_.size(); ++side) {
        const auto track = [&](const Owned<XrAction>& action) {
            const XrActionSpaceCreateInfo info{XR_TYPE_ACTION_SPACE_CREATE_INFO, nullptr, action.get(),
                                               actions.sides[side], to_xr({})};
            return create("track a hand", xr.CreateActionSpace, xr.DestroySpace, session, &info);
        };
        grips_[side] = track(actions.grip);
        aims_[side] = track(actions.aim);

        // A runtime may have the extension for some of its headsets only.
        const XrHandTrackerCreateInfoEXT info{XR_TYPE_HAND_TRACKER_CREATE_INFO_EXT, nullptr,
                                              side == 0 ? XR_HAND_LEFT_EXT : XR_HAND_RIGHT_EXT,
                                              XR_HAND_JOINT_SET_DEFAULT_EXT};
        XrHandTrackerEXT tracker = XR_NULL_HANDLE;
        if (xr.has_fingers && works(xr.CreateHandTrackerEXT(session, &info, &tracker))) {
            trackers_[side] = {tracker, {xr.DestroyHandTrackerEXT}};
        }
    }
}

std::optional<glm::vec3> Input::fingertip(std::size_t side, XrSpace space, XrTime time) const {
    if (!trackers_[side]) return std::nullopt;
    std::array<XrHandJointLocationEXT, XR_HAND_JOINT_COUNT_EXT> joints{};
    XrHandJointLocationsEXT list{XR_TYPE_HAND_JOINT_LOCATIONS_EXT, nullptr, XR_FALSE, XR_HAND_JOINT_COUNT_EXT,
                                 joints.data()};
    const XrHandJointsLocateInfoEXT info{XR_TYPE_HAND_JOINTS_LOCATE_INFO_EXT, nullptr, space, time};
    if (!works(xr_.LocateHandJointsEXT(trackers_[side].get(), &info, &list)) || !list.isActive) return std::nullopt;
    const XrHandJointLocationEXT& tip = joints[XR_HAND_JOINT_INDEX_TIP_EXT];
    if ((tip.locationFlags & XR_SPACE_LOCATION_POSITION_TRACKED_BIT) == 0) return std::nullopt;
    return from_xr(tip.pose).position;
}

XrActionStateBoolean Input::button(XrAction action, XrPath side) const {
    const XrActionStateGetInfo info{XR_TYPE_ACTION_STATE_GET_INFO, nullptr, action, side};
    XrActionStateBoolean state{XR_TYPE_ACTION_STATE_BOOLEAN};
    check(xr_.GetActionStateBoolean(session_, &info, &state), "read a button");
    return state;
}

InputState Input::read(XrSpace space, XrTime time) {
    const XrActiveActionSet active{actions_.set.get(), XR_NULL_PATH};
    const XrActionsSyncInfo sync{XR_TYPE_ACTIONS_SYNC_INFO, nullptr, 1, &active};
    if (check(xr_.SyncActions(session_, &sync), "read the hands") == XR_SESSION_NOT_FOCUSED) return {};

    InputState state;
    for (std::size_t side = 0; side < grips_.size(); ++side) {
        Hand& hand = state.hands[side];
        if (const std::optional<Pose> grip = xr_.tracked_pose(grips_[side].get(), space, time)) {
            hand.position = grip->position;
        }
        hand.pinching = button(actions_.pinch.get(), actions_.sides[side]).currentState == XR_TRUE;
        hand.aim = xr_.tracked_pose(aims_[side].get(), space, time);
        hand.fingertip = fingertip(side, space, time);
    }
    const XrActionStateBoolean quit = button(actions_.quit.get(), XR_NULL_PATH);
    state.quit = quit.currentState == XR_TRUE && quit.changedSinceLastSync == XR_TRUE;
    return state;
}

}  // namespace terrabake::xr
