#include "deploy/device.h"

#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <optional>

#include "core/base64.h"
#include "core/file_bytes.h"
#include "core/units.h"
#include "deploy/libcurl.h"
#include "platform/names.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

constexpr std::string_view pem_start = "-----BEGIN CERTIFICATE-----";

std::optional<std::string> url_part(CURLU* url, CURLUPart part) {
    char* text = nullptr;
    if (libcurl().url_get(url, part, &text, 0) != CURLUE_OK) return std::nullopt;
    const std::unique_ptr<char, decltype(Libcurl::free)> owned(text, libcurl().free);
    return text;
}

bool is_loopback(const std::string& host) {
    if (const auto address = platform::parse_ipv4(host)) return *address >> 24 == 127;
    return host == "localhost" || host == "[::1]";
}

std::string as_url(std::string_view typed) {
    if (typed.find("://") != std::string_view::npos) return std::string(typed);
    const bool bare_ipv6 = std::count(typed.begin(), typed.end(), ':') > 1 && !typed.starts_with('[');
    return bare_ipv6 ? fmt::format("https://[{}]", typed) : fmt::format("https://{}", typed);
}

}  // namespace

std::string device_origin(std::string_view typed) {
    // This comes first, so that no later message can repeat a password.
    if (typed.find('@') != std::string_view::npos) {
        throw Error("it may not hold a user or a password; use --user and TERRABAKE_DEVICE_PASSWORD",
                    Error::Kind::usage);
    }
    const auto refused = [&](std::string_view why) {
        return Error(fmt::format("\"{}\" {}", typed, why), Error::Kind::usage);
    };
    const std::unique_ptr<CURLU, decltype(Libcurl::url_cleanup)> url(libcurl().url(), libcurl().url_cleanup);
    const bool parsed = libcurl().url_set(url.get(), CURLUPART_URL, as_url(typed).c_str(), 0) == CURLUE_OK;
    const std::string scheme = parsed ? url_part(url.get(), CURLUPART_SCHEME).value_or("") : "";
    if (scheme != "https" && scheme != "http") {
        throw refused("is not a host name or a web address; give one such as 192.168.1.20 or http://127.0.0.1:10080");
    }
    const std::string host = lower_case(url_part(url.get(), CURLUPART_HOST).value_or(""));
    if (scheme == "http" && !is_loopback(host)) {
        throw refused("would show the password to the network, so plain HTTP is for loopback only; use https://");
    }
    const std::optional<std::string> port = url_part(url.get(), CURLUPART_PORT);
    return fmt::format("{}://{}{}", scheme, host, port ? ":" + *port : "");
}

std::string checked_pinned_key(std::string_view key) {
    constexpr std::string_view prefix = "sha256//";
    constexpr std::size_t base64_hash_length = 44;
    if (key.starts_with(prefix) && key.size() == prefix.size() + base64_hash_length && key.ends_with('=')) {
        return std::string(key);
    }
    throw Error(
        fmt::format("\"{}\" is not sha256// and 44 characters of Base64; deploy without it to see the key", key),
        Error::Kind::usage);
}

std::string read_certificate(const std::filesystem::path& path) {
    const std::vector<std::byte> bytes = read_file_bytes(path, 4 << 20);
    const std::string_view content(reinterpret_cast<const char*>(bytes.data()), bytes.size());
    if (content.find(pem_start) != std::string_view::npos) return std::string(content);

    constexpr std::string_view der_start = "\x30\x82";  // A sequence with a length of two bytes.
    if (!content.starts_with(der_start)) {
        throw Error(fmt::format("{}: not a certificate in DER or PEM form; download it from the Device Portal again",
                                path_text(path)));
    }
    return certificate_as_pem(content);
}

std::string certificate_as_pem(std::string_view der) {
    constexpr std::size_t bytes_a_line = 48;
    std::string pem = fmt::format("{}\n", pem_start);
    for (std::size_t i = 0; i < der.size(); i += bytes_a_line) pem += base64(der.substr(i, bytes_a_line)) + '\n';
    return pem + "-----END CERTIFICATE-----\n";
}

}  // namespace terrabake
