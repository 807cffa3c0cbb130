#include <fcntl.h>
#include <io.h>
#include <windows.h>

#include <cstdio>
#include <string>
#include <vector>

#include "core/file_bytes.h"
#include "viewer/desktop/capture.h"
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

std::filesystem::path bundled_sample() {
    std::wstring program(32768, L'\0');
    program.resize(GetModuleFileNameW(nullptr, program.data(), static_cast<DWORD>(program.size())));
    return std::filesystem::path(program).replace_filename("sample.tbk");
}

void run(const std::vector<std::string>& arguments) {
    std::optional<Options> options = parse_options(arguments);
    if (!options) return;
    if (options->xr) {
        xr::run_headset(options->file.empty() ? "." : options->file, bundled_sample(), report);
        return;
    }
    if (options->file.empty()) {
        options->file = bundled_sample();
        if (!std::filesystem::exists(options->file)) throw Error("name a .tbk file; see --help", Error::Kind::usage);
    }
    if (options->capture.empty()) {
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
