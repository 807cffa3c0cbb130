#include "viewer/xr/player.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/units.h"
#include "terrabake/error.h"

namespace terrabake::xr {

std::string PlayerAddress::text() const {
    return host.find(':') == std::string::npos ? fmt::format("{}:{}", host, port) : fmt::format("[{}]:{}", host, port);
}

PlayerAddress parse_player_address(std::string_view typed) {
    const auto refusal = [&] {
        return Error(fmt::format("'{}' is no address; give the one that the Player shows, such as 192.168.1.20", typed),
                     Error::Kind::usage);
    };
    std::string_view text = typed.substr(0, typed.find_last_not_of(" \t\r\n") + 1);
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t")));
    // A URL's port is the web server's.
    const std::size_t scheme = text.find("://");
    if (scheme != std::string_view::npos) {
        text.remove_prefix(scheme + 3);
        text = text.substr(0, text.find('/'));
    }

    std::string_view host = text;
    std::string_view rest;
    if (const std::size_t bracket = text.find(']'); text.starts_with('[') && bracket != std::string_view::npos) {
        host = text.substr(1, bracket - 1);
        rest = text.substr(bracket + 1);
    } else if (std::ranges::count(text, ':') == 1) {
        host = text.substr(0, text.find(':'));
        rest = text.substr(host.size());
    }
    // `--remote hill.tbk` has left the address out.
    if (host.empty() || host.find_first_of(" \t/\\[]@,") != std::string_view::npos ||
        lower_case(host).ends_with(".tbk")) {
        throw refusal();
    }
    PlayerAddress address{std::string(host)};
    if (rest.empty() || scheme != std::string_view::npos) return address;
    if (rest.size() < 2 || rest[0] != ':' || rest.find_first_not_of("0123456789", 1) != std::string_view::npos) {
        throw refusal();
    }
    address.port = static_cast<std::uint16_t>(parse_count(rest.substr(1), 1, 65535));
    return address;
}

std::string explain_disconnection(int reason) {
    const auto say = [&](std::string_view cause, std::string_view remedy) {
        return fmt::format("{} (reason {}); {}", cause, reason, remedy);
    };
    // The numbers are those of XR_MSFT_holographic_remoting, revision 6.
    switch (reason) {
        case 4:
        case 20:
            return say("the HoloLens cannot be reached",
                       "wake it, check the address that the Player shows, and put both on one network");
        case 21:
            return say("the HoloLens refused the connection", "start the Holographic Remoting Player on it");
        case 2:
        case 5:
        case 6:
            return say("the Player broke off the greeting, or wants a secure connection",
                       "use the Store's Player, and close any other program that is connected to it");
        case 7:
        case 8:
        case 13:
            return say("the Player and the Remoting runtime are of versions that do not match", "update both");
        case 3:
        case 10:
        case 11:
        case 12:
        case 25:
        case 28:
            return say("the connection is blocked", "let terrabake-viewer through the firewall, for both TCP and UDP");
        case 15:
        case 22:
            return say("the graphics adapter cannot encode the video that the Player needs", "update its driver");
        case 17:
        case 24:
            return say("the connection was lost", "wake the HoloLens, and keep it within reach of the network");
        case 18:
            return say("the graphics device was lost", "update its driver if this happens again");
        case 16:
        case 19:
        case 23:
            return say("the connection was closed", "open the Player again");
        case 26:
            return say("the Player did not answer in time", "wake the HoloLens, and start the Player anew");
        default:
            return say("the connection failed", "start the Player anew");
    }
}

}  // namespace terrabake::xr
