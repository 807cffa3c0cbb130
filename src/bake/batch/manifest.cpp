#include "bake/batch/manifest.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

#include "bake/batch/pattern.h"
#include "bake/digest.h"
#include "bake/files_read.h"
#include "bake/outputs.h"
#include "bake/printing.h"
#include "core/file_bytes.h"
#include "core/units.h"

namespace terrabake {
namespace {

// Not hidden, since `cp shard/*` and CI artifact uploads leave hidden files behind.
constexpr std::string_view records_folder = "terrabake-records";

/// The options of `bake` that no terrain of a batch can have, and what to do in their place.
constexpr std::pair<std::string_view, std::string_view> single_bake_options[] = {
    {"output", "use out, name and formats"},         {"bundle", "add \"bundle\" to formats"},
    {"normal-map", "add \"normal.png\" to formats"}, {"weight-map", "add \"weights.png\" to formats"},
    {"config", "put its keys under [defaults]"},     {"upper-weight-map", "add \"upper-weights.png\" to formats"},
    {"threads", "give --threads to the batch"},
};

SettingsTable read_manifest_tables(const std::filesystem::path& path) {
    SettingsSchema defaults = recipe_schema();
    defaults.lists.insert(defaults.lists.end(), {"formats", "exclude"});
    std::ranges::copy(gate_names(), std::back_inserter(defaults.settings));
    defaults.settings.insert(defaults.settings.end(), {"name", "mosaic"});
    for (const auto& option : single_bake_options) defaults.settings.push_back(option.first);
    SettingsSchema terrain = defaults;
    terrain.lists.emplace_back("input");
    return read_settings_file(path, {{"out"}, {}, {{"defaults", &defaults}, {"terrain", &terrain}}});
}

/// A kept mesh passes over the defaults that only a grid can take, so that maps and scans can share a manifest.
void inherit(SettingsTable& terrain, SettingsTable defaults) {
    const Settings& deciding = terrain.settings.contains("mesh") ? terrain.settings : defaults.settings;
    const bool is_kept = deciding.contains("mesh") && lower_case(deciding.at("mesh").text) == "keep";
    if (is_kept) std::erase_if(defaults.settings, [](const auto& entry) { return option_needs_grid(entry.first); });
    inherit_settings(terrain, defaults);
}

/// A folder is an input only by its own name, since a wildcard's files may have folders among them.
std::vector<std::filesystem::path> inputs_matching(const Setting& pattern, const std::filesystem::path& out) {
    std::error_code ignored;
    if (!pattern.text.empty() && is_directory(pattern.path(), ignored)) return {pattern.path()};
    return match_files(pattern.folder, pattern.text, out);
}

/// In the order of the patterns, which decides what wins in a mosaic.
std::vector<std::filesystem::path> inputs_of(SettingsTable& table, const std::filesystem::path& out) {
    if (!table.lists.contains("input")) {
        throw Error(fmt::format("{}: this terrain has no input; add one such as input = \"maps/*.png\"", table.origin));
    }
    std::set<std::filesystem::path> left_out;
    for (const Setting& pattern : table.lists["exclude"]) {
        for (const std::filesystem::path& file : inputs_matching(pattern, out)) left_out.insert(file);
    }
    std::vector<std::filesystem::path> inputs;
    for (const Setting& pattern : table.lists["input"]) {
        const std::vector<std::filesystem::path> files = inputs_matching(pattern, out);
        if (files.empty()) {
            throw setting_error(
                "input", pattern,
                fmt::format("\"{}\" matches no file; a path starts from the manifest's folder", pattern.text));
        }
        std::ranges::copy_if(files, std::back_inserter(inputs),
                             [&](const auto& file) { return left_out.insert(file).second; });
    }
    if (inputs.empty()) throw Error(fmt::format("{}: exclude leaves this terrain no input; narrow it", table.origin));
    return inputs;
}

/// The inputs of each terrain that a table asks for.
std::vector<std::vector<std::filesystem::path>> group_inputs(std::vector<std::filesystem::path> inputs,
                                                             bool is_mosaic) {
    if (is_mosaic) return {inputs};
    std::ranges::sort(inputs);
    std::vector<std::vector<std::filesystem::path>> groups(inputs.size());
    std::ranges::transform(inputs, groups.begin(), [](const auto& input) { return std::vector{input}; });
    return groups;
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
            text += default_name(input).string();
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
    if (!name.has_filename() || name == "." || name.has_root_path() || *name.begin() == "..") {
        throw Error(
            fmt::format("\"{}\" is not a name within the output folder; write one such as small/{{name}}", text));
    }
    return name.generic_string();
}

/// The record of a name that is as long as a file's can be is told apart by a hash in place of its end.
std::filesystem::path record_path(const std::filesystem::path& out, const std::string& first_output) {
    constexpr std::size_t longest_name = 255;
    std::filesystem::path record = out / records_folder / (first_output + ".json");
    const std::string name = record.filename().string();
    if (name.size() <= longest_name) return record;
    std::size_t kept = 200;
    while (kept > 0 && (static_cast<unsigned char>(name[kept]) & 0xC0) == 0x80) --kept;  // Not within a UTF-8 letter.
    return record.parent_path() / fmt::format("{}-{:016x}.json", name.substr(0, kept), stable_hash(name));
}

/// A material set is read once however many terrains use it. A broken one, or a folder with no survey, fails only the
/// terrains that use it.
class MaterialFiles {
public:
    void list_for(Job& job) {
        try {
            const std::string set = job.recipe.materials.value_or("");
            if (!sets_.contains(set)) sets_[set] = material_files_of(job.recipe);
            job.files_read = files_read_by(job.inputs, job.recipe, sets_[set]);
        } catch (const Error& error) {
            job.files_read = job.inputs;
            job.failure = error.what();
        }
    }

private:
    std::map<std::string, std::vector<std::filesystem::path>> sets_;
};

std::map<std::string, std::string> options_as_typed(const SettingsTable& table) {
    std::map<std::string, std::string> options;
    for (const auto& [name, setting] : table.settings) options[name] = setting.text;
    for (const std::string_view name : recipe_schema().lists) {
        const auto list = table.lists.find(std::string(name));
        if (list == table.lists.end()) continue;
        std::string& text = options[list->first];
        for (const Setting& setting : list->second) text += (text.empty() ? "" : ", ") + setting.text;
    }
    return options;
}

void add_jobs(Manifest& manifest, SettingsTable table) {
    for (const auto& [name, remedy] : single_bake_options) {
        if (const auto entry = table.settings.extract(std::string(name))) {
            throw setting_error(name, entry.mapped(), fmt::format("it is for a single bake; {}", remedy));
        }
    }
    const Setting name_form = table.settings.try_emplace("name", Setting{"{name}", {}, table.origin}).first->second;
    table.settings.erase("name");
    Job model{.origin = table.origin, .gates = take_gates(table.settings)};
    const bool is_mosaic = take_setting(table.settings, "mosaic", parse_switch).value_or(false);
    model.recipe = make_recipe(table);
    model.options = options_as_typed(table);
    const std::set<Format> formats = formats_of(table);
    std::string& format_list = model.options["formats"];
    for (const Format format : formats)
        format_list += fmt::format("{}{}", format_list.empty() ? "" : ", ", name_of(format));

    for (const auto& inputs : group_inputs(inputs_of(table, manifest.out), is_mosaic)) {
        Job& job = manifest.jobs.emplace_back(model);
        job.inputs = inputs;
        job.name =
            parse_setting("name", name_form, [&](std::string_view form) { return expand_name(form, inputs.front()); });
        for (const Format format : formats) {
            // macOS and Unity take a folder whose name ends in .bundle for a plug-in.
            const char joint = folder_kind(format) != nullptr ? '-' : '.';
            job.outputs.push_back({manifest.out / fmt::format("{}{}{}", job.name, joint, name_of(format)), format});
        }
        job.record = record_path(manifest.out, fmt::format("{}.{}", job.name, name_of(*formats.begin())));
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

/// How many pieces a split gives is not known yet, so any name that it could give counts.
void check_piece_collisions(const Job& job, const std::map<std::filesystem::path, const Job*>& makers) {
    const auto stl = std::ranges::find(job.outputs, Format::stl, &Output::format);
    if (!job.recipe.write.bed || stl == job.outputs.end()) return;
    const std::filesystem::path whole = resolved_path(stl->path);
    for (const auto& [target, maker] : makers) {
        if (maker->recipe.write.bed || !is_piece_of(target, whole)) continue;
        throw Error(fmt::format("{}: a piece of {} may take the name of {} ({}); give one another name", job.origin,
                                path_text(stl->path), path_text(target.filename()), maker->origin));
    }
}

/// A folder is replaced as a whole, while other terrains are being written.
void check_folder_collisions(const Job& job, const std::map<std::filesystem::path, const Job*>& makers) {
    for (const Output& output : job.outputs) {
        if (folder_kind(output.format) == nullptr) continue;
        const std::filesystem::path folder = resolved_path(output.path);
        const auto next = makers.upper_bound(folder);
        if (next == makers.end() || std::ranges::mismatch(folder, next->first).in1 != folder.end()) continue;
        throw Error(fmt::format("{}: {} would lie in the output {} ({}); give one another name", next->second->origin,
                                next->second->name, path_text(output.path), job.origin));
    }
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
                job.origin, path_text(job.inputs.front()), path_text(maker->second->inputs.front()),
                maker->second->origin, path_text(output.path)));
        }
    }
    for (const Job& job : manifest.jobs) {
        check_piece_collisions(job, makers);
        check_folder_collisions(job, makers);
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
