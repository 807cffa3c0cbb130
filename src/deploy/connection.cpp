#include "deploy/connection.h"

#include <fmt/format.h>

#include <chrono>
#include <new>

#include "core/base64.h"
#include "core/file_bytes.h"
#include "deploy/libcurl.h"
#include "platform/certificates.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

using StringList = std::unique_ptr<curl_slist, decltype(Libcurl::slist_free_all)>;
using EasyHandle = std::unique_ptr<CURL, decltype(Libcurl::easy_cleanup)>;

/// The portal's longest reply, its list of apps, is some tens of kilobytes.
constexpr std::size_t longest_reply = 16 << 20;

template <class Value>
void set_option(CURL* handle, CURLoption option, Value value) {
    if (const CURLcode result = libcurl().easy_setopt(handle, option, value); result != CURLE_OK) {
        throw Error(fmt::format("libcurl refuses option {}: {}; install version 7.77 or later, built with OpenSSL",
                                static_cast<int>(option), libcurl().easy_strerror(result)));
    }
}

EasyHandle open_handle(const Device& device) {
    EasyHandle handle(libcurl().easy_init(), libcurl().easy_cleanup);
    if (!handle) throw std::bad_alloc();
    // The device is on the local network or a cable, where a proxy from the environment could not reach it.
    set_option(handle.get(), CURLOPT_PROXY, "");
    const auto patience = std::chrono::ceil<std::chrono::milliseconds>(device.patience);
    set_option(handle.get(), CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(patience.count()));
    return handle;
}

void skip_certificate_check(CURL* handle) {
    set_option(handle, CURLOPT_SSL_VERIFYPEER, 0L);
    set_option(handle, CURLOPT_SSL_VERIFYHOST, 0L);
}

void trust_only(CURL* handle, std::string pem) {
    curl_blob blob{pem.data(), pem.size(), CURL_BLOB_COPY};
    set_option(handle, CURLOPT_CAINFO_BLOB, &blob);
    // Windows's TLS has no folder of certificates, and refuses the option.
    libcurl().easy_setopt(handle, CURLOPT_CAPATH, static_cast<const char*>(nullptr));
    // It would also ask whether the certificate is revoked, and a device has nobody to answer that.
    set_option(handle, CURLOPT_SSL_OPTIONS, long{CURLSSLOPT_NO_REVOKE});
}

/// The hash of the key that the device shows, or nothing. libcurl tells it only in its log, when a pin does not match;
/// the mismatch also ends the connection before any request is sent.
std::string presented_key(const Device& device) {
    const curl_debug_callback note_key = [](CURL*, curl_infotype type, char* text, std::size_t size, void* key) {
        const std::string_view line(text, size);
        if (const std::size_t start = line.find("sha256//"); type == CURLINFO_TEXT && start != line.npos) {
            *static_cast<std::string*>(key) = line.substr(start, line.rfind('=') + 1 - start);
        }
        return 0;
    };
    std::string key;
    const EasyHandle handle = open_handle(device);
    skip_certificate_check(handle.get());
    set_option(handle.get(), CURLOPT_URL, device.origin.c_str());
    set_option(handle.get(), CURLOPT_CONNECT_ONLY, 1L);
    set_option(handle.get(), CURLOPT_PINNEDPUBLICKEY, ("sha256//" + base64(std::string(32, '\0'))).c_str());
    set_option(handle.get(), CURLOPT_DEBUGFUNCTION, note_key);
    set_option(handle.get(), CURLOPT_DEBUGDATA, &key);
    set_option(handle.get(), CURLOPT_VERBOSE, 1L);
    libcurl().easy_perform(handle.get());
    return key;
}

/// One request under way. It gives up when nothing has been sent for too long, so a large upload may take its time
/// while a reply that trickles in may not.
struct Transfer {
    const PortalRequest& request;
    std::chrono::duration<double> patience;
    std::chrono::steady_clock::time_point last_sent = std::chrono::steady_clock::now();
    curl_off_t sent = 0;
    std::string body;
    char detail[CURL_ERROR_SIZE] = {};

    static std::size_t receive(char* data, std::size_t, std::size_t size, void* self) {
        std::string& body = static_cast<Transfer*>(self)->body;
        if (body.size() + size > longest_reply) return 0;
        body.append(data, size);
        return size;
    }

    static int advance(void* self, curl_off_t, curl_off_t, curl_off_t to_send, curl_off_t sent) {
        Transfer& transfer = *static_cast<Transfer*>(self);
        const auto now = std::chrono::steady_clock::now();
        if (sent > transfer.sent && to_send > 0) {
            transfer.last_sent = now;
            transfer.sent = sent;
            if (transfer.request.on_upload) transfer.request.on_upload(static_cast<double>(sent) / to_send);
        }
        return now - transfer.last_sent > transfer.patience;
    }
};

std::string explain_certificate(const Device& device, CURLcode result, std::string_view detail) {
    const std::string key = presented_key(device);
    const std::string pin = key.empty() ? "--pin KEY" : "--pin " + key;
    if (result == CURLE_SSL_PINNEDPUBKEYNOTMATCH) {
        return fmt::format("its certificate does not have the pinned key; if the device was reset, use {}", pin);
    }
    return fmt::format(
        "its certificate is not trusted ({}); give the device's root certificate with --ca-cert FILE, "
        "trust its key with {}, or skip the check with --insecure",
        detail, pin);
}

std::string explain_transport(const Device& device, CURLcode result, const Transfer& transfer) {
    const bool silent = result == CURLE_OPERATION_TIMEDOUT || result == CURLE_ABORTED_BY_CALLBACK;
    const std::string detail =
        silent ? fmt::format("no answer for {:g} s", device.patience.count())
               : std::string(transfer.detail[0] != '\0' ? transfer.detail : libcurl().easy_strerror(result));
    switch (result) {
        case CURLE_PEER_FAILED_VERIFICATION:
        case CURLE_SSL_PINNEDPUBKEYNOTMATCH:
            return explain_certificate(device, result, detail);
        case CURLE_SSL_CACERT_BADFILE:
            if (device.ca_certificate.empty()) return explain_certificate(device, result, detail);
            return fmt::format("the certificate {} is damaged; download it from the Device Portal again",
                               path_text(device.ca_certificate));
        case CURLE_SSL_CONNECT_ERROR:
            return fmt::format("it does not speak HTTPS ({}); check the port; IpOverUsb is at http://127.0.0.1:10080",
                               detail);
        case CURLE_WRITE_ERROR:
            return "its reply is too long for a Device Portal; check the address";
        default:
            break;
    }
    if (!transfer.request.files.empty()) {
        return fmt::format("the upload of {} was cut after {} bytes ({}); keep the HoloLens awake and deploy again",
                           transfer.request.files.front().name, transfer.sent, detail);
    }
    return fmt::format(
        "cannot reach the device ({}); check the address, wake the HoloLens, and turn on its Device Portal "
        "in Settings > Update & Security > For developers",
        detail);
}

std::string url_of(CURL* handle, const Device& device, const PortalRequest& request) {
    std::string url = device.origin + std::string(request.path);
    char separator = '?';
    for (const auto& [key, value] : request.query) {
        const std::unique_ptr<char, decltype(Libcurl::free)> escaped(
            libcurl().easy_escape(handle, value.data(), static_cast<int>(value.size())), libcurl().free);
        if (!escaped) throw std::bad_alloc();
        url += fmt::format("{}{}={}", std::exchange(separator, '&'), key, escaped.get());
    }
    return url;
}

}  // namespace

PortalConnection::PortalConnection(Device device) : device_(std::move(device)), handle_(open_handle(device_)) {
    set_option(handle_.get(), CURLOPT_COOKIEFILE, "");  // Keeps cookies, in memory only.
    set_option(handle_.get(), CURLOPT_HTTP_VERSION, long{CURL_HTTP_VERSION_1_1});
    set_option(handle_.get(), CURLOPT_WRITEFUNCTION, &Transfer::receive);
    set_option(handle_.get(), CURLOPT_XFERINFOFUNCTION, &Transfer::advance);
    set_option(handle_.get(), CURLOPT_NOPROGRESS, 0L);
    if (!device_.user.empty()) {
        set_option(handle_.get(), CURLOPT_USERNAME, device_.user.c_str());
        set_option(handle_.get(), CURLOPT_PASSWORD, device_.password.c_str());
    }
    set_trust();
}

void PortalConnection::set_trust() {
    if (!device_.pinned_key.empty()) {
        // The key alone identifies the device, whoever signed it and whatever address it has today.
        set_option(handle_.get(), CURLOPT_PINNEDPUBLICKEY, device_.pinned_key.c_str());
        skip_certificate_check(handle_.get());
    } else if (!device_.ca_certificate.empty()) {
        trust_only(handle_.get(), read_certificate(device_.ca_certificate));
    } else if (device_.insecure) {
        skip_certificate_check(handle_.get());
    } else if (const auto roots = platform::trusted_certificates()) {
        // Otherwise libcurl would leave the check to the system's TLS, and Wine's accepts any certificate.
        std::string pem = "\n";
        for (const std::string& root : *roots) pem += certificate_as_pem(root);
        trust_only(handle_.get(), pem);
    }
}

std::string PortalConnection::csrf_token() const {
    curl_slist* cookies = nullptr;
    libcurl().easy_getinfo(handle_.get(), CURLINFO_COOKIELIST, &cookies);
    const StringList owned(cookies, libcurl().slist_free_all);
    // Each is a line of a cookie file, whose last two fields are the name and the value.
    constexpr std::string_view name = "\tCSRF-Token\t";
    for (const curl_slist* cookie = cookies; cookie; cookie = cookie->next) {
        const std::string_view line = cookie->data;
        if (const std::size_t at = line.find(name); at != line.npos) return std::string(line.substr(at + name.size()));
    }
    return {};
}

PortalReply PortalConnection::get(const PortalRequest& request) {
    set_option(handle_.get(), CURLOPT_HTTPGET, 1L);
    set_option(handle_.get(), CURLOPT_HTTPHEADER, static_cast<curl_slist*>(nullptr));
    return perform(request);
}

PortalReply PortalConnection::post(const PortalRequest& request) {
    const Libcurl& curl = libcurl();
    const StringList headers(curl.slist_append(nullptr, ("X-CSRF-Token: " + csrf_token()).c_str()),
                             curl.slist_free_all);
    // The password has been accepted by now, so there is no reason to wait for leave to send the body.
    if (!headers || !curl.slist_append(headers.get(), "Expect:")) throw std::bad_alloc();
    set_option(handle_.get(), CURLOPT_HTTPHEADER, headers.get());

    const std::unique_ptr<curl_mime, decltype(Libcurl::mime_free)> form(curl.mime_init(handle_.get()), curl.mime_free);
    for (const UploadFile& file : request.files) {
        curl_mimepart* part = curl.mime_addpart(form.get());
        const char* type = file.name.ends_with(".cer") ? "application/x-x509-ca-cert" : "application/octet-stream";
        if (curl.mime_name(part, file.name.c_str()) || curl.mime_filename(part, file.name.c_str()) ||
            curl.mime_type(part, type) ||
            curl.mime_data(part, reinterpret_cast<const char*>(file.bytes.data()), file.bytes.size())) {
            throw std::bad_alloc();
        }
    }
    if (request.files.empty()) {
        set_option(handle_.get(), CURLOPT_POSTFIELDS, "");
    } else {
        set_option(handle_.get(), CURLOPT_MIMEPOST, form.get());
    }
    return perform(request);
}

PortalReply PortalConnection::perform(const PortalRequest& request) {
    Transfer transfer{request, device_.patience};
    set_option(handle_.get(), CURLOPT_URL, url_of(handle_.get(), device_, request).c_str());
    set_option(handle_.get(), CURLOPT_WRITEDATA, &transfer);
    set_option(handle_.get(), CURLOPT_XFERINFODATA, &transfer);
    set_option(handle_.get(), CURLOPT_ERRORBUFFER, transfer.detail);
    const CURLcode result = libcurl().easy_perform(handle_.get());
    // Closing the connection may still report, after `transfer` is gone.
    set_option(handle_.get(), CURLOPT_ERRORBUFFER, static_cast<char*>(nullptr));

    const auto failure = [&](std::string_view why) { return Error(fmt::format("{}: {}", device_.origin, why)); };
    if (result != CURLE_OK) throw failure(explain_transport(device_, result, transfer));

    long status = 0;
    libcurl().easy_getinfo(handle_.get(), CURLINFO_RESPONSE_CODE, &status);
    if (status == 401) {
        if (device_.user.empty()) throw failure("the Device Portal asks for a password; give its user with --user");
        throw failure(
            fmt::format("wrong user or password for \"{}\"; give those chosen in the Device Portal, or reset them at "
                        "{}/devicepair.htm",
                        device_.user, device_.origin));
    }
    if (status / 100 == 3) {
        const char* target = nullptr;
        libcurl().easy_getinfo(handle_.get(), CURLINFO_REDIRECT_URL, &target);
        throw failure(
            fmt::format("it redirects to {}, which is not followed; if that is your HoloLens, give it as --device",
                        target ? target : "an unknown address"));
    }
    return {status, std::move(transfer.body)};
}

}  // namespace terrabake
