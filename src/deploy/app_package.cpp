#include "deploy/app_package.h"

#include <minizip/unzip.h>

#include <algorithm>
#include <charconv>
#include <memory>

#include "core/file_bytes.h"
#include "core/units.h"

namespace terrabake {
namespace {

/// Removes the text up to a separator, and returns it.
std::string_view take_part(std::string_view& text, char separator) {
    const std::string_view part = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(text.size(), part.size() + 1));
    return part;
}

std::array<unsigned, 4> parse_package_version(std::string_view text) {
    std::array<unsigned, 4> version{};
    for (unsigned& number : version) {
        const std::string_view digits = take_part(text, '.');
        std::from_chars(digits.data(), digits.data() + digits.size(), number);
    }
    return version;
}

/// The identity is a manifest's first element, so its head is enough, however large it claims to be.
std::string read_manifest_head(const std::filesystem::path& package) {
    const std::unique_ptr<void, int (*)(unzFile)> zip(unzOpen64(path_text(package).c_str()), unzClose);
    constexpr int any_case = 2;
    if (!zip || unzLocateFile(zip.get(), "AppxManifest.xml", any_case) != UNZ_OK) return {};
    if (unzOpenCurrentFile(zip.get()) != UNZ_OK) return {};
    std::string head(std::size_t{1} << 16, '\0');
    head.resize(std::max(0, unzReadCurrentFile(zip.get(), head.data(), static_cast<unsigned>(head.size()))));
    return head;
}

std::string_view xml_attribute(std::string_view element, std::string_view name) {
    constexpr std::string_view blanks = " \t\r\n";
    for (std::size_t quote = 0; (quote = element.find_first_of("\"'")) != std::string_view::npos;) {
        std::string_view key = element.substr(0, element.substr(0, quote).find_last_not_of("= \t\r\n") + 1);
        key.remove_prefix(key.find_last_of(blanks) + 1);
        const char mark = element[quote];
        element.remove_prefix(quote + 1);
        const std::string_view value = take_part(element, mark);
        if (key == name) return value;
    }
    return {};
}

}  // namespace

PackageIdentity identity_of_full_name(std::string_view full_name) {
    return {lower_case(take_part(full_name, '_')), parse_package_version(take_part(full_name, '_')),
            lower_case(take_part(full_name, '_'))};
}

std::optional<PackageIdentity> read_package_identity(const std::filesystem::path& package) {
    const std::string manifest = read_manifest_head(package);
    const std::size_t start = manifest.find("<Identity");
    if (start == std::string::npos) return std::nullopt;
    const std::string_view element = std::string_view(manifest).substr(start, manifest.find('>', start) - start);
    const std::string_view architecture = xml_attribute(element, "ProcessorArchitecture");
    return PackageIdentity{lower_case(xml_attribute(element, "Name")),
                           parse_package_version(xml_attribute(element, "Version")),
                           architecture.empty() ? "neutral" : lower_case(architecture)};
}

bool makes_needless(const PackageIdentity& installed, const PackageIdentity& offered) {
    return installed.name == offered.name && installed.architecture == offered.architecture &&
           installed.version >= offered.version;
}

}  // namespace terrabake
