#include "deploy/portal.h"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <chrono>
#include <nlohmann/json.hpp>
#include <thread>

#include "core/base64.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

/// The identity in the viewer's manifest. A full name goes on with its version.
constexpr std::string_view viewer_prefix = "terrabake.viewer_";

/// An installation may take this many times as long as the device may stay silent.
constexpr int install_patience = 15;

nlohmann::json parse_reply(const PortalReply& reply) {
    return nlohmann::json::parse(reply.body, nullptr, /*allow_exceptions=*/false);
}

std::string text_member(const nlohmann::json& object, const char* key) {
    const auto member = object.find(key);
    return member != object.end() && member->is_string() ? member->get<std::string>() : "";
}

Error portal_refusal(const PortalConnection& portal, const PortalReply& reply, std::string_view action,
                     std::string_view remedy) {
    std::string reason = text_member(parse_reply(reply), "Reason");
    reason.erase(reason.find_last_not_of(". \r\n") + 1);
    if (reason.empty()) reason = fmt::format("HTTP status {}", reply.status);
    return Error(fmt::format("{}: could not {} ({}); {}", portal.device().origin, action, reason, remedy));
}

/// The portal reports some failures in the body of a reply whose status is 200.
bool succeeded(const PortalReply& reply) {
    const nlohmann::json body = parse_reply(reply);
    return reply.status / 100 == 2 && !(body.contains("Success") && body["Success"] == false);
}

std::array<unsigned, 4> viewer_version(std::string_view package) {
    std::array<unsigned, 4> version{};
    const char* next = package.data() + viewer_prefix.size();
    const char* const end = package.data() + package.size();
    for (unsigned& number : version) {
        next = std::from_chars(next, end, number).ptr;
        if (next != end) ++next;
    }
    return version;
}

}  // namespace

std::optional<InstalledApp> find_viewer(PortalConnection& portal) {
    const PortalReply reply = portal.get({"/api/app/packagemanager/packages"});
    const nlohmann::json body = parse_reply(reply);
    if (reply.status != 200 || !body.contains("InstalledPackages")) {
        throw portal_refusal(portal, reply, "list its apps", "check that this address is a HoloLens's Device Portal");
    }
    std::optional<InstalledApp> newest;
    for (const nlohmann::json& entry : body["InstalledPackages"]) {
        InstalledApp app{text_member(entry, "PackageFullName"), text_member(entry, "PackageRelativeId")};
        if (!app.package.starts_with(viewer_prefix)) continue;
        if (!newest || viewer_version(app.package) > viewer_version(newest->package)) newest = std::move(app);
    }
    return newest;
}

void install_app(PortalConnection& portal, std::span<const UploadFile> files,
                 const std::function<void(double)>& on_upload) {
    const std::string& name = files.front().name;
    PortalReply reply = portal.post({"/api/app/packagemanager/package", {{"package", name}}, files, on_upload});
    if (succeeded(reply)) {
        constexpr long still_installing = 204;
        const auto limit = install_patience * portal.device().patience;
        const auto deadline = std::chrono::steady_clock::now() + limit;
        while ((reply = portal.get({"/api/app/packagemanager/state"})).status == still_installing) {
            if (std::chrono::steady_clock::now() > deadline) {
                throw Error(
                    fmt::format("{}: {} is still not installed after {:g} s; restart the HoloLens and try again",
                                portal.device().origin, name, limit.count()));
            }
            std::this_thread::sleep_for(std::chrono::milliseconds(250));
        }
    }
    if (!succeeded(reply)) {
        throw portal_refusal(portal, reply, "install " + name,
                             "it must be a signed ARM64 package; if its signer is not trusted, add its .cer under Apps "
                             "in the Device Portal");
    }
}

void upload_to_app(PortalConnection& portal, const InstalledApp& app, const UploadFile& file,
                   const std::function<void(double)>& on_upload) {
    const PortalReply reply = portal.post({"/api/filesystem/apps/file",
                                           {{"knownfolderid", "LocalAppData"},
                                            {"packagefullname", app.package},
                                            {"path", "/LocalState"},
                                            {"extract", "false"}},
                                           {&file, 1},
                                           on_upload});
    if (!succeeded(reply)) {
        throw portal_refusal(portal, reply, "upload " + file.name,
                             "check that the HoloLens has room and that someone is signed in, and deploy again");
    }
}

void launch_app(PortalConnection& portal, const InstalledApp& app) {
    const PortalReply reply =
        portal.post({"/api/taskmanager/app", {{"appid", base64(app.app_id)}, {"package", base64(app.package)}}});
    if (!succeeded(reply)) {
        throw portal_refusal(portal, reply, "launch the viewer",
                             "the terrain is on the HoloLens, so put it on and open terrabake from the Start menu");
    }
}

}  // namespace terrabake
