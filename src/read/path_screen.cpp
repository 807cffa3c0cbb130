#include "read/path_screen.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <filesystem>
#include <system_error>
#include <utility>

#include "read/gdal_library.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

constexpr std::size_t screen_memory = 16;

thread_local ReadScreen* current_screen = nullptr;

// Null leaves the search to PROJ.
const char* find_for_proj(void*, const char* given, void*) {
    const std::string_view name = given;
    if (name == "proj.db" || name == "proj.ini") return nullptr;
    const auto is_plain = [](unsigned char c) { return c < 0x80 && c != '/' && c != '\\' && c != ':'; };
    std::error_code ignored;
    return std::ranges::all_of(name, is_plain) && !std::filesystem::exists(name, ignored) ? nullptr : "";
}

}  // namespace

void PathScreen::feed(std::string_view bytes) {
    for (const char c : bytes) take(c);
}

// A backslash counts both as itself and as the start of an escape, since the text may or may not be JSON.
void PathScreen::take(char c) {
    if (escape_.empty()) {
        if (c != '\\') return take_unescaped(c);
        escape_ = c;
        return end_folder();
    }
    escape_ += c;
    const bool is_code = escape_[1] == 'u';
    if (is_code && escape_.size() < 6 && (escape_.size() == 2 || std::strchr("0123456789abcdefABCDEF", c))) return;
    const std::string escape = std::exchange(escape_, {});
    unsigned code = 0;
    if (is_code && std::from_chars(&escape[2], escape.data() + escape.size(), code, 16).ptr == escape.data() + 6) {
        take_unescaped(static_cast<char>(std::min(code, 0xFFU)));
    } else if (is_code || !std::strchr("bfnrt", c) || c == '\0') {
        take_unescaped(c);
    }
}

void PathScreen::take_unescaped(char c) {
    if (c == '\0') {
        recent_.clear();
        value_length_ = std::string::npos;
        is_in_list_ = has_plain_path_ = takes_files_ = false;
    }
    // PROJ passes over spaces and semicolons round a value, and takes it quoted or marked as optional.
    if (static_cast<unsigned char>(c) <= ' ' || c == ';' || c == '"' || c == '@') return;
    if (recent_.size() >= 4 * screen_memory) recent_.erase(0, recent_.size() - screen_memory);
    if (c == '/' || c == '\\') end_folder();
    recent_ += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    if (value_length_ != std::string::npos) ++value_length_;
    if (c == '=') end_key();
    if (c == ',' && is_in_list_) value_length_ = 0;
    if (recent_.ends_with("tinshift") || recent_.ends_with("defmodel")) takes_files_ = true;
    has_found_ |= has_plain_path_ && takes_files_;
}

void PathScreen::end_folder() {
    if (value_length_ > 2) return;
    const std::string value = recent_.substr(recent_.size() - value_length_);
    if (value.empty() || value == "~" || value == "." || value == ".." || (value.size() == 2 && value[1] == ':'))
        (is_plain_key_ && !is_in_list_ ? has_plain_path_ : has_found_) = true;
}

void PathScreen::end_key() {
    const bool is_plain = recent_.ends_with("file=") || recent_.ends_with("model=");
    const bool is_list = recent_.ends_with("grids=");
    if (!is_plain && !is_list && !recent_.ends_with("init=")) return;
    value_length_ = 0;
    is_plain_key_ = is_plain;
    is_in_list_ |= is_list;
}

void PathScreen::check() const {
    if (has_found_) refuse_named_path();
}

ReadScreen::ReadScreen() : outer_(std::exchange(current_screen, this)) {}

ReadScreen::~ReadScreen() {
    current_screen = outer_;
}

bool ReadScreen::lets_pass(void* buffer, std::size_t bytes) {
    if (!current_screen) return true;
    current_screen->feed({static_cast<const char*>(buffer), bytes});
    if (current_screen->has_found() && bytes > 0) std::memset(buffer, 0, bytes);
    return !current_screen->has_found();
}

// Every context is a copy of the null one, those that PROJ makes for itself too.
void keep_proj_to_its_folders() {
    void (*set_finder)(void* context, decltype(&find_for_proj) finder, void* data) = nullptr;
    if (bind_if_present("proj_context_set_file_finder", set_finder)) set_finder(nullptr, find_for_proj, nullptr);
}

void refuse_named_path() {
    throw Error("its coordinate system names another file; assign a plain one, as with gdal_edit -a_srs EPSG:N");
}

}  // namespace terrabake
