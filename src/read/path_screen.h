// Keeps PROJ from the files that a coordinate system names. It opens them while it parses, which a driver has it do
// while an input is being opened, so the text must be caught before the driver has it.
#pragma once

#include <string>
#include <string_view>

namespace terrabake {

/// Finds a PROJ parameter whose value is a path from the root, the home folder or the current one, in a stream of text
/// or of binary data with text in it.
class PathScreen {
public:
    void feed(std::string_view bytes);
    bool has_found() const { return has_found_; }

    /// Throws Error if it has.
    void check() const;

private:
    void take(char c);
    void take_unescaped(char c);
    void end_folder();
    void end_key();

    std::string escape_;  ///< Of JSON, while it is incomplete.
    std::string recent_;  ///< The last few characters, in lower case, with neither spaces nor quotes.
    std::size_t value_length_ = std::string::npos;  ///< So far, of a value that names a file.
    bool is_in_list_ = false;
    // "file=/" is common in a file's history, and counts only beside an operation that takes a file.
    bool is_plain_key_ = false;
    bool has_plain_path_ = false;
    bool takes_files_ = false;
    bool has_found_ = false;
};

/// While it lives, it is fed all that GDAL reads through a view on this thread. A read in which it finds a path fails,
/// as do all after that.
class ReadScreen : public PathScreen {
public:
    ReadScreen();
    ~ReadScreen();
    ReadScreen(const ReadScreen&) = delete;
    ReadScreen& operator=(const ReadScreen&) = delete;

    /// Whether GDAL may have the bytes that it has just read into `buffer`. If not, they are wiped.
    static bool lets_pass(void* buffer, std::size_t bytes);

private:
    ReadScreen* outer_;
};

/// Stops PROJ from seeking any other name outside its own folders, as it would in the current one. It must come before
/// GDAL first uses PROJ.
void keep_proj_to_its_folders();

[[noreturn]] void refuse_named_path();

}  // namespace terrabake
