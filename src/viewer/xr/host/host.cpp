#include "viewer/xr/host/host.h"

#include <fmt/format.h>

#include <chrono>
#include <future>
#include <thread>
#include <utility>

#include "core/file_bytes.h"
#include "viewer/xr/host/session.h"
#include "viewer/xr/terrain_watch.h"

namespace terrabake::xr {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;
using Warn = std::function<void(std::string_view)>;

constexpr auto watch_interval = 500ms;
constexpr auto idle_interval = 50ms;
constexpr auto retry_interval = 250ms;
constexpr auto longest_outage = 60s;

/// The terrain to show. New ones are read on another thread, since a late frame makes the room shake.
class TerrainFeed {
public:
    TerrainFeed(const std::filesystem::path& source, const std::filesystem::path& sample, Warn warn)
        : watch_(source, std::filesystem::is_directory(source) && std::filesystem::exists(sample)
                             ? sample
                             : std::filesystem::path()),
          warn_(std::move(warn)) {
        TerrainNews first = watch_.poll();
        if (!first.terrain) {
            if (!first.problems.empty()) throw Error(first.problems.front());
            throw Error(
                fmt::format("{}: the folder holds no .tbk file; name one, or bake one into it", path_text(source)));
        }
        take(std::move(first));
    }

    const Terrain& terrain() const { return terrain_; }

    /// True when the terrain has been replaced. It never waits.
    bool advance() {
        if (news_.valid()) return news_.wait_for(0s) == std::future_status::ready && take(news_.get());
        if (Clock::now() >= next_poll_) news_ = std::async(std::launch::async, [this] { return watch_.poll(); });
        return false;
    }

private:
    bool take(TerrainNews news) {
        next_poll_ = Clock::now() + watch_interval;
        for (const std::string& problem : news.problems) warn_(problem);
        if (news.terrain) terrain_ = std::move(*news.terrain);
        return news.terrain.has_value();
    }

    TerrainWatch watch_;
    Warn warn_;
    Terrain terrain_;
    Clock::time_point next_poll_;
    std::future<TerrainNews> news_;
};

/// What outlives a session.
struct Connection {
    Runtime xr;
    Actions actions{xr};
};

/// Decides whether a loss is worth waiting out. A headset that was never there is not.
class Outage {
public:
    explicit Outage(Warn warn) : warn_(std::move(warn)) {}

    bool is_under_way() const { return give_up_at_.has_value(); }

    void note_working() {
        has_worked_ = true;
        give_up_at_.reset();
    }

    void wait_or_give_up(const Error& loss) {
        if (!has_worked_ || (give_up_at_ && Clock::now() > *give_up_at_)) throw Error(loss.what());
        if (!give_up_at_) {
            warn_(fmt::format("reconnecting: {}", loss.what()));
            give_up_at_ = Clock::now() + longest_outage;
        }
        std::this_thread::sleep_for(retry_interval);
    }

private:
    Warn warn_;
    bool has_worked_ = false;
    std::optional<Clock::time_point> give_up_at_;
};

void run_session(const Connection& connection, TerrainFeed& feed, Outage& outage) {
    Session session(connection.xr, connection.actions, feed.terrain());
    while (session.handle_events()) {
        if (feed.advance()) session.show(feed.terrain());
        if (session.is_running()) {
            session.run_frame();
        } else {
            std::this_thread::sleep_for(idle_interval);
        }
        outage.note_working();
    }
}

}  // namespace

void run_headset(const std::filesystem::path& source, const std::filesystem::path& sample, const Warn& warn) {
    TerrainFeed feed(source, sample, warn);
    Outage outage(warn);
    std::unique_ptr<Connection> connection;
    while (true) {
        try {
            if (!connection) connection = std::make_unique<Connection>();
            run_session(*connection, feed, outage);
            return;
        } catch (const RuntimeLost& loss) {
            connection.reset();
            outage.wait_or_give_up(loss);
        } catch (const SessionLost& loss) {
            outage.wait_or_give_up(loss);
        } catch (const viewer::DeviceLost& loss) {
            outage.wait_or_give_up(loss);
        } catch (const Error& error) {
            // A driver or runtime that is restarting refuses things in many ways.
            if (!outage.is_under_way()) throw;
            outage.wait_or_give_up(error);
        }
    }
}

}  // namespace terrabake::xr
