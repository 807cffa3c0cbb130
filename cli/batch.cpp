#include "bake/batch/batch.h"

#include <fmt/format.h>

#include "bake/output_files.h"
#include "bake/stopwatch.h"
#include "bake/threads.h"
#include "command.h"
#include "console.h"
#include "core/units.h"
#include "shared_flags.h"

namespace terrabake::cli {
namespace {

struct BatchRequest {
    std::string manifest;
    BatchOptions options;
    std::optional<int> threads;
    std::optional<std::string> junit;
    std::optional<std::string> sheet;
    bool check = false;
    bool json = false;
    bool quiet = false;
};

BatchRequest read_batch_request(const Arguments& arguments) {
    BatchRequest request{
        .manifest = arguments.operand,
        .threads = arguments.parsed("threads", parse_thread_count),
        .junit = arguments.value("junit"),
        .sheet = arguments.value("report"),
        .check = arguments.is_on("check"),
        .json = arguments.is_on("json"),
        .quiet = arguments.is_on("quiet"),
    };
    request.options = {
        .force = arguments.is_on("force"),
        .dry_run = request.check || arguments.is_on("dry-run"),
        .pictures = request.sheet.has_value(),
        .shard = arguments.parsed("shard", parse_shard).value_or(Shard{}),
        .memory = arguments.parsed("memory", parse_bytes),
    };
    if (request.check && request.options.force) {
        throw Error("--check bakes nothing and --force bakes everything; give one of them", Error::Kind::usage);
    }
    return request;
}

std::string baked_line(const Outcome& outcome) {
    const BakeReport& report = *outcome.report;
    return printable(fmt::format("baked {}: {} triangles, error {}, {}, {:.2f} s ({})", outcome.name,
                                 format_count(report.figures.triangles), format_length(report.figures.max_error),
                                 format_bytes(report.outputs.front().bytes), report.seconds.total(), outcome.reason)) +
           "\n";
}

void bake_manifest(const BatchRequest& request, BatchResult& result) {
    Stopwatch clock;
    const Manifest manifest = read_manifest(request.manifest);
    std::vector<std::filesystem::path> reports;
    if (request.junit) reports.emplace_back(*request.junit);
    if (request.sheet) reports.emplace_back(*request.sheet);
    check_report_paths(manifest, reports);
    for (const std::filesystem::path& report : reports) make_folder(report.parent_path());
    OutputFiles files(reports, {});

    ProgressLine line(!request.quiet);
    BatchOptions options = request.options;
    options.progress = [&](const Outcome* outcome, std::size_t done, std::size_t total) {
        line.clear();
        if (outcome != nullptr && outcome->report) {
            if (!request.json && !request.quiet) print_result(baked_line(*outcome));
            for (const std::string& warning : outcome->report->remarks.warnings)
                print_warning(outcome->input + ": " + warning);
        }
        line.show(fmt::format("Baked {} of {}", done, total), static_cast<double>(done) / static_cast<double>(total));
    };
    result.terrains = run_batch(manifest, options);
    result.seconds = clock.lap();

    if (request.junit) files.write(*request.junit, to_junit_text(result));
    if (request.sheet) files.write(*request.sheet, to_contact_sheet(result));
    files.publish(options.interrupts);
}

std::string batch_summary(const BatchRequest& request, const BatchResult& result) {
    std::string text;
    for (const Outcome& outcome : result.terrains) {
        if (outcome.status != Status::out_of_date || request.check) continue;
        text += printable(fmt::format("would bake {}: {}", outcome.name, outcome.reason)) + "\n";
    }
    const bool dry = request.options.dry_run;
    return text + fmt::format("{} {}, {} skipped as up to date, {} failed, in {:.2f} s\n",
                              result.count(dry ? Status::out_of_date : Status::baked), dry ? "out of date" : "baked",
                              result.count(Status::skipped), result.count(Status::failed), result.seconds);
}

int run_batch_command(const Arguments& arguments) {
    BatchRequest request = read_batch_request(arguments);
    request.options.interrupts = &defer_interrupts();
    BatchResult result{.manifest = request.manifest, .out_of_date_fails = request.check};
    try {
        with_threads(request.threads, [&] { bake_manifest(request, result); });
    } catch (const Error& error) {
        if (error.kind() == Error::Kind::usage) throw;
        result.error = error.what();
    }

    if (request.json) {
        print_result(to_json_text(result));
    } else if (!request.quiet && (result.error.empty() || !result.terrains.empty())) {
        print_result(batch_summary(request, result));
    }
    // Failures come last, where a build's log is read first.
    std::vector<std::string> failures;
    for (const Outcome& outcome : result.terrains) {
        if (!result.is_failure(outcome)) continue;
        const std::string why =
            outcome.status == Status::failed ? "failed: " + outcome.error : "is out of date: " + outcome.reason;
        failures.push_back(fmt::format("{} {}", outcome.name, why));
    }
    if (!result.error.empty()) failures.push_back(result.error);
    for (const std::string& failure : failures) print_error(failure);
    return failures.empty() ? 0 : 1;
}

}  // namespace

Command batch_command() {
    return {
        "batch",
        "MANIFEST.toml",
        "Bakes the terrains of a manifest that are out of date",
        "Bakes each [[terrain]] of a manifest whose input, options or outputs have changed, judged by content. Its "
        "keys are bake's options, with input (a pattern such as maps/*.png), exclude, name, formats, gate-bytes, "
        "gate-triangles and gate-error. [defaults] holds what they share, and out names the folder. One failure "
        "spoils no other terrain, and makes the exit status 1.",
        {
            {"force", "", "Bakes everything, even what is up to date."},
            {"dry-run", "", "Says what would be baked and why, and bakes nothing."},
            {"check", "", "Bakes nothing, and exits with 1 if anything is out of date."},
            {"shard", "I/N", "Takes only part I of N, counted from 1. The parts' output folders merge by copying."},
            {"memory", "BYTES", "The budget for bakes that run at once, such as 4GB. Default: half of the machine's."},
            threads_flag(),
            json_flag(),
            quiet_flag(),
            {"junit", "FILE.xml", "A JUnit report, with a test case for each terrain.", "Reports"},
            {"report", "FILE.html", "A contact sheet with previews and figures, in one file.", "Reports"},
        },
        {{"Everything that has changed, with a contact sheet", "batch terrains.toml --report terrains.html"},
         {"What is out of date, and why", "batch terrains.toml --dry-run"},
         {"The second of four CI machines", "batch terrains.toml --shard 2/4 --junit shard-2.xml"}},
        run_batch_command,
    };
}

}  // namespace terrabake::cli
