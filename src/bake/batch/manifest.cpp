#include "bake/batch/manifest.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "bake/batch/pattern.h"
#include "bake/pipeline.h"
#include "core/file_bytes.h"
#include "core/units.h"

namespace terrabake {
namespace {

// Not hidden, since `cp shard/*` and CI artifact uploads leave hidden files behind.
constexpr std::string_view records_folder = "terrabake-records";

/// The options of `bake` that no terrain of a batch can have, and what to do in their place.
constexpr std::pair<std::string_view, std::string_view> single_bake_options[] = {
    {"output", "use out, name and formats"},          {"normal-map", "add \"normal.png\" to formats"},
    {"weight-map", "add \"weights.png\" to formats"}, {"config", "put its keys under [defaults]"},
    {"threads", "give --threads to the batch"},
};

SettingsTable read_manifest_tables(const std::filesystem::path& path) {
    SettingsSchema defaults{recipe_option_names(), {"formats", "exclude"}};
    std::ranges::copy(gate_names(), std::back_inserter(defaults.settings));
    defaults.settings.emplace_back("name");
    for (const auto& option : single_bake_options) defaults.settings.push_back(option.first);
    SettingsSchema terrain = defaults;
    terrain.lists.emplace_back("input");
    return read_settings_file(path, {{"out"}, {}, {{"defaults", &defaults}, {"terrain", &terrain}}});
}

/// A kept mesh passes over the defaults that only a grid can take, so that maps and scans can share a manifest.
void inherit(SettingsTable& terrain, const SettingsTable& defaults) {
    const Settings& deciding = terrain.settings.contains("mesh") ? terrain.settings : defaults.settings;
    const bool is_kept = deciding.contains("mesh") && lower_case(deciding.at("mesh").text) == "keep";
    for (const auto& entry : defaults.settings) {
        if (!is_kept || !option_needs_grid(entry.first)) terrain.settings.insert(entry);
    }
    terrain.lists.insert(defaults.lists.begin(), defaults.lists.end());
}

std::set<std::filesystem::path> inputs_of(SettingsTable& table, const std::filesystem::path& out) {
    if (!table.lists.contains("input")) {
        throw Error(fmt::format("{}: this terrain has no input; add one such as input = \"maps/*.png\"", table.origin));
    }
    std::set<std::filesystem::path> inputs;
    for (const Setting& pattern : table.lists["input"]) {
        const std::vector<std::filesystem::path> files = match_files(pattern.folder, pattern.text, out);
        if (files.empty()) {
            throw setting_error(
                "input", pattern,
                fmt::format("\"{}\" matches no file; a path starts from the manifest's folder", pattern.text));
        }
        inputs.insert(files.begin(), files.end());
    }
    for (const Setting& pattern : table.lists["exclude"]) {
        for (const std::filesystem::path& file : match_files(pattern.folder, pattern.text, out)) inputs.erase(file);
    }
    if (inputs.empty()) throw Error(fmt::format("{}: exclude leaves this terrain no input; narrow it", table.origin));
    return inputs;
}

std::set<Format> formats_of(SettingsTable& table) {
    std::set<Format> formats;
    for (const Setting& name : table.lists["formats"]) formats.insert(parse_setting("formats", name, parse_format));
    return formats.empty() ? std::set{Format::tbk} : formats;
}

std::string expand_name(std::string_view form, const std::filesystem::path& input) {
    std::string text;
    while (!form.empty()) {
        const std::string_view word = form.starts_with('{') ? form.substr(0, form.find('}')) : form.substr(0, 1);
        if (word == "{name") {
            text += input.stem().string();
        } else if (word == "{folder") {
            text += absolute(input).lexically_normal().parent_path().filename().string();
        } else if (word.starts_with('{')) {
            throw Error(fmt::format("\"{}\" has something in braces other than {{name}} and {{folder}}", form));
        } else {
            text += word;
        }
        form.remove_prefix(std::min(form.size(), word.size() + (word.starts_with('{') ? 1 : 0)));
    }
    const std::filesystem::path name = std::filesystem::path(text).lexically_normal();
    if (!name.has_filename() || name == "." || name.is_absolute() || *name.begin() == "..") {
        throw Error(
            fmt::format("\"{}\" is not a name within the output folder; write one such as small/{{name}}", text));
    }
    return name.string();
}

/// A material set is read once however many terrains use it. One that is broken fails only those.
class MaterialFiles {
public:
    void list_for(Job& job) {
        const auto [entry, is_new] = sets_.try_emplace(job.recipe.materials);
        auto& [files, failure] = entry->second;
        try {
            if (is_new) files = material_set_files(job.recipe.materials);
        } catch (const Error& error) {
            failure = error.what();
        }
        job.files_read = files_read_by(job.input, job.recipe, files);
        job.failure = failure;
    }

private:
    std::map<std::string, std::pair<std::vector<std::filesystem::path>, std::string>> sets_;
};

void add_jobs(Manifest& manifest, SettingsTable table) {
    for (const auto& [name, remedy] : single_bake_options) {
        if (const auto entry = table.settings.extract(std::string(name))) {
            throw setting_error(name, entry.mapped(), fmt::format("it is for a single bake; {}", remedy));
        }
    }
    const Setting name_form = table.settings.try_emplace("name", Setting{"{name}", {}, table.origin}).first->second;
    table.settings.erase("name");
    Job model{.origin = table.origin, .gates = take_gates(table.settings)};
    model.recipe = make_recipe(table.settings);
    for (const auto& [name, setting] : table.settings) model.options[name] = setting.text;
    const std::set<Format> formats = formats_of(table);
    std::string& format_list = model.options["formats"];
    for (const Format format : formats)
        format_list += fmt::format("{}{}", format_list.empty() ? "" : ", ", name_of(format));

    for (const std::filesystem::path& input : inputs_of(table, manifest.out)) {
        Job& job = manifest.jobs.emplace_back(model);
        job.input = input;
        job.name = parse_setting("name", name_form, [&](std::string_view form) { return expand_name(form, input); });
        for (const Format format : formats) {
            job.outputs.push_back({manifest.out / fmt::format("{}.{}", job.name, name_of(format)), format});
        }
        job.record = manifest.out / records_folder / fmt::format("{}.{}.json", job.name, name_of(*formats.begin()));
        try {
            check_outputs(job.outputs, job.recipe);
        } catch (const Error& error) {
            throw Error(fmt::format("{}: {}", job.origin, error.what()));
        }
    }
}

std::set<std::filesystem::path> resolved_inputs(const Manifest& manifest) {
    std::set<std::filesystem::path> inputs{resolved_path(manifest.path)};
    for (const Job& job : manifest.jobs) {
        for (const std::filesystem::path& file : job.files_read) inputs.insert(resolved_path(file));
    }
    return inputs;
}

void check_collisions(const Manifest& manifest) {
    const std::set<std::filesystem::path> inputs = resolved_inputs(manifest);
    std::map<std::filesystem::path, const Job*> makers;
    for (const Job& job : manifest.jobs) {
        for (const Output& output : job.outputs) {
            const std::filesystem::path target = resolved_path(output.path);
            if (inputs.contains(target)) {
                throw Error(fmt::format("{}: the output {} is also an input; change out, or give the terrain a name",
                                        job.origin, path_text(output.path)));
            }
            const auto [maker, is_first] = makers.emplace(target, &job);
            if (is_first) continue;
            throw Error(fmt::format(
                "{}: {} and {} ({}) would both write {}; give one another name, as in name = \"{{folder}}/{{name}}\"",
                job.origin, path_text(job.input), path_text(maker->second->input), maker->second->origin,
                path_text(output.path)));
        }
    }
}

}  // namespace

Manifest read_manifest(const std::filesystem::path& path) {
    SettingsTable file = read_manifest_tables(path);
    Manifest manifest{path, path.parent_path() / "baked"};
    if (const auto out = file.settings.find("out"); out != file.settings.end()) {
        manifest.out = parse_setting("out", out->second, [&](std::string_view) { return out->second.path(); });
    }
    if (file.tables["terrain"].empty()) {
        throw Error(
            fmt::format("{}: it lists no terrain; add [[terrain]] with input = \"maps/*.png\"", path_text(path)));
    }
    for (SettingsTable& terrain : file.tables["terrain"]) {
        for (const SettingsTable& defaults : file.tables["defaults"]) inherit(terrain, defaults);
        add_jobs(manifest, std::move(terrain));
    }
    MaterialFiles materials;
    for (Job& job : manifest.jobs) materials.list_for(job);
    check_collisions(manifest);
    return manifest;
}

void check_report_paths(const Manifest& manifest, const std::vector<std::filesystem::path>& reports) {
    if (reports.empty()) return;
    std::set<std::filesystem::path> taken = resolved_inputs(manifest);
    for (const Job& job : manifest.jobs) {
        for (const Output& output : job.outputs) taken.insert(resolved_path(output.path));
    }
    for (const std::filesystem::path& report : reports) {
        if (!taken.contains(resolved_path(report))) continue;
        throw Error(
            fmt::format("{}: the batch reads or writes that file; give the report another name", path_text(report)));
    }
}

}  // namespace terrabake
