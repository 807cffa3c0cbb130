#include "deploy/deploy.h"

#include <fmt/format.h>

#include <cstdlib>
#include <optional>

#include "command.h"
#include "console.h"
#include "core/units.h"
#include "platform/terminal.h"

namespace terrabake::cli {
namespace {

constexpr std::size_t hololens_triangle_budget = 100'000;

std::string device_password(const Device& device) {
    if (const char* password = std::getenv("TERRABAKE_DEVICE_PASSWORD")) return password;
    const std::optional<std::string> typed =
        platform::ask_password(printable(fmt::format("Password of {} at {}: ", device.user, device.origin)));
    if (!typed) throw Error("there is no terminal at which to ask for the password; set TERRABAKE_DEVICE_PASSWORD");
    return *typed;
}

Device device_from_flags(const Arguments& arguments) {
    Device device;
    device.origin = arguments.parsed("device", device_origin).value();
    device.user = arguments.value("user").value_or("");
    device.ca_certificate = arguments.value("ca-cert").value_or("");
    device.pinned_key = arguments.parsed("pin", checked_pinned_key).value_or("");
    device.insecure = arguments.is_on("insecure");
    if (!device.ca_certificate.empty() + !device.pinned_key.empty() + device.insecure > 1) {
        throw Error("--ca-cert, --pin and --insecure exclude each other; choose one", Error::Kind::usage);
    }
    const auto parse_seconds = [](const std::string& text) {
        return std::chrono::duration<double>(parse_number(text, 0.1, 3600));
    };
    device.patience = arguments.parsed("timeout", parse_seconds).value_or(device.patience);
    return device;
}

int run_deploy(const Arguments& arguments) {
    Device device = device_from_flags(arguments);
    const Delivery delivery = prepare_delivery(arguments.operand, arguments.value("install").value_or(""));
    if (delivery.triangles > hololens_triangle_budget) {
        print_warning(fmt::format(
            "{}: its {} triangles, grass included, are past a HoloLens's budget of {}; if it stutters, bake it with "
            "a lower --max-triangles or --grass",
            arguments.operand, format_count(delivery.triangles), format_count(hololens_triangle_budget)));
    }
    if (!device.user.empty()) device.password = device_password(device);

    const bool quiet = arguments.is_on("quiet");
    ProgressLine progress(!quiet);
    const std::string viewer =
        deploy(delivery, device, [&](std::string_view step, double fraction) { progress.show(step, fraction); });
    progress.clear();
    if (quiet) return 0;

    std::string summary = printable(fmt::format("{} -> {}", arguments.operand, device.origin)) + '\n';
    if (!delivery.package.empty()) summary += summary_line("installed", printable(delivery.package.front().file.name));
    summary += summary_line("uploaded", fmt::format("{}, {}", printable(delivery.terrain.name),
                                                    format_bytes(delivery.terrain.bytes.size())));
    print_result(summary + summary_line("launched", printable(viewer)));
    return 0;
}

}  // namespace

Command deploy_command() {
    const std::string trust = "Trusting the device";
    return {
        .name = "deploy",
        .operand = "FILE.tbk",
        .summary = "Sends a baked terrain to a HoloLens and shows it",
        .description =
            "Verifies the file, uploads it through the HoloLens's Device Portal, and launches the viewer. "
            "The password comes from TERRABAKE_DEVICE_PASSWORD, or else from a prompt.",
        .flags =
            {
                {.name = "device",
                 .value = "HOST",
                 .help = "The HoloLens's name, address or URL. A bare name means HTTPS; plain HTTP is for loopback.",
                 .required = true},
                {"user", "NAME", "The user chosen in the Device Portal."},
                {"install", "PACKAGE", "Install the viewer from this .msix or .appx first."},
                {"timeout", "SECONDS", "Give up when the device is silent for this long. Default: 20."},
                {"quiet", "", "Print only warnings and errors."},
                {"ca-cert", "FILE", "The root certificate that the Device Portal offers for download.", trust},
                {"pin", "KEY", "The hash of the device's public key, as deploy prints it when it lacks trust.", trust},
                {"insecure", "", "Do not check who answers. Anyone on the network could then take the password.",
                 trust},
            },
        .examples =
            {
                {"Over Wi-Fi", "deploy mountain.tbk --device 192.168.1.20 --user me --ca-cert hololens.cer"},
                {"Over USB, installing the viewer first",
                 "deploy mountain.tbk --device http://127.0.0.1:10080 --user me --install terrabake.viewer.msix"},
            },
        .run = run_deploy,
    };
}

}  // namespace terrabake::cli
