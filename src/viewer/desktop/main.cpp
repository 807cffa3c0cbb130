#include <fcntl.h>
#include <io.h>
#include <objbase.h>
#include <windows.h>

#include <cstdio>
#include <string>
#include <vector>

#include "core/file_bytes.h"
#include "viewer/desktop/capture.h"
#include "viewer/desktop/dropping.h"
#include "viewer/desktop/interactive.h"
#include "viewer/desktop/scene.h"
#include "viewer/xr/host/host.h"

namespace terrabake::viewer {
namespace {

/// The console outlives the program, so its code page is put back.
class Utf8Console {
public:
    Utf8Console() : before_(GetConsoleOutputCP()) {
        SetConsoleOutputCP(CP_UTF8);
        _setmode(_fileno(stdout), _O_BINARY);
        _setmode(_fileno(stderr), _O_BINARY);
    }
    Utf8Console(const Utf8Console&) = delete;
    Utf8Console& operator=(const Utf8Console&) = delete;
    ~Utf8Console() {
        std::fflush(stdout);
        SetConsoleOutputCP(before_);
    }

private:
    UINT before_;
};

/// Before the first OpenXR call. Without Microsoft's files beside the program, the user's own choice of runtime stands.
void prepare_for_remoting() {
    const std::filesystem::path manifest = beside_program("RemotingXR.json");
    if (std::filesystem::exists(manifest)) SetEnvironmentVariableW(L"XR_RUNTIME_JSON", manifest.c_str());
    // Microsoft warns of stutter in any other kind of apartment.
    CoInitializeEx(nullptr, COINIT_MULTITHREADED);
}

void run(const std::vector<std::string>& arguments) {
    std::optional<Options> options = parse_options(arguments);
    if (!options) return;
    if (options->remote) prepare_for_remoting();
    if (options->xr || options->remote) {
        xr::run_headset(options->file.empty() ? "." : options->file, beside_program("sample.tbk"), report,
                        options->remote);
        return;
    }
    if (options->file.empty()) {
        options->file = beside_program("sample.tbk");
        if (!std::filesystem::exists(options->file)) throw Error("name a .tbk file; see --help", Error::Kind::usage);
    }
    if (options->capture.empty()) {
        Dropping on_icon;
        options->file = on_icon.wait_for(options->file);
        run_window(*options);
    } else {
        run_capture(*options);
    }
}

}  // namespace
}  // namespace terrabake::viewer

int wmain(int count, wchar_t** words) {
    using namespace terrabake;
    const viewer::Utf8Console console;
    try {
        std::vector<std::string> arguments;
        for (int i = 1; i < count; ++i) arguments.push_back(path_text(words[i]));
        viewer::run(arguments);
        return 0;
    } catch (const Error& error) {
        viewer::report(error.what());
        return error.kind() == Error::Kind::usage ? 2 : 1;
    } catch (const std::bad_alloc&) {
        viewer::report("out of memory; use a smaller terrain or picture");
    } catch (const std::exception& error) {
        viewer::report(error.what());
    }
    return 1;
}
