#include "bake/batch/batch.h"

#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <iterator>
#include <mutex>
#include <optional>
#include <set>

#include "bake/batch/record.h"
#include "bake/batch/schedule.h"
#include "bake/batch/thumbnail.h"
#include "bake/build_id.h"
#include "bake/digest.h"
#include "bake/output_folder.h"
#include "bake/outputs.h"
#include "bake/pipeline.h"
#include "bake/world_pipeline.h"
#include "core/file_bytes.h"
#include "core/units.h"
#include "platform/file.h"
#include "terrabake/bake.h"

namespace terrabake {
namespace {

std::vector<Fingerprint> fingerprint_files(const std::vector<std::filesystem::path>& files) {
    std::vector<Fingerprint> prints;
    prints.reserve(files.size());
    for (const std::filesystem::path& file : files) prints.push_back({path_text(file.filename()), digest_of(file)});
    return prints;
}

/// A file or a folder, of which a record has one digest.
struct Product {
    std::filesystem::path path;
    const FolderKind* folder = nullptr;
};

std::vector<Product> products_of(const Job& job, const std::vector<std::string>& pieces) {
    std::vector<Product> products;
    for (const Output& output : job.outputs) {
        if (const FolderKind* kind = folder_kind(output.format)) {
            products.push_back({output.path, kind});
            continue;
        }
        for (const std::filesystem::path& path : files_written({output}, pieces)) products.push_back({path});
    }
    return products;
}

/// Empty if the job's outputs are just what baking it would give.
std::string reason_to_bake(const Job& job, const CacheKey& key, const std::optional<Record>& record) {
    std::error_code ignored;
    if (!record) return exists(job.outputs.front().path, ignored) ? "its record is missing or damaged" : "it is new";
    if (std::string change = describe_change(record->key, key); !change.empty()) return change;
    const std::vector<Product> products = products_of(job, record->pieces);
    for (std::size_t i = 0; i < products.size(); ++i) {
        const auto& [path, folder] = products[i];
        const std::string digest = folder != nullptr ? digest_of_folder(path, *folder) : digest_of(path);
        if (digest.empty()) return path_text(path.filename()) + " is missing";
        if (digest != record->outputs.at(i).digest) return path_text(path.filename()) + " is damaged or was changed";
    }
    return "";
}

/// Runs share the output folder. One that finds itself alone clears up after any that was killed.
platform::File enter_output_folder(const Manifest& manifest) {
    make_folder(manifest.out);
    platform::File folder = platform::File::open_to_read(manifest.out.empty() ? "." : manifest.out);
    if (folder.try_lock_exclusive()) {
        std::set<std::filesystem::path> folders;
        for (const Job& job : manifest.jobs) {
            folders.insert({job.outputs.front().path.parent_path(), job.record.parent_path()});
        }
        for (const std::filesystem::path& each : folders) remove_unpublished(each);
    }
    folder.lock_shared();
    return folder;
}

/// A warning is shown under its terrain's name, and a record must not depend on where the checkout lies.
void drop_input_name(Remarks& remarks, const std::filesystem::path& input) {
    const std::string prefix = path_text(input) + ": ";
    for (std::string& warning : remarks.warnings) {
        if (warning.starts_with(prefix)) warning.erase(0, prefix.size());
    }
}

class Batch {
public:
    Batch(const Manifest& manifest, const BatchOptions& options) : manifest_(manifest), options_(options) {
        for (const Job& job : manifest.jobs) {
            if (stable_hash(job.name) % options.shard.count != options.shard.index - 1) continue;
            entries_.push_back({&job, {job.name, path_text(job.inputs.front())}});
        }
    }

    std::vector<Outcome> run() {
        const platform::File folder = options_.dry_run ? platform::File() : enter_output_folder(manifest_);
        tbb::parallel_for(std::size_t{0}, entries_.size(),
                          [&](std::size_t i) { attempt(&Batch::examine, entries_[i]); });
        if (!options_.dry_run) bake_out_of_date();
        if (options_.pictures) add_missing_pictures();

        std::vector<Outcome> outcomes;
        outcomes.reserve(entries_.size());
        for (Entry& entry : entries_) {
            if (options_.pictures && entry.outcome.report) entry.outcome.picture = std::move(entry.record.picture);
            outcomes.push_back(std::move(entry.outcome));
        }
        return outcomes;
    }

private:
    struct Entry {
        const Job* job;
        Outcome outcome;
        Record record;
    };

    void attempt(void (Batch::*step)(Entry&), Entry& entry) {
        const auto fail = [&](std::string error) {
            entry.outcome.status = Status::failed;
            entry.outcome.error = std::move(error);
        };
        try {
            (this->*step)(entry);
        } catch (const Error& error) {
            fail(error.what());
        } catch (const std::exception& error) {
            fail(entry.outcome.input + ": " + error.what());
        }
    }

    void examine(Entry& entry) {
        const Job& job = *entry.job;
        if (!job.failure.empty()) throw Error(job.failure);
        entry.record.key = {std::string(version()), std::string(build_id()), job.options,
                            fingerprint_files(job.files_read)};
        std::optional<Record> earlier = read_record(job.record);
        entry.outcome.reason = options_.force ? "it is forced" : reason_to_bake(job, entry.record.key, earlier);
        entry.outcome.status = Status::out_of_date;
        if (!earlier || !entry.outcome.reason.empty()) return;

        entry.record = std::move(*earlier);
        BakeReport report{entry.outcome.input, {}, entry.record.figures, entry.record.remarks};
        std::ranges::transform(list_inputs(job.inputs), std::back_inserter(report.inputs), path_text);
        for (const Product& product : products_of(job, entry.record.pieces)) {
            report.outputs.push_back({path_text(product.path), entry.record.sizes.at(report.outputs.size())});
        }
        judge(entry, Status::skipped, std::move(report));
    }

    void bake_out_of_date() {
        std::vector<Entry*> due;
        std::vector<std::uint64_t> needs;
        for (Entry& entry : entries_) {
            if (entry.outcome.status != Status::out_of_date) continue;
            due.push_back(&entry);
            needs.push_back(estimate_memory(entry.job->inputs, entry.job->recipe));
        }
        if (due.empty()) return;
        if (options_.progress) options_.progress(nullptr, 0, due.size());
        std::mutex reporting;
        std::size_t done = 0;
        run_within_budget(needs, memory_budget(), [&](std::size_t i) {
            attempt(&Batch::bake_one, *due[i]);
            const std::lock_guard lock(reporting);
            if (options_.progress) options_.progress(&due[i]->outcome, ++done, due.size());
        });
    }

    // Without a .tbk, a later contact sheet would have nothing to draw from.
    bool needs_thumbnail(const Job& job) const {
        return options_.pictures || job.outputs.front().format != Format::tbk;
    }

    Terrain bake_flat_files(const Job& job, OutputFiles& files, BakeReport& report) {
        Heightfield samples;
        Recipe recipe = job.recipe;
        recipe.dress.draws_maps = needs_thumbnail(job) || draws_maps(job.outputs, recipe.write);
        Terrain terrain = bake_terrain(job.inputs, recipe, Stages::all, materials_, report, {}, &samples);
        write_outputs(terrain, job.outputs, job.recipe.write, files, report, {}, &samples);
        add_figures(terrain, report);
        add_tbk_sizes(terrain, job.recipe.write, report);
        return terrain;
    }

    void bake_one(Entry& entry) {
        const Job& job = *entry.job;
        for (const Output& output : job.outputs) make_folder(output.path.parent_path());
        make_folder(job.record.parent_path());
        OutputFiles files({}, job.files_read);
        add_outputs(job.outputs, files);
        // The record goes last, so that it never speaks of outputs that are not there yet.
        files.add(job.record);

        BakeReport report;
        std::optional<WorkFolder> work;
        const Terrain terrain = job.recipe.lod
                                    ? bake_world_files(job.inputs, job.recipe, materials_,
                                                       {job.outputs, files, work.emplace(job.outputs)}, report)
                                    : bake_flat_files(job, files, report);
        warn_of_unseen_overlays(job.outputs, job.recipe, report.remarks);
        drop_input_name(report.remarks, job.inputs.front());

        Record& record = entry.record;
        if (fingerprint_files(job.files_read) != record.key.files) {
            throw Error(entry.outcome.input + ": it, or a file that it draws on, changed during the bake; run again");
        }
        for (const auto& [path, folder] : products_of(job, report.pieces)) {
            record.outputs.push_back(
                {path_text(path.filename()), folder != nullptr ? files.folder(path).digest() : files.digest(path)});
            const auto written = std::ranges::find(report.outputs, path_text(path), &WrittenFile::path);
            record.sizes.push_back(report.outputs.at(written - report.outputs.begin()).bytes);
        }
        record.pieces = report.pieces;
        record.figures = report.figures;
        record.remarks = report.remarks;
        if (needs_thumbnail(job)) record.picture = thumbnail_of(terrain);
        files.write(job.record, record_text(record));
        files.publish(options_.interrupts);
        if (work) work->discard();
        judge(entry, Status::baked, std::move(report));
    }

    static void judge(Entry& entry, Status status, BakeReport report) {
        Outcome& outcome = entry.outcome;
        for (const std::string& unmet : unmet_gates(entry.job->gates, report)) {
            outcome.error += fmt::format("{}{}", outcome.error.empty() ? outcome.input + ": " : ". Also, ", unmet);
        }
        outcome.status = outcome.error.empty() ? status : Status::failed;
        outcome.report = std::move(report);
    }

    void add_missing_pictures() {
        std::vector<Entry*> due;
        std::vector<std::uint64_t> needs;
        for (Entry& entry : entries_) {
            if (!entry.outcome.report || !entry.record.picture.empty()) continue;
            due.push_back(&entry);
            needs.push_back(estimate_memory(entry.job->inputs, entry.job->recipe));
        }
        run_within_budget(needs, memory_budget(), [&](std::size_t i) { attempt(&Batch::add_picture, *due[i]); });
    }

    void add_picture(Entry& entry) {
        const Job& job = *entry.job;
        entry.record.picture = thumbnail_of(read_tbk(job.outputs.front().path));
        if (options_.dry_run) return;
        OutputFiles files({job.record}, job.files_read);
        files.write(job.record, record_text(entry.record));
        files.publish(options_.interrupts);
    }

    std::uint64_t memory_budget() const { return options_.memory.value_or(default_memory_budget()); }

    const Manifest& manifest_;
    const BatchOptions& options_;
    std::vector<Entry> entries_;
    MaterialCache materials_;
};

}  // namespace

Shard parse_shard(std::string_view text) {
    const auto [index, count] = split_pair(text, '/', "1/4");
    const Shard shard{parse_count(index), parse_count(count)};
    if (shard.index < 1 || shard.index > shard.count) {
        throw Error(fmt::format("\"{}\" is no shard; they count from 1, as in 1/4 to 4/4", text), Error::Kind::usage);
    }
    return shard;
}

std::vector<Outcome> run_batch(const Manifest& manifest, const BatchOptions& options) {
    return Batch(manifest, options).run();
}

}  // namespace terrabake
