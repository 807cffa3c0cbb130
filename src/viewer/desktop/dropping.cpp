#include "viewer/desktop/dropping.h"

#include <fmt/format.h>
#include <windows.h>

#include <array>
#include <atomic>
#include <cstdio>
#include <fstream>
#include <utility>

#include "core/file_bytes.h"
#include "core/units.h"
#include "tbk/format.h"
#include "terrabake/error.h"
#include "viewer/desktop/scene.h"

namespace terrabake::viewer {
namespace {

using OwnedHandle = std::unique_ptr<void, decltype(&CloseHandle)>;

/// A missing or damaged .tbk is left to the reader, which says what is wrong with it.
bool needs_baking(const std::filesystem::path& file) {
    std::error_code ignored;
    if (lower_case(path_text(file.extension())) == ".tbk" || !exists(file, ignored)) return false;
    std::array<std::uint8_t, tbk::magic.size()> head{};
    std::ifstream(file, std::ios::binary).read(reinterpret_cast<char*>(head.data()), head.size());
    return head != tbk::magic;
}

/// No name on Windows holds a quote, but a backslash at its end would escape ours.
std::wstring quoted_word(const std::filesystem::path& path) {
    return L'"' + path.native() + (path.native().ends_with(L'\\') ? L"\\\"" : L"\"");
}

std::filesystem::path unused_scratch_folder() {
    static std::atomic<int> count;
    return std::filesystem::temp_directory_path() /
           fmt::format("terrabake-viewer-{}-{}", GetCurrentProcessId(), ++count);
}

}  // namespace

std::filesystem::path beside_program(const char* name) {
    std::wstring program(32768, L'\0');
    program.resize(GetModuleFileNameW(nullptr, program.data(), static_cast<DWORD>(program.size())));
    return std::filesystem::path(program).replace_filename(name);
}

/// One run of terrabake.exe. It is in a job, so that it ends with the viewer however that ends.
class Dropping::Bake {
public:
    Bake(const std::vector<std::filesystem::path>& inputs, const std::filesystem::path& folder)
        : output_((folder / inputs.front().stem()) += ".tbk"), log_(folder / "messages.txt") {
        const std::filesystem::path baker = beside_program("terrabake.exe");
        if (!exists(baker)) {
            throw Error(path_text(inputs.front()) +
                        ": it is not a .tbk file, and there is no terrabake.exe beside the viewer to bake it; unpack "
                        "the whole zip");
        }
        std::wstring command = quoted_word(baker) + L" bake --quiet -o " + quoted_word(output_) + L" --";
        for (const std::filesystem::path& input : inputs) command += L' ' + quoted_word(input);
        create_directories(folder);

        SECURITY_ATTRIBUTES inherited{sizeof inherited, nullptr, TRUE};
        const OwnedHandle log(
            CreateFileW(log_.c_str(), GENERIC_WRITE, FILE_SHARE_READ, &inherited, CREATE_ALWAYS, 0, nullptr),
            CloseHandle);
        STARTUPINFOW start{
            .cb = sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdOutput = log.get(), .hStdError = log.get()};
        PROCESS_INFORMATION started{};
        // The picture stays smooth while every core bakes.
        if (!CreateProcessW(baker.c_str(), command.data(), nullptr, nullptr, TRUE, BELOW_NORMAL_PRIORITY_CLASS, nullptr,
                            nullptr, &start, &started)) {
            throw Error(fmt::format("{}: cannot start it (error {}); if the files were many, drop their folder",
                                    path_text(baker), GetLastError()));
        }
        CloseHandle(started.hThread);
        process_.reset(started.hProcess);
        JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits{};
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        SetInformationJobObject(job_.get(), JobObjectExtendedLimitInformation, &limits, sizeof limits);
        AssignProcessToJobObject(job_.get(), process_.get());
    }
    Bake(const Bake&) = delete;
    Bake& operator=(const Bake&) = delete;

    ~Bake() {
        // Its files can be removed only once it has ended.
        if (TerminateProcess(process_.get(), 1)) has_ended(INFINITE);
    }

    bool has_ended(DWORD milliseconds) const {
        return WaitForSingleObject(process_.get(), milliseconds) != WAIT_TIMEOUT;
    }

    /// Passes its warnings on, and throws its error.
    std::filesystem::path result() const {
        constexpr std::string_view error_label = "terrabake: error: ";
        std::ifstream messages(log_);
        for (std::string line; std::getline(messages, line);) {
            if (line.starts_with(error_label)) throw Error(line.substr(error_label.size()));
            std::fputs((line + '\n').c_str(), stderr);
        }
        DWORD status = 1;
        GetExitCodeProcess(process_.get(), &status);
        if (status != 0)
            throw Error(fmt::format("the bake ended with status {:#x}; run terrabake bake by hand", status));
        return output_;
    }

private:
    std::filesystem::path output_;
    std::filesystem::path log_;
    OwnedHandle job_{CreateJobObjectW(nullptr, nullptr), CloseHandle};
    OwnedHandle process_{nullptr, CloseHandle};
};

Dropping::Dropping() = default;

Dropping::~Dropping() {
    bake_.reset();
    std::error_code ignored;
    if (!folder_.empty()) remove_all(folder_, ignored);
}

void Dropping::take(std::vector<std::filesystem::path> files) {
    if (files.empty()) return;
    bake_.reset();
    waiting_ = std::move(files);
}

std::optional<std::filesystem::path> Dropping::advance() {
    if (const std::vector<std::filesystem::path> files = std::exchange(waiting_, {}); !files.empty()) {
        status_.clear();
        if (!needs_baking(files.front())) return files.front();
        if (folder_.empty()) folder_ = unused_scratch_folder();
        bake_ = std::make_unique<Bake>(files, folder_);
        status_ = "baking " + path_text(files.front().filename());
        report(status_);
    }
    if (!bake_ || !bake_->has_ended(0)) return std::nullopt;
    status_.clear();
    return std::exchange(bake_, nullptr)->result();
}

std::optional<std::filesystem::path> Dropping::poll() {
    try {
        return advance();
    } catch (const std::exception& error) {
        refuse(error.what());
        return std::nullopt;
    }
}

void Dropping::refuse(const std::string& cause) {
    status_ = cause;
    report(status_);
}

std::filesystem::path Dropping::wait_for(const std::filesystem::path& file) {
    take({file});
    std::optional<std::filesystem::path> ready;
    while (!(ready = advance())) bake_->has_ended(INFINITE);
    return *ready;
}

}  // namespace terrabake::viewer
