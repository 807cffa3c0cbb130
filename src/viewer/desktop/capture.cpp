#include "viewer/desktop/capture.h"

#include <fmt/format.h>

#include <cerrno>
#include <fstream>
#include <vector>

#include "core/file_bytes.h"
#include "viewer/camera/navigator.h"
#include "viewer/desktop/scene.h"

#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_WRITE_NO_STDIO
#include <stb_image_write.h>

namespace terrabake::viewer {
namespace {

struct Capture {
    std::vector<Image> eyes;
    DrawCounts counts;
};

std::vector<View> capture_views(const World& world, const Options& options) {
    View view = frame_view(world.root(), options.view);
    if (options.walk) {
        Navigator navigator(world.root(), options.view, options.eye_height, finest_heights(world));
        navigator.toggle_walking();
        view = navigator.view(static_cast<float>(options.view.width) / static_cast<float>(options.view.height));
    }
    if (!options.stereo) return {view};
    return {shift_sideways(view, -options.eye_distance / 2), shift_sideways(view, options.eye_distance / 2)};
}

Capture draw_once(const World& world, const Options& options) {
    const std::vector<View> views = capture_views(world, options);
    const int eyes = static_cast<int>(views.size());
    const ComPtr<ID3D11Device> device = create_device();
    // Stereo is drawn as a headset draws it, with one sample a pixel.
    const int samples = options.stereo ? 1 : Target::available_samples(device.Get(), options.samples);
    const Target target = Target::offscreen(device.Get(), options.view.width, options.view.height, eyes, samples);
    const Frame frame{.mode = options.view.mode,
                      .grass = options.view.grass,
                      .seconds = options.view.time,
                      .stereo = options.pass_per_eye ? StereoPath::pass_per_eye : StereoPath::one_pass,
                      .is_still = true};
    Renderer renderer(device.Get(), world, options.view);
    Capture capture{.counts = renderer.draw(target, views, frame)};
    report_problems(renderer);
    for (int eye = 0; eye < eyes; ++eye) capture.eyes.push_back(target.read(eye));
    return capture;
}

Capture draw_until_done(const World& world, const Options& options) {
    for (Recovery recovery;;) {
        try {
            return draw_once(world, options);
        } catch (const Error& error) {
            recovery.after(error);
        }
    }
}

/// The pictures side by side, without their alpha.
void write_png(std::ofstream& stream, const std::vector<Image>& pictures) {
    const int width = pictures[0].width * static_cast<int>(pictures.size());
    const int height = pictures[0].height;
    std::vector<std::uint8_t> rgb;
    rgb.reserve(std::size_t{3} * width * height);
    for (int y = 0; y < height; ++y) {
        for (const Image& picture : pictures) {
            for (int x = 0; x < picture.width; ++x) rgb.insert(rgb.end(), &picture.at(x, y)[0], &picture.at(x, y)[3]);
        }
    }
    const auto append = [](void* to, void* bytes, int count) {
        static_cast<std::ofstream*>(to)->write(static_cast<const char*>(bytes), count);
    };
    if (!stbi_write_png_to_func(append, &stream, width, height, 3, rgb.data(), 0)) throw std::bad_alloc();
}

void save(const std::filesystem::path& path, const std::vector<Image>& pictures) {
    std::filesystem::path partial = path;
    partial += fmt::format(".{}.partial", GetCurrentProcessId());
    std::ofstream stream(partial, std::ios::binary);
    if (stream) {
        write_png(stream, pictures);
        stream.close();
    }
    std::error_code failure(stream ? 0 : errno, std::generic_category());
    if (stream) std::filesystem::rename(partial, path, failure);
    if (stream && !failure) return;
    std::error_code ignored;
    std::filesystem::remove(partial, ignored);
    throw Error(fmt::format("{}: cannot write it: {}; check the folder and its free space", path_text(path),
                            failure.message()));
}

}  // namespace

void run_capture(const Options& options) {
    if (std::error_code absent; std::filesystem::equivalent(options.file, options.capture, absent)) {
        throw Error(path_text(options.capture) + ": it is the input; capture to another name", Error::Kind::usage);
    }
    const Capture capture = draw_until_done(World(options.file), options);
    save(options.capture, capture.eyes);
    const DrawCounts& counts = capture.counts;
    std::fputs(fmt::format("{}: triangles {}, chunks {}, tufts {}, passes {}, tiles {}\n", path_text(options.capture),
                           counts.triangles, counts.chunks, counts.tufts, counts.passes, counts.tiles)
                   .c_str(),
               stdout);
}

}  // namespace terrabake::viewer
