#include <fmt/format.h>

#include <filesystem>

#include "bake/batch/markup.h"
#include "bake/batch/outcome.h"
#include "core/units.h"
#include "terrabake/bake.h"

namespace terrabake {
namespace {

constexpr std::string_view sheet_style = R"(
:root { color-scheme: light dark; --page: #f4f3ef; --card: #fff; --ink: #1e2226; --soft: #666e76; --rule: #e1e0da;
  --baked: #23794a; --skipped: #56667a; --out_of_date: #9a6200; --failed: #bf3028; }
@media (prefers-color-scheme: dark) { :root { --page: #15171a; --card: #1f2226; --ink: #e9ebee; --soft: #99a1ab;
  --rule: #32363c; --baked: #62c98f; --skipped: #9db0c8; --out_of_date: #e9b554; --failed: #ff857c; } }
* { box-sizing: border-box; margin: 0; }
body { max-width: 1560px; margin: auto; padding: 36px clamp(16px, 3vw, 40px); background: var(--page);
  color: var(--ink); font: 14px/1.45 system-ui, sans-serif; font-variant-numeric: tabular-nums; }
header { display: flex; flex-wrap: wrap; gap: 20px 48px; justify-content: space-between; align-items: end;
  margin-bottom: 28px; }
h1 { font-size: 28px; font-weight: 650; letter-spacing: -.02em; }
h2 { font-size: 16px; font-weight: 650; }
h1, h2, p { overflow-wrap: anywhere; }
dt, .soft { color: var(--soft); font-size: 12px; }
header dl { display: flex; flex-wrap: wrap; gap: 12px 36px; }
header dd { font-size: 24px; font-weight: 600; color: var(--tone, inherit); }
main { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(320px, 100%), 1fr)); gap: 20px; }
article { background: var(--card); border: 1px solid var(--rule); border-radius: 10px; overflow: hidden; }
article.failed { border-color: var(--failed); }
img, .blank { display: block; width: 100%; aspect-ratio: 8 / 5; }
.blank { display: grid; place-items: center; color: var(--soft);
  background: repeating-linear-gradient(135deg, var(--page) 0 10px, var(--card) 10px 20px); }
section { padding: 14px 16px 16px; }
.title { display: flex; gap: 12px; justify-content: space-between; align-items: baseline; }
.status { color: var(--tone); font-size: 12px; font-weight: 600; white-space: nowrap; }
.status::before { content: ""; display: inline-block; width: 7px; height: 7px; margin-right: 6px;
  border-radius: 50%; background: currentColor; }
section dl { display: grid; grid-template-columns: repeat(3, auto); gap: 8px 12px; margin: 12px 0; padding-top: 12px;
  border-top: 1px solid var(--rule); }
section dd { font-weight: 550; font-size: 13px; }
.note { margin-top: 10px; padding-left: 10px; border-left: 3px solid var(--tone); font-size: 13px; }
.baked { --tone: var(--baked); } .skipped { --tone: var(--skipped); } .failed { --tone: var(--failed); }
.out_of_date, .warning { --tone: var(--out_of_date); }
)";

std::string_view label_of(Status status) {
    return status == Status::skipped ? "up to date" : status == Status::out_of_date ? "out of date" : name_of(status);
}

std::string sheet_figure(std::string_view label, std::string_view value, std::string_view tone = "") {
    return fmt::format("<div class=\"{}\"><dt>{}</dt><dd>{}</dd></div>", tone, label, value);
}

std::string sheet_note(std::string_view tone, const std::string& text) {
    return fmt::format("<p class=\"note {}\">{}</p>\n", tone, markup_text(text));
}

std::string sheet_place(const Figures& figures) {
    if (!figures.place) return "";
    return sheet_figure("scale", format_scale(figures.place->scale)) +
           sheet_figure("heights", format_exaggeration(figures.place->exaggeration)) +
           sheet_figure("water", format_number(100 * figures.water_share, 2) + "%");
}

std::string sheet_figures(const BakeReport& report) {
    const Figures& figures = report.figures;
    const auto [columns, rows] = figures.grid;
    std::string files;
    for (const WrittenFile& file : report.outputs) {
        const std::string name = std::filesystem::path(file.path).filename().string();
        files += fmt::format("{}{} ({})", files.empty() ? "" : " · ", markup_text(name), format_bytes(file.bytes));
    }
    return fmt::format(
        "<dl>{}{}{}{}{}{}{}</dl>\n<p class=\"soft\">{}</p>\n",
        sheet_figure("triangles", format_count(figures.triangles)),
        sheet_figure(figures.error_is_estimate ? "error, estimated" : "largest error",
                     format_length(figures.max_error)),
        sheet_figure("tufts", format_count(figures.grass_instances)),
        sheet_figure("size", fmt::format("{} × {}", format_length(figures.size[0]), format_length(figures.size[2]))),
        sheet_figure("height", format_length(figures.size[1])),
        sheet_figure("grid", columns > 0 ? fmt::format("{} × {}", columns, rows) : "kept mesh"), sheet_place(figures),
        files);
}

std::string sheet_card(const Outcome& outcome) {
    const std::string name = markup_text(outcome.name);
    const std::string picture = outcome.picture.empty()
                                    ? "<div class=\"blank\">not baked</div>"
                                    : fmt::format(R"(<img alt="{}" src="{}">)", name, markup_text(outcome.picture));
    std::string body = outcome.report ? sheet_figures(*outcome.report) : "";
    if (outcome.status == Status::failed) body += sheet_note("failed", outcome.error);
    if (outcome.status == Status::out_of_date) body += sheet_note("out_of_date", outcome.reason);
    if (outcome.report) {
        for (const std::string& warning : outcome.report->remarks.warnings) body += sheet_note("warning", warning);
    }
    return fmt::format(
        "<article class=\"{}\">{}\n<section><div class=\"title\"><h2>{}</h2><span class=\"status\">{}</span></div>\n"
        "<p class=\"soft\">{}</p>\n{}</section></article>\n",
        name_of(outcome.status), picture, name, label_of(outcome.status), markup_text(outcome.input), body);
}

std::string sheet_totals(const BatchResult& result) {
    std::string totals;
    for (const Status status : {Status::failed, Status::out_of_date, Status::baked, Status::skipped}) {
        const std::size_t count = result.count(status);
        if (count > 0) totals += sheet_figure(label_of(status), format_count(count), name_of(status));
    }
    std::uint64_t triangles = 0;
    std::uint64_t bytes = 0;
    for (const Outcome& outcome : result.terrains) {
        if (!outcome.report) continue;
        triangles += outcome.report->figures.drawn_triangles();
        for (const WrittenFile& file : outcome.report->outputs) bytes += file.bytes;
    }
    return totals + sheet_figure("triangles with grass", format_count(triangles)) +
           sheet_figure("on disk", format_bytes(bytes));
}

}  // namespace

std::string to_contact_sheet(const BatchResult& result) {
    std::string failures;
    std::string others;
    for (const Outcome& outcome : result.terrains)
        (result.is_failure(outcome) ? failures : others) += sheet_card(outcome);
    return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{0} · terrabake</title>
<style>{1}</style>
</head>
<body>
<header><div><p class="soft">terrabake {2} · {3:.1f} s</p><h1>{0}</h1></div>
<dl>{4}</dl></header>
<main>
{5}{6}</main>
</body>
</html>
)",
                       markup_text(result.manifest), sheet_style, version(), result.seconds, sheet_totals(result),
                       failures, others);
}

}  // namespace terrabake
