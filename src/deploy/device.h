// Where a HoloLens is, and what makes us trust it with a password.
#pragma once

#include <chrono>
#include <filesystem>
#include <string>
#include <string_view>

namespace terrabake {

struct Device {
    std::string origin;  ///< From device_origin.
    std::string user;    ///< Empty for a portal that asks for none.
    std::string password;

    /// At most one of these three. With none, the system's certificate authorities must vouch for the device.
    std::filesystem::path ca_certificate;  ///< The device's root certificate, as DER or PEM.
    std::string pinned_key;                ///< "sha256//" and the Base64 hash of its public key.
    bool insecure = false;

    /// The longest that the device may stay silent.
    std::chrono::duration<double> patience{20};
};

/// "https://HOST[:PORT]" for a name, an address or a URL, whose path is dropped. It opens no connection.
/// Plain HTTP would show the password to the network, so it is a usage Error except to this machine.
std::string device_origin(std::string_view typed);

/// `key` itself, or a usage Error unless it has the form of Device::pinned_key.
std::string checked_pinned_key(std::string_view key);

/// A certificate file as PEM, which is all that libcurl takes. The Device Portal hands out DER.
std::string read_certificate(const std::filesystem::path& path);
std::string certificate_as_pem(std::string_view der);

}  // namespace terrabake
