#include "read/gdal_view.h"

#include <fmt/format.h>

#include <cerrno>
#include <map>
#include <mutex>
#include <string_view>

#include "core/file_bytes.h"
#include "core/units.h"
#include "platform/file.h"
#include "read/gdal_library.h"
#include "read/path_screen.h"

namespace terrabake {
namespace {

constexpr std::string_view view_prefix = "/vsiterrabake/";

// The start of VSIFilesystemPluginCallbacksStruct, which GDAL allocates and only ever lengthens.
struct ViewCallbacks {
    void* context;
    int (*stat)(void* context, const char* name, void* status, int flags);
    void *unlink, *rename, *mkdir, *rmdir, *read_dir;
    void* (*open)(void* context, const char* name, const char* access);
    void *tell, *seek;
    std::size_t (*read)(void* file, void* buffer, std::size_t size, std::size_t count);
    void *read_multi_range, *get_range_status, *eof, *write, *flush, *truncate, *close;
};

class ViewFileSystem {
public:
    static ViewFileSystem& instance() {
        static ViewFileSystem views;
        return views;
    }

    std::uint64_t add(std::vector<std::filesystem::path> files) {
        const std::scoped_lock lock(mutex_);
        folders_[std::to_string(++count_)] = std::move(files);
        return count_;
    }

    void remove(std::uint64_t number) {
        const std::scoped_lock lock(mutex_);
        folders_.erase(std::to_string(number));
    }

private:
    ViewFileSystem() {
        TERRABAKE_BIND_GDAL(gdal_, VSIAllocFilesystemPluginCallbacksStruct);
        TERRABAKE_BIND_GDAL(gdal_, VSIFreeFilesystemPluginCallbacksStruct);
        TERRABAKE_BIND_GDAL(gdal_, VSIInstallPluginHandler);
        TERRABAKE_BIND_GDAL(gdal_, VSIStatExL);
        TERRABAKE_BIND_GDAL(gdal_, VSIFOpenL);
        TERRABAKE_BIND_GDAL(gdal_, VSIFReadL);
        ViewCallbacks* callbacks = gdal_.VSIAllocFilesystemPluginCallbacksStruct();
        callbacks->stat = [](void*, const char* name, void* status, int flags) {
            const std::string file = instance().real_name(name);
            return file.empty() ? -1 : instance().gdal_.VSIStatExL(file.c_str(), status, flags);
        };
        callbacks->open = [](void*, const char* name, const char* access) {
            const std::string file = instance().real_name(name);
            const bool only_reads = std::string_view(access).find_first_of("wa+") == std::string_view::npos;
            return file.empty() || !only_reads ? nullptr : instance().gdal_.VSIFOpenL(file.c_str(), "rb");
        };
        callbacks->tell = require_of_gdal("VSIFTellL");
        callbacks->seek = require_of_gdal("VSIFSeekL");
        callbacks->read = [](void* file, void* buffer, std::size_t size, std::size_t count) {
            const std::size_t items = instance().gdal_.VSIFReadL(buffer, size, count, file);
            return ReadScreen::lets_pass(buffer, items * size) ? items : 0;
        };
        callbacks->eof = require_of_gdal("VSIFEofL");
        callbacks->close = require_of_gdal("VSIFCloseL");
        gdal_.VSIInstallPluginHandler(view_prefix.data(), callbacks);
        gdal_.VSIFreeFilesystemPluginCallbacksStruct(callbacks);
    }

    // Of "NUMBER/NAME". Empty where that view has no such file.
    std::string real_name(std::string_view name) {
        const std::size_t slash = name.find('/');
        const std::scoped_lock lock(mutex_);
        const auto folder = folders_.find(name.substr(0, slash));
        if (folder != folders_.end() && slash != std::string_view::npos) {
            const std::string wanted = lower_case(name.substr(slash + 1));
            for (const std::filesystem::path& file : folder->second) {
                if (lower_case(path_text(file.filename())) == wanted) return path_text(file);
            }
        }
        errno = ENOENT;
        return {};
    }

    struct {
        ViewCallbacks* (*VSIAllocFilesystemPluginCallbacksStruct)();
        void (*VSIFreeFilesystemPluginCallbacksStruct)(ViewCallbacks* callbacks);
        int (*VSIInstallPluginHandler)(const char* prefix, const ViewCallbacks* callbacks);
        int (*VSIStatExL)(const char* name, void* status, int flags);
        void* (*VSIFOpenL)(const char* name, const char* access);
        std::size_t (*VSIFReadL)(void* buffer, std::size_t size, std::size_t count, void* file);
    } gdal_{};
    std::mutex mutex_;
    std::map<std::string, std::vector<std::filesystem::path>, std::less<>> folders_;
    std::uint64_t count_ = 0;
};

}  // namespace

GdalView::GdalView(std::vector<std::filesystem::path> files) {
    for (std::filesystem::path& file : files) file = name_for_gdal(file);
    number_ = ViewFileSystem::instance().add(std::move(files));
}

GdalView::~GdalView() {
    ViewFileSystem::instance().remove(number_);
}

std::string GdalView::name_of(const std::filesystem::path& file) const {
    return fmt::format("{}{}/{}", view_prefix, number_, path_text(file.filename()));
}

std::string name_for_gdal(const std::filesystem::path& path) {
    const std::string name = path_text(platform::absolute_path(path));
    return name.starts_with("/vsi") ? "/." + name : name;
}

std::string without_view_folders(std::string message) {
    for (std::size_t start = 0; (start = message.find(view_prefix, start)) != std::string::npos;) {
        const std::size_t slash = message.find('/', start + view_prefix.size());
        message.erase(start, slash == std::string::npos ? slash : slash + 1 - start);
    }
    return message;
}

}  // namespace terrabake
