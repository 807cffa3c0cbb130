#include "read/companions.h"

#include <algorithm>

#include "core/file_bytes.h"
#include "core/units.h"
#include "read/read.h"

namespace terrabake {
namespace {

namespace fs = std::filesystem;

std::string upper_case_of(std::string text, std::size_t letters = std::string::npos) {
    for (std::size_t i = 0; i < std::min(letters, text.size()); ++i) {
        if (text[i] >= 'a' && text[i] <= 'z') text[i] = static_cast<char>(text[i] - 'a' + 'A');
    }
    return text;
}

// Tries the usual spellings. Listing the folder would find any, but makes a folder of N tiles cost N squared.
class CompanionSearch {
public:
    explicit CompanionSearch(const fs::path& path) : path_(path), stems_{path_text(path.stem())} {
        for (const std::string& stem : {lower_case(stems_[0]), upper_case_of(stems_[0])}) {
            // DEM.tfw belongs to dem.tif unless there is a DEM.tif.
            if (stem != stems_[0] && !is_file(stem + path_text(path.extension()))) stems_.push_back(stem);
        }
    }

    /// The first of `endings`, each in place of the extension.
    std::optional<fs::path> replacing(std::initializer_list<std::string> endings) const {
        for (const std::string& ending : endings) {
            if (std::optional<fs::path> found = find("", ending)) return found;
        }
        return std::nullopt;
    }

    /// After the whole name.
    std::optional<fs::path> adding(const std::string& ending) const {
        const std::string extension = path_text(path_.extension());
        const std::optional<fs::path> found = find(extension, ending);
        return found ? found : find("", lower_case(extension) + ending);
    }

private:
    fs::path beside(const std::string& name) const { return path_.parent_path() / name; }

    bool is_file(const std::string& name) const {
        std::error_code ignored;
        return fs::is_regular_file(beside(name), ignored);
    }

    std::optional<fs::path> find(const std::string& middle, const std::string& ending) const {
        for (const std::string& stem : stems_) {
            for (const std::string& spelling : {ending, upper_case_of(ending), upper_case_of(ending, 2)}) {
                const std::string name = std::string(stem).append(middle).append(spelling);
                if (beside(name) != path_ && is_file(name)) return beside(name);
            }
        }
        return std::nullopt;
    }

    fs::path path_;
    std::vector<std::string> stems_;
};

}  // namespace

Companions find_companions(const fs::path& path) {
    const std::string extension = extension_of(path);
    if (extension == ".gz") return find_companions(path.parent_path() / path.stem());
    Companions found;
    if (is_one_of(extension, {".obj", ".msk", ".zip", ".tar", ".tgz", ".gpx", ".kml", ".json", ".geojson"})) {
        return found;
    }
    const CompanionSearch search(path);
    const auto add_part = [&](const std::optional<fs::path>& part) {
        if (part && std::ranges::count(found.parts, *part) == 0) found.parts.push_back(*part);
    };
    found.prj = search.replacing({".prj"});
    if (!found.prj) found.prj = search.adding(".prj");
    if (extension == ".shp") {
        for (const char* ending : {".shx", ".dbf", ".cpg"}) add_part(search.replacing({ending}));
        return found;
    }

    // As .tfw and .tifw are to .tif.
    if (extension.size() > 2) {
        found.world_file = search.replacing({extension.substr(0, 2) + extension.back() + 'w', extension + 'w'});
    }
    if (!found.world_file) found.world_file = search.replacing({".wld"});
    found.aux_xml = search.adding(".aux.xml");
    found.mask = search.adding(".msk");

    if (is_one_of(extension, {".png", ".jpg", ".jpeg", ".bmp", ".tga", ".pgm", ".ppm", ".exr", ".webp"})) {
        // Nothing else could give such a picture coordinates, so a .prj alone is some other file's.
        if (!found.world_file && !found.aux_xml) found.prj.reset();
    } else if (is_one_of(extension, {".tif", ".tiff"})) {
        add_part(search.replacing({".tab"}));
    } else if (!is_one_of(extension, {".asc", ".xyz", ".csv", ".nc", ".gpkg", ".hgt"})) {
        add_part(search.replacing({".hdr"}));
        add_part(search.adding(".hdr"));
        if (extension == ".img") add_part(search.replacing({".ige"}));
        if (extension == ".sdat") add_part(search.replacing({".sgrd"}));
    }
    return found;
}

std::vector<fs::path> companions_for_gdal(const fs::path& path) {
    Companions found = find_companions(path);
    for (const auto& file : {found.prj, found.world_file}) {
        if (file) found.parts.push_back(*file);
    }
    return std::move(found.parts);
}

std::vector<fs::path> companion_files(const fs::path& path) {
    Companions found = find_companions(path);
    for (const auto& file : {found.prj, found.world_file, found.aux_xml, found.mask}) {
        if (file) found.parts.push_back(*file);
    }
    return std::move(found.parts);
}

std::string extension_of(const fs::path& path) {
    return lower_case(path_text(path.extension()));
}

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> choices) {
    return std::find(choices.begin(), choices.end(), text) != choices.end();
}

}  // namespace terrabake
