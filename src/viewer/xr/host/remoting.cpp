#include "viewer/xr/host/remoting.h"

#include <fmt/format.h>

#include <chrono>
#include <thread>
#include <utility>

namespace terrabake::xr {
namespace {

constexpr auto connect_info_type = static_cast<XrStructureType>(1'000'065'001);
constexpr auto disconnect_info_type = static_cast<XrStructureType>(1'000'065'003);
constexpr auto codec_not_found = static_cast<XrResult>(-1'000'065'001);

constexpr int no_video_codec = 15;
constexpr int greeting_timed_out = 26;

}  // namespace

struct Remoting::ConnectInfo {
    XrStructureType type;
    const void* next;
    const char* host;
    std::uint16_t port;
    XrBool32 secure;
};

Remoting::Remoting(const Runtime& xr, PlayerAddress player)
    : xr_(xr),
      player_(std::move(player)),
      system_(xr.find_headset()),
      connect_(reinterpret_cast<decltype(connect_)>(xr.function("xrRemotingConnectMSFT"))),
      disconnect_(reinterpret_cast<decltype(disconnect_)>(xr.function("xrRemotingDisconnectMSFT"))),
      get_state_(reinterpret_cast<decltype(get_state_)>(xr.function("xrRemotingGetConnectionStateMSFT"))) {}

Remoting::~Remoting() {
    // The Player would otherwise show the last frame until it times out.
    const XrBaseInStructure info{disconnect_info_type};
    disconnect_(xr_.instance.get(), system_, &info);
}

Remoting::Status Remoting::status() const {
    Status status;
    check(get_state_(xr_.instance.get(), system_, &status.state, &status.reason), "read its connection's state");
    return status;
}

SessionLost Remoting::failure(int reason) const {
    return SessionLost(fmt::format("{}: {}", player_.text(), explain_disconnection(reason)));
}

void Remoting::connect() {
    if (status().state == State::disconnected) {
        // The Store's Player takes no secure connections.
        const ConnectInfo info{connect_info_type, nullptr, player_.host.c_str(), player_.port, XR_FALSE};
        const XrResult result = connect_(xr_.instance.get(), system_, &info);
        if (result == codec_not_found) throw failure(no_video_codec);
        check(result, "start connecting");
    }
    // Creating the session would wait as well, but fail without a reason.
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
    for (Status now = status(); now.state != State::connected; now = status()) {
        if (now.state == State::disconnected && now.reason != 0) throw failure(now.reason);
        if (std::chrono::steady_clock::now() > deadline) throw failure(greeting_timed_out);
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
        // There is no session yet that an event could concern, but the queue is finite.
        XrEventDataBuffer event{XR_TYPE_EVENT_DATA_BUFFER};
        check(xr_.PollEvent(xr_.instance.get(), &event), "read its events");
    }
}

void Remoting::check_connected() const {
    if (const Status now = status(); now.state != State::connected) throw failure(now.reason);
}

}  // namespace terrabake::xr
