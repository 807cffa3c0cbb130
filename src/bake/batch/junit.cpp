#include <fmt/format.h>

#include "bake/batch/markup.h"
#include "bake/batch/outcome.h"

namespace terrabake {
namespace {

// A terrain that is up to date has passed, so that a build's count of tests does not depend on its cache.
std::string junit_case(const BatchResult& result, const Outcome& outcome) {
    std::string body;
    if (result.is_failure(outcome)) {
        const bool failed = outcome.status == Status::failed;
        const std::string_view type = !failed ? "out of date" : outcome.report ? "gate" : "bake";
        body = fmt::format("      <failure type=\"{0}\" message=\"{1}\">{1}</failure>\n", type,
                           markup_text(failed ? outcome.error : outcome.reason));
    } else if (outcome.status == Status::out_of_date) {
        body = fmt::format("      <skipped message=\"{}\"/>\n", markup_text(outcome.reason));
    }
    if (outcome.report) {
        body += fmt::format("      <system-out>{}</system-out>\n", markup_text(to_json_text(*outcome.report)));
    }
    return fmt::format(
        "    <testcase classname=\"terrabake\" name=\"{}\" file=\"{}\" time=\"{:.3f}\">\n{}    </testcase>\n",
        markup_text(outcome.name), markup_text(outcome.input), outcome.report ? outcome.report->seconds.total() : 0.0,
        body);
}

}  // namespace

std::string to_junit_text(const BatchResult& result) {
    const std::size_t out_of_date = result.count(Status::out_of_date);
    const std::size_t failures = result.count(Status::failed) + (result.out_of_date_fails ? out_of_date : 0);
    const std::string totals = fmt::format(R"(tests="{}" failures="{}" errors="0" time="{:.3f}")",
                                           result.terrains.size(), failures, result.seconds);
    std::string cases;
    for (const Outcome& outcome : result.terrains) cases += junit_case(result, outcome);
    return fmt::format(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"terrabake\" {0}>\n"
        "  <testsuite name=\"{1}\" {0} skipped=\"{2}\">\n{3}  </testsuite>\n</testsuites>\n",
        totals, markup_text(result.manifest), result.out_of_date_fails ? 0 : out_of_date, cases);
}

}  // namespace terrabake
