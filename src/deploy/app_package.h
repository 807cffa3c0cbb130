// Which Windows app package a file or a name stands for.
#pragma once

#include <array>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace terrabake {

struct PackageIdentity {
    std::string name;  ///< In lower case, as the architecture is: Windows ignores theirs.
    std::array<unsigned, 4> version{};
    std::string architecture;

    bool operator==(const PackageIdentity&) const = default;
};

/// From a full name such as "Microsoft.VCLibs.140.00_14.0.30704.0_arm64__8wekyb3d8bbwe".
PackageIdentity identity_of_full_name(std::string_view full_name);

/// From the manifest inside an .appx or .msix, whose own name says little. Nothing if that cannot be read.
std::optional<PackageIdentity> read_package_identity(const std::filesystem::path& package);

/// Whether Windows would gain nothing from `offered` where it has `installed`.
bool makes_needless(const PackageIdentity& installed, const PackageIdentity& offered);

}  // namespace terrabake
