#include "deploy/portal.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <nlohmann/json.hpp>
#include <thread>

#include "core/base64.h"
#include "core/units.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

/// The identity in the viewer's manifest.
constexpr std::string_view viewer_package_name = "terrabake.viewer";

// Windows's errors, as HRESULTs.
constexpr std::uint32_t same_version_installed = 0x80073CFB;
constexpr std::uint32_t newer_version_installed = 0x80073D06;

struct InstallRemedy {
    std::uint32_t code;
    std::string_view advice;
};

constexpr std::string_view rebuild_advice =
    "build it again with scripts/package-hololens.ps1, which gives it a later version, or uninstall terrabake under "
    "Apps in the Device Portal";
constexpr std::string_view trust_advice = "add the .cer that lies beside it under Apps in the Device Portal";
constexpr std::string_view room_advice = "make room on the HoloLens";

constexpr std::array<InstallRemedy, 11> install_remedies{{
    {same_version_installed, rebuild_advice},
    {newer_version_installed, rebuild_advice},
    {0x800B0109, trust_advice},
    {0x800B010A, trust_advice},
    {0x800B0100, "build it with scripts/package-hololens.ps1, which signs it"},
    {0x800B0101, "set the HoloLens's clock, or sign it with a certificate that has not expired"},
    {0x80073CF3, "keep the Dependencies folder beside it, and uninstall any terrabake that another publisher signed"},
    {0x80073CF4, room_advice},
    {0x80070070, room_advice},
    {0x80073D02, "close terrabake on the HoloLens, and deploy again"},
    {0x80073D10, "a HoloLens 2 needs a package for ARM64"},
}};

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

/// The portal gives Windows's error as a number, or within its reason.
bool failed_with(const PortalReply& reply, std::uint32_t code) {
    const nlohmann::json body = parse_reply(reply);
    const auto number = body.find("Code");
    if (number != body.end() && number->is_number_integer() &&
        static_cast<std::uint32_t>(number->get<std::int64_t>()) == code) {
        return true;
    }
    return lower_case(text_member(body, "Reason")).find(fmt::format("{:#x}", code)) != std::string::npos;
}

std::string_view install_advice(const PortalReply& reply) {
    for (const auto& [code, advice] : install_remedies) {
        if (failed_with(reply, code)) return advice;
    }
    return "give the package that scripts/package-hololens.ps1 builds, with its .cer and Dependencies beside it";
}

PortalReply try_to_install(PortalConnection& portal, std::span<const PackageFile> package,
                           const std::function<void(double)>& on_upload) {
    std::vector<UploadFile> files;
    for (const PackageFile& part : package) files.push_back(part.file);
    const std::string& name = files.front().name;
    PortalReply reply = portal.post({"/api/app/packagemanager/package", {{"package", name}}, files, on_upload});
    if (!succeeded(reply)) return reply;

    constexpr long still_installing = 204;
    const auto limit = install_patience * portal.device().patience;
    const auto deadline = std::chrono::steady_clock::now() + limit;
    while ((reply = portal.get({"/api/app/packagemanager/state"})).status == still_installing) {
        if (std::chrono::steady_clock::now() > deadline) {
            throw Error(fmt::format("{}: {} is still not installed after {:g} s; restart the HoloLens and try again",
                                    portal.device().origin, name, limit.count()));
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(250));
    }
    return reply;
}

/// Takes out the dependency that a refusal blames for being too old, or all of them if it names none that we know.
bool drop_outdated_dependency(const PortalReply& reply, std::vector<PackageFile>& files) {
    if (!failed_with(reply, newer_version_installed)) return false;
    const std::string reason = lower_case(text_member(parse_reply(reply), "Reason"));
    const auto is_named = [&](std::string_view name) {
        return reason.find(std::string(name) + '_') != std::string::npos;
    };
    if (is_named(viewer_package_name)) return false;
    const auto is_blamed = [&](const PackageFile& part) { return part.identity && is_named(part.identity->name); };
    return std::erase_if(files, is_blamed) > 0 || std::erase_if(files, std::mem_fn(&PackageFile::is_dependency)) > 0;
}

}  // namespace

std::vector<InstalledApp> list_apps(PortalConnection& portal) {
    const PortalReply reply = portal.get({"/api/app/packagemanager/packages"});
    const nlohmann::json body = parse_reply(reply);
    if (reply.status != 200 || !body.contains("InstalledPackages")) {
        throw portal_refusal(portal, reply, "list its apps", "check that this address is a HoloLens's Device Portal");
    }
    std::vector<InstalledApp> apps;
    for (const nlohmann::json& entry : body["InstalledPackages"]) {
        apps.push_back({text_member(entry, "PackageFullName"), text_member(entry, "PackageRelativeId")});
    }
    return apps;
}

std::optional<InstalledApp> find_viewer(std::span<const InstalledApp> installed) {
    std::optional<InstalledApp> newest;
    for (const InstalledApp& app : installed) {
        const PackageIdentity identity = identity_of_full_name(app.package);
        if (identity.name != viewer_package_name) continue;
        if (!newest || identity.version > identity_of_full_name(newest->package).version) newest = app;
    }
    return newest;
}

void install_app(PortalConnection& portal, std::vector<PackageFile> files, std::span<const InstalledApp> installed,
                 const std::function<void(double)>& on_upload) {
    // Windows refuses the whole installation for one dependency that is older than its own.
    for (const InstalledApp& app : installed) {
        const PackageIdentity present = identity_of_full_name(app.package);
        std::erase_if(
            files, [&](const PackageFile& part) { return part.identity && makes_needless(present, *part.identity); });
    }
    PortalReply reply = try_to_install(portal, files, on_upload);
    // The portal's list need not show frameworks, so a refusal may be the first news of one.
    while (drop_outdated_dependency(reply, files)) reply = try_to_install(portal, files, on_upload);
    if (!succeeded(reply)) {
        throw portal_refusal(portal, reply, "install " + files.front().file.name, install_advice(reply));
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
