// The connection to a Holographic Remoting Player, through XR_MSFT_holographic_remoting.
#pragma once

#include "viewer/xr/host/runtime.h"
#include "viewer/xr/player.h"

namespace terrabake::xr {

/// It must be connected before a session is created, and outlive it.
class Remoting {
public:
    Remoting(const Runtime& xr, PlayerAddress player);
    Remoting(const Remoting&) = delete;
    Remoting& operator=(const Remoting&) = delete;
    ~Remoting();

    /// Returns once it is connected, which it may be already. Throws SessionLost with the reason if that fails.
    void connect();

    /// Throws SessionLost with the reason if the connection is gone.
    void check_connected() const;

private:
    // The extension is not in Khronos's headers. These follow Microsoft's specification, at revision 6.
    enum class State : std::int32_t { disconnected, connecting, connected };
    struct ConnectInfo;
    struct Status {
        State state = State::disconnected;
        std::int32_t reason = 0;  ///< Of the last disconnection.
    };

    Status status() const;
    SessionLost failure(int reason) const;

    const Runtime& xr_;
    PlayerAddress player_;
    XrSystemId system_;
    XrResult(XRAPI_PTR* connect_)(XrInstance, XrSystemId, const ConnectInfo*);
    XrResult(XRAPI_PTR* disconnect_)(XrInstance, XrSystemId, const XrBaseInStructure*);
    XrResult(XRAPI_PTR* get_state_)(XrInstance, XrSystemId, State*, std::int32_t*);
};

}  // namespace terrabake::xr
