// The HoloLens app. The OpenXR runtime opens its view, so it has no window or CoreApplication of its own.
#include <exception>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "terrabake/error.h"
#include "viewer/uwp/local_folder.h"
#include "viewer/xr/host/host.h"

namespace terrabake::xr {
namespace {

std::filesystem::path local_folder() {
    HSTRING path = nullptr;
    if (FAILED(terrabake_local_folder(&path))) throw Error("the app has no local folder; install it from its package");
    std::filesystem::path result = WindowsGetStringRawBuffer(path, nullptr);
    WindowsDeleteString(path);
    return result;
}

int run_app() {
    // The app has no console. The Device Portal's file explorer can download this instead.
    std::ofstream log;
    const auto report = [&](std::string_view message) {
        log << message << '\n' << std::flush;
        OutputDebugStringA((std::string(message) + '\n').c_str());
    };
    try {
        const std::filesystem::path folder = local_folder();
        // The run that went wrong is often the one before.
        std::error_code no_earlier_log;
        std::filesystem::rename(folder / "viewer.log", folder / "viewer-before.log", no_earlier_log);
        log.open(folder / "viewer.log");
        // A packaged app starts in the folder where it is installed.
        run_headset(folder, std::filesystem::absolute("sample.tbk"), report);
        return 0;
    } catch (const std::exception& error) {
        report(error.what());
        return 1;
    }
}

}  // namespace
}  // namespace terrabake::xr

int WINAPI wWinMain(HINSTANCE, HINSTANCE, LPWSTR, int) {
    return terrabake::xr::run_app();
}
