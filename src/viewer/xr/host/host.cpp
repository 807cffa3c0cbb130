#include "viewer/xr/host/host.h"

#include <chrono>
#include <limits>
#include <memory>
#include <thread>

#include "viewer/xr/host/remoting.h"
#include "viewer/xr/host/session.h"
#include "viewer/xr/outage.h"

namespace terrabake::xr {
namespace {

using namespace std::chrono_literals;

/// What outlives a session.
struct Connection {
    explicit Connection(const std::optional<PlayerAddress>& player) : xr(player.has_value()) {
        if (player) remoting.emplace(xr, *player);
    }

    Runtime xr;
    Actions actions{xr};
    std::optional<Remoting> remoting;
};

void run_session(Connection& connection, Terrains& terrains, Outage& outage, const Log& log) {
    // A lost connection shows in many ways, and only this one comes with a reason.
    const auto check_connection = [&] {
        if (connection.remoting) connection.remoting->check_connected();
    };
    if (connection.remoting) connection.remoting->connect();
    try {
        Session session(connection.xr, connection.actions, terrains, log);
        while (session.handle_events()) {
            check_connection();
            outage.note_working();
            if (!session.run_frame()) std::this_thread::sleep_for(50ms);
        }
    } catch (const Error&) {
        check_connection();
        throw;
    }
    check_connection();
}

}  // namespace

void run_headset(const std::filesystem::path& source, const std::filesystem::path& sample, const Log& log,
                 const std::optional<PlayerAddress>& player) {
    Terrains terrains(source, sample, log);
    // A HoloLens sleeps whenever it is put down, and the person at the computer can end the waiting.
    Outage outage(player ? std::numeric_limits<double>::infinity() : 60, log);
    const auto wait_out = [&](const Error& loss) {
        outage.note_loss(loss,
                         std::chrono::duration<double>(std::chrono::steady_clock::now().time_since_epoch()).count());
        std::this_thread::sleep_for(250ms);
    };
    std::unique_ptr<Connection> connection;
    while (true) {
        try {
            if (!connection) {
                connection = std::make_unique<Connection>(player);
                if (player) log("connecting to " + player->text() + "; Ctrl+C ends it");
            }
            run_session(*connection, terrains, outage, log);
            return;
        } catch (const RuntimeLost& loss) {
            connection.reset();
            wait_out(loss);
        } catch (const SessionLost& loss) {
            wait_out(loss);
        } catch (const viewer::DeviceLost& loss) {
            wait_out(loss);
        } catch (const Error& error) {
            // A driver or runtime that is restarting refuses things in many ways.
            if (!outage.is_under_way()) throw;
            wait_out(error);
        }
    }
}

}  // namespace terrabake::xr
