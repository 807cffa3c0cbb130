// Makes a terrain to show out of whatever is dropped on the viewer.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace terrabake::viewer {

std::filesystem::path beside_program(const char* name);

/// A .tbk file is ready at once. Anything else goes to the terrabake.exe beside the viewer, which bakes it with its
/// defaults into a temporary folder. That folder, and a bake that is under way, end with this object.
class Dropping {
public:
    Dropping();
    ~Dropping();
    Dropping(const Dropping&) = delete;
    Dropping& operator=(const Dropping&) = delete;

    /// Several files are the tiles of one survey. It gives up what was dropped before, and does nothing for no files.
    void take(std::vector<std::filesystem::path> files);

    /// The file to show, once, when there is a new one. A failure goes to the console and into `status`.
    std::optional<std::filesystem::path> poll();

    /// The same for a file that could not be shown.
    void refuse(const std::string& cause);

    /// For the window's title: empty, or in brackets what is being baked or why that failed.
    std::string status() const { return status_.empty() ? "" : " (" + status_ + ")"; }

    /// For a file on the command line, which is how one dropped on the program's icon arrives. Throws Error.
    std::filesystem::path wait_for(const std::filesystem::path& file);

private:
    class Bake;

    std::optional<std::filesystem::path> advance();

    std::filesystem::path folder_;
    std::vector<std::filesystem::path> waiting_;
    std::unique_ptr<Bake> bake_;
    std::string status_;
};

}  // namespace terrabake::viewer
