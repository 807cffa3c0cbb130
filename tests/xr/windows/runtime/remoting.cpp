// XR_MSFT_holographic_remoting, with no network. It is declared here apart from the viewer's own declarations, so
// that a slip in either shows.
#include "simulation.h"

namespace simulated {
namespace {

/// Values of extension 66 count from here.
constexpr std::int32_t remoting_base = 1'000'000'000 + (66 - 1) * 1000;

constexpr XrStructureType remoting_type(int offset) {
    return static_cast<XrStructureType>(remoting_base + offset);
}

struct PlayerInfo {
    XrStructureType type;
    const void* next;
    const char* host;
    std::uint16_t port;
    XrBool32 secure;
};

struct PlayerEvent {
    XrStructureType type;
    const void* next;
    std::int32_t reason;
};

using PFN_xrRemotingConnectMSFT = XrResult(XRAPI_PTR*)(XrInstance, XrSystemId, const PlayerInfo*);
using PFN_xrRemotingDisconnectMSFT = XrResult(XRAPI_PTR*)(XrInstance, XrSystemId, const XrBaseInStructure*);
using PFN_xrRemotingGetConnectionStateMSFT = XrResult(XRAPI_PTR*)(XrInstance, XrSystemId, Link*, std::int32_t*);

XrResult connect_to_player(XrInstance instance, XrSystemId system, const PlayerInfo* given) {
    require_system(instance, system);
    const PlayerInfo& info = typed(given, remoting_type(1));
    require(instance->link == Link::disconnected, static_cast<XrResult>(-remoting_base), "it is not disconnected");
    require(!simulation().session, XR_ERROR_VALIDATION_FAILURE, "a session does not outlive its connection");
    require(info.host && !info.secure, XR_ERROR_VALIDATION_FAILURE, "the Player needs a name and no certificate");
    instance->link = Link::connecting;
    instance->polls_until_answer = 3;
    hand_over("connecting", ", \"to\": \"" + std::string(info.host) + " " + std::to_string(info.port) + '"');
    return XR_SUCCESS;
}

XrResult disconnect_from_player(XrInstance instance, XrSystemId system, const XrBaseInStructure* info) {
    require_system(instance, system);
    typed(info, remoting_type(3));
    if (instance->link == Link::connected) report("disconnected");
    instance->link = Link::disconnected;
    return XR_SUCCESS;
}

XrResult get_link(XrInstance instance, XrSystemId system, Link* link, std::int32_t* reason) {
    require_system(instance, system);
    require(link && reason, XR_ERROR_VALIDATION_FAILURE, "the state and the reason need somewhere to go");
    if (instance->link == Link::connecting && --instance->polls_until_answer == 0) {
        if (world().player_refusal != 0) {
            lose_player(world().player_refusal);
        } else {
            instance->link = Link::connected;
            queue_event(PlayerEvent{remoting_type(5)});
        }
    }
    *link = instance->link;
    *reason = instance->disconnect_reason;
    return XR_SUCCESS;
}

}  // namespace

bool awaits_player() {
    return is_enabled(remoting_extension) && simulation().instance->link != Link::connected;
}

void lose_player(int reason) {
    simulation().instance->link = Link::disconnected;
    simulation().instance->disconnect_reason = reason;
    if (simulation().session) move_session_to(XR_SESSION_STATE_LOSS_PENDING);
    queue_event(PlayerEvent{remoting_type(6), nullptr, reason});
}

Functions remoting_functions() {
    return {SIMULATED_FUNCTION(RemotingConnectMSFT, connect_to_player),
            SIMULATED_FUNCTION(RemotingDisconnectMSFT, disconnect_from_player),
            SIMULATED_FUNCTION(RemotingGetConnectionStateMSFT, get_link)};
}

}  // namespace simulated
