// The test's side of the simulation. Each event is a line of JSON on standard output. At the start, after each frame
// and while the session is idle, the runtime then reads commands from standard input, one a line, until "go".
#include <cstdlib>
#include <glm/ext/matrix_transform.hpp>
#include <iostream>
#include <iterator>
#include <sstream>

#include "simulation.h"

namespace simulated {
namespace {

template <class Value>
Value next_word(std::istream& words) {
    Value value{};
    words >> value;
    return value;
}

template <class Container>
Container remaining_words(std::istream& words) {
    using Words = std::istream_iterator<typename Container::value_type>;
    return Container(Words(words), Words());
}

glm::vec3 next_vector(std::istream& words) {
    return {next_word<float>(words), next_word<float>(words), next_word<float>(words)};
}

/// X Y Z in metres, then yaw, pitch and roll in degrees.
glm::mat4 next_pose(std::istream& words) {
    const glm::mat4 moved = glm::translate(glm::mat4(1), next_vector(words));
    const glm::vec3 angles = glm::radians(next_vector(words));
    return glm::rotate(glm::rotate(glm::rotate(moved, angles[0], {0, 1, 0}), angles[1], {1, 0, 0}), angles[2],
                       {0, 0, 1});
}

Hand& next_hand(std::istream& words) {
    return world().hands[next_word<std::string>(words) == "left" ? 0 : 1];
}

Tracking next_tracking(std::istream& words) {
    const std::map<std::string, Tracking> kinds{
        {"lost", Tracking::lost}, {"good", Tracking::good}, {"guessed", Tracking::guessed}};
    return kinds.at(next_word<std::string>(words));
}

/// SIDE, and unless it is out of sight, X Y Z and what it presses.
void set_hand(std::istream& words) {
    Hand& hand = next_hand(words);
    const glm::vec3 position = next_vector(words);
    hand = words ? Hand{position, remaining_words<std::set<std::string>>(words)} : Hand{};
}

/// SIDE and the X Y Z that the hand points at, until it is set anew.
void aim_hand(std::istream& words) {
    Hand& hand = next_hand(words);
    hand.aim = glm::inverse(glm::lookAt(hand.position.value(), next_vector(words), {0, 1, 0}));
}

/// SIDE X Y Z, likewise.
void set_fingertip(std::istream& words) {
    Hand& hand = next_hand(words);
    hand.fingertip = next_vector(words);
}

/// KIND POSE WIDTH HEIGHT. A table has a pitch of -90.
void add_plane(std::istream& words) {
    const std::map<std::string, XrSceneObjectTypeMSFT> kinds{{"table", XR_SCENE_OBJECT_TYPE_PLATFORM_MSFT},
                                                             {"floor", XR_SCENE_OBJECT_TYPE_FLOOR_MSFT},
                                                             {"wall", XR_SCENE_OBJECT_TYPE_WALL_MSFT},
                                                             {"clutter", XR_SCENE_OBJECT_TYPE_BACKGROUND_MSFT}};
    world().planes.push_back({kinds.at(next_word<std::string>(words)),
                              next_pose(words),
                              {next_word<float>(words), next_word<float>(words)}});
}

/// The sixteen numbers of a matrix, and NAME.
void store_anchor(std::istream& words) {
    glm::mat4 pose;
    for (int i = 0; i < 16; ++i) words >> pose[i / 4][i % 4];
    std::string name;
    std::getline(words >> std::ws, name);
    world().stored_anchors[name] = pose;
}

/// POSE, and whether the runtime knows where that is.
void recentre(std::istream& words) {
    const glm::mat4 origin = next_pose(words);
    const bool known = next_word<bool>(words);
    for (const auto type : {XR_REFERENCE_SPACE_TYPE_LOCAL, XR_REFERENCE_SPACE_TYPE_UNBOUNDED_MSFT}) {
        if (type != XR_REFERENCE_SPACE_TYPE_LOCAL && !is_enabled(XR_MSFT_UNBOUNDED_REFERENCE_SPACE_EXTENSION_NAME))
            continue;
        queue_event(
            XrEventDataReferenceSpaceChangePending{XR_TYPE_EVENT_DATA_REFERENCE_SPACE_CHANGE_PENDING, nullptr,
                                                   simulation().session, type, world().time + frame_period / 2, known,
                                                   known ? pose_of(glm::inverse(world().origin) * origin) : XrPosef{}});
    }
    world().origin = origin;
}

void set_state(std::istream& words) {
    const std::map<std::string, XrSessionState> states{
        {"ready", XR_SESSION_STATE_READY},       {"synchronized", XR_SESSION_STATE_SYNCHRONIZED},
        {"visible", XR_SESSION_STATE_VISIBLE},   {"focused", XR_SESSION_STATE_FOCUSED},
        {"stopping", XR_SESSION_STATE_STOPPING}, {"loss-pending", XR_SESSION_STATE_LOSS_PENDING},
        {"exiting", XR_SESSION_STATE_EXITING}};
    move_session_to(states.at(next_word<std::string>(words)));
}

void lose_instance(std::istream&) {
    queue_event(XrEventDataInstanceLossPending{XR_TYPE_EVENT_DATA_INSTANCE_LOSS_PENDING, nullptr, world().time});
    simulation().instance->lost = true;
}

void obey(const std::string& line) {
    using Words = std::istream&;
    static const std::map<std::string, void (*)(Words)> commands{
        {"extensions", [](Words words) { world().extensions = remaining_words<std::set<std::string>>(words); }},
        {"formats", [](Words words) { world().formats = remaining_words<std::vector<std::int64_t>>(words); }},
        {"opaque", [](Words) { world().blend_mode = XR_ENVIRONMENT_BLEND_MODE_OPAQUE; }},
        {"no-headset", [](Words words) { words >> world().refusals_of_system; }},
        {"sessions-fail", [](Words words) { words >> world().failures_of_session; }},
        {"eye-size", [](Words words) { words >> world().eye_width >> world().eye_height; }},
        {"tracking", [](Words words) { world().tracking = next_tracking(words); }},
        {"anchor-tracking", [](Words words) { world().anchor_tracking = next_tracking(words); }},
        {"store", store_anchor},
        {"plane", add_plane},
        {"no-planes", [](Words) { world().planes.clear(); }},
        {"permission", [](Words words) { words >> world().permission; }},
        {"remoting", [](Words) { world().extensions.insert(remoting_extension); }},
        {"player-refuses", [](Words words) { words >> world().player_refusal; }},
        {"lose-player", [](Words words) { lose_player(next_word<int>(words)); }},
        {"hold-uploads", [](Words words) { hold_uploads(next_word<bool>(words)); }},
        {"anchors-fail", [](Words words) { words >> world().anchors_fail; }},
        {"head", [](Words words) { world().head = next_pose(words); }},
        {"hand", set_hand},
        {"aim", aim_hand},
        {"finger", set_fingertip},
        {"origin", [](Words words) { world().origin = next_pose(words); }},
        {"recentre", recentre},
        {"skip-seconds", [](Words words) { world().time += static_cast<XrTime>(next_word<double>(words) * 1e9); }},
        {"state", set_state},
        {"lose-session", [](Words) { simulation().session->lost = true; }},
        {"lose-instance", lose_instance},
        {"remove-device", [](Words) { remove_device(); }},
        {"capture", [](Words words) { std::getline(words >> std::ws, world().capture); }},
    };
    std::istringstream words(line);
    commands.at(next_word<std::string>(words))(words);
}

}  // namespace

void report(const std::string& event, const std::string& fields) {
    std::cout << "{\"event\": \"" << event << '"' << fields << "}\n" << std::flush;
}

XrResult report_failure(const Failure& failure) {
    if (failure.rule) report("violation", std::string(", \"rule\": \"") + failure.rule + '"');
    return failure.result;
}

void hand_over(const std::string& event, const std::string& fields) {
    report(event, fields + ", \"waiting\": true");
    for (std::string line; std::getline(std::cin, line); obey(line)) {
        if (line == "go") return;
    }
    // The test has gone, and nothing else would ever stop the application.
    TerminateProcess(GetCurrentProcess(), 3);
}

}  // namespace simulated
