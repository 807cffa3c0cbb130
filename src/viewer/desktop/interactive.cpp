#include "viewer/desktop/interactive.h"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <memory>
#include <thread>
#include <utility>

#include "core/file_bytes.h"
#include "core/geometry.h"
#include "core/units.h"
#include "viewer/desktop/dropping.h"
#include "viewer/desktop/scene.h"
#include "viewer/desktop/swap_chain.h"
#include "viewer/desktop/window.h"
#include "viewer/terrain_feed.h"

namespace terrabake::viewer {
namespace {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;
using namespace std::chrono_literals;

// How often the title is renewed.
constexpr auto title_period = 250ms;

// After a stall the camera moves no further than in a frame of this length.
constexpr double longest_step = 0.25;

/// Everything that goes when the device does.
struct Graphics {
    Graphics(const Window& window, const World& world, const Options& options)
        : device(create_device()),
          swap_chain(device.Get(), window.handle(), options.samples),
          renderer(device.Get(), world, options.view) {}

    ComPtr<ID3D11Device> device;
    SwapChain swap_chain;
    Renderer renderer;
};

class Interactive {
public:
    explicit Interactive(const Options& options)
        : options_(options),
          feed_(std::make_unique<TerrainFeed>(TerrainWatch(file_))),
          world_(feed_->wait_for_first()),
          window_(options.view.width, options.view.height),
          navigator_(world_.root(), options.view, options.eye_height, std::bind_front(&Interactive::height_at, this)) {
        reset();
    }

    void run() {
        Clock::time_point last_frame = Clock::now();
        Clock::time_point last_title = last_frame;
        for (int frames = 1; !closed_; ++frames) {
            draw();
            const Clock::time_point now = Clock::now();
            respond(window_.poll(), std::min(Seconds(now - std::exchange(last_frame, now)).count(), longest_step));
            if (std::optional<TerrainNews> news = feed_->advance()) follow_file(std::move(*news));
            if (const auto file = dropping_.poll()) show_dropped(*file);
            if (now - last_title < title_period) continue;
            window_.set_title(title(Seconds(now - std::exchange(last_title, now)) / std::exchange(frames, 0)));
        }
    }

private:
    bool has_tiles() const { return world_.root_tile().child_count > 0; }

    std::optional<double> height_at(double x, double z, double ceiling) const {
        return graphics_ && has_tiles() ? graphics_->renderer.tiles().height_at(x, z, ceiling) : std::nullopt;
    }

    void reset() {
        const glm::ivec2 size = glm::max(window_.size(), 1);
        navigator_.reset(size.x, size.y);
        if (options_.walk) navigator_.toggle_walking();
        frame_ = {.mode = options_.view.mode, .grass = options_.view.grass, .seconds = options_.view.time};
    }

    void respond(const Input& input, double seconds) {
        closed_ = input.closed;
        dropping_.take(input.dropped);
        for (const int key : input.presses) press(key);
        navigator_.steer(input.steering, static_cast<float>(seconds));
        frame_.elapsed = seconds;
        if (!paused_) frame_.seconds += seconds;
    }

    void press(int key) {
        const auto toggle = [&](ViewMode mode) { frame_.mode = frame_.mode == mode ? ViewMode::shaded : mode; };
        if (key == 'F') toggle(ViewMode::wireframe);
        if (key == 'N') toggle(ViewMode::normals);
        if (key == 'M') toggle(ViewMode::weights);
        if (key == 'H') toggle(ViewMode::hillshade);
        if (key == 'C') toggle(ViewMode::colour);
        if (key == 'G') frame_.grass = !frame_.grass;
        if (key == 'P') paused_ = !paused_;
        if (key == 'R') reset();
        if (key == VK_TAB) navigator_.toggle_walking();
        if (key == VK_ESCAPE) closed_ = true;
    }

    void draw() {
        const glm::ivec2 size = window_.size();
        bool shown = false;
        try {
            if (size.x > 0 && size.y > 0) {
                if (!graphics_) graphics_.emplace(window_, world_, options_);
                const View view = navigator_.view(static_cast<float>(size.x) / static_cast<float>(size.y));
                counts_ = graphics_->renderer.draw(graphics_->swap_chain.target(size), {&view, 1}, frame_);
                report_problems(graphics_->renderer);
                shown = graphics_->swap_chain.present();
                recovery_.succeeded();
            }
        } catch (const Error& error) {
            graphics_.reset();
            recovery_.after(error);
        }
        if (!shown) std::this_thread::sleep_for(50ms);
    }

    void follow_file(TerrainNews news) {
        try {
            if (!news.problems.empty()) throw Error(news.problems.front());
            if (!news.world) return;
            if (graphics_) renew_renderer(*news.world);
            const World old = std::exchange(world_, *news.world);
            navigator_.move_to(world_.root());
            is_stale_ = false;
            report(path_text(news.file) + ": reloaded");
        } catch (const std::exception& error) {
            is_stale_ = true;
            report(fmt::format("{} (still showing the last good terrain)", error.what()));
        }
    }

    void show_dropped(const std::filesystem::path& file) {
        try {
            auto feed = std::make_unique<TerrainFeed>(TerrainWatch(file));
            follow_file({.world = feed->wait_for_first(), .file = file});
            feed_ = std::move(feed);
            file_ = file;
            reset();
        } catch (const std::exception& error) {
            dropping_.refuse(error.what());
        }
    }

    void renew_renderer(const World& world) {
        try {
            graphics_->renderer = Renderer(graphics_->device.Get(), world, options_.view);
        } catch (const DeviceLost&) {
            graphics_.reset();  // No fault of the file's: the next frame makes all anew.
        }
    }

    std::string title(Seconds frame_time) const {
        const Pose& pose = navigator_.pose();
        const std::size_t triangles = has_tiles() ? counts_.triangles : triangle_count(world_.root().geometry);
        return fmt::format(
            "{}{} | {} triangles, {} tufts | {:.1f} ms | {} at {:.3f}, {:.3f}, {:.3f} m, heading {:.0f}, pitch {:.0f}",
            path_text(file_.filename()) + dropping_.status(),
            is_stale_ ? " (cannot reload; showing the last good one)" : "", format_count(triangles),
            format_count(counts_.tufts), frame_time.count() * 1000, navigator_.walking() ? "walking" : "orbiting",
            pose.position.x, pose.position.y, pose.position.z, pose.heading, pose.pitch);
    }

    const Options& options_;
    Dropping dropping_;  ///< Before all that hold its files open.
    std::filesystem::path file_ = options_.file;
    std::unique_ptr<TerrainFeed> feed_;
    World world_;
    Window window_;
    Navigator navigator_;
    std::optional<Graphics> graphics_;
    bool is_stale_ = false;  ///< While the file cannot be reloaded.
    Recovery recovery_;
    Frame frame_;
    DrawCounts counts_;
    bool paused_ = options_.paused;
    bool closed_ = false;
};

}  // namespace

void run_window(const Options& options) {
    Interactive(options).run();
}

}  // namespace terrabake::viewer
