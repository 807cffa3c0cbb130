// The Holographic Remoting Player, which shows on a HoloLens what this computer draws.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace terrabake::xr {

struct PlayerAddress {
    std::string host;
    std::uint16_t port = 8265;

    std::string text() const;
};

/// From HOST or HOST:PORT, or from the Device Portal's URL of the same headset. Throws a usage Error.
PlayerAddress parse_player_address(std::string_view typed);

/// The cause and the remedy for an XrRemotingDisconnectReasonMSFT.
std::string explain_disconnection(int reason);

}  // namespace terrabake::xr
