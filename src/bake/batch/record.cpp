#include "bake/batch/record.h"

#include <fmt/format.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "bake/build_id.h"
#include "bake/digest.h"
#include "bake/report_json.h"
#include "core/file_bytes.h"

namespace terrabake {
namespace {

constexpr std::uint64_t largest_record = 16 << 20;

Json fingerprints_json(const std::vector<Fingerprint>& files) {
    Json list = Json::array();
    for (const Fingerprint& file : files) list.push_back({{"name", file.name}, {"xxh128", file.digest}});
    return list;
}

std::vector<Fingerprint> fingerprints_from(const Json& list) {
    std::vector<Fingerprint> files;
    for (const Json& file : list) files.push_back({file.at("name"), file.at("xxh128")});
    return files;
}

/// Gates are judged on a record's figures, so a record that is damaged and still parses must not be believed.
std::string checksum_of(const Json& record) {
    return fmt::format("{:016x}", stable_hash(json_text(record)));
}

}  // namespace

std::string record_text(const Record& record) {
    Json json = {
        {"version", record.key.version},
        {"build", record.key.build},
        {"options", record.key.options},
        {"files", fingerprints_json(record.key.files)},
        {"outputs", fingerprints_json(record.outputs)},
        {"sizes", record.sizes},
        {"pieces", record.pieces},
        {"figures", record.figures},
        {"remarks", record.remarks},
        {"picture", record.picture},
    };
    const std::string checksum = checksum_of(json);
    json["checksum"] = checksum;
    return json_text(json);
}

std::optional<Record> read_record(const std::filesystem::path& path) {
    try {
        const std::vector<std::byte> bytes = read_file_bytes(path, largest_record);
        Json json = Json::parse(std::string_view(reinterpret_cast<const char*>(bytes.data()), bytes.size()));
        const std::string checksum = json.at("checksum");
        json.erase("checksum");
        if (checksum != checksum_of(json)) return std::nullopt;
        Record record;
        json.at("version").get_to(record.key.version);
        record.key.build = json.value("build", "");
        if (record.key.build != build_id()) return record;
        json.at("options").get_to(record.key.options);
        record.key.files = fingerprints_from(json.at("files"));
        record.outputs = fingerprints_from(json.at("outputs"));
        json.at("sizes").get_to(record.sizes);
        json.at("pieces").get_to(record.pieces);
        json.at("figures").get_to(record.figures);
        json.at("remarks").get_to(record.remarks);
        json.at("picture").get_to(record.picture);
        return record;
    } catch (const Json::exception&) {
        return std::nullopt;
    } catch (const Error&) {
        return std::nullopt;
    }
}

std::string describe_change(const CacheKey& before, const CacheKey& now) {
    if (before.version != now.version) return fmt::format("version {} baked it", before.version);
    if (before.build != now.build) return "another build of this version baked it";
    for (const auto& [name, text] : now.options) {
        const auto earlier = before.options.find(name);
        if (earlier == before.options.end()) return fmt::format("{} is now {}", name, text);
        if (earlier->second != text) return fmt::format("{} changed from {} to {}", name, earlier->second, text);
    }
    for (const auto& [name, text] : before.options) {
        if (!now.options.contains(name)) return fmt::format("{} is no longer {}", name, text);
    }
    const auto [was, is] = std::ranges::mismatch(before.files, now.files, [](const auto& a, const auto& b) {
        return a.digest == b.digest && (a.name == b.name || a.name == valid_utf8(b.name));
    });
    if (is != now.files.end()) return fmt::format("{} changed", is->name);
    if (was != before.files.end()) return fmt::format("{} is gone", was->name);
    return "";
}

}  // namespace terrabake
