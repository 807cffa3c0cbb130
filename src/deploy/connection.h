// HTTP as the Windows Device Portal speaks it: Basic authentication, a CSRF token, and no redirects.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "deploy/device.h"

namespace terrabake {

struct UploadFile {
    std::string name;
    std::vector<std::byte> bytes;
};

struct PortalRequest {
    std::string_view path;
    std::vector<std::pair<std::string_view, std::string>> query;  ///< Not yet escaped.
    std::span<const UploadFile> files;                            ///< For a POST.
    std::function<void(double fraction)> on_upload;               ///< Must not throw.
};

struct PortalReply {
    long status = 0;
    std::string body;
};

/// Failures that any request can meet (the network, the certificate, the password) are thrown as Error with their
/// remedy. Other statuses are the caller's to judge.
class PortalConnection {
public:
    explicit PortalConnection(Device device);

    PortalReply get(const PortalRequest& request);

    /// Repeats the token that an earlier `get` was given.
    PortalReply post(const PortalRequest& request);

    const Device& device() const { return device_; }

private:
    void set_trust();
    std::string csrf_token() const;
    PortalReply perform(const PortalRequest& request);

    Device device_;
    std::unique_ptr<void, void (*)(void*)> handle_;
};

}  // namespace terrabake
