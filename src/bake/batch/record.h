// The cache: a small file for each terrain that says what its outputs were made from, and what they were.
//
// A record is believed only while every digest in it matches a file's present content. So no kill, race or copy can
// make a false hit, and records need no lock or shared index. They hold no times and no absolute paths.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "bake/report.h"

namespace terrabake {

struct Fingerprint {
    std::string name;    ///< Without its folder.
    std::string digest;  ///< Empty for a file that cannot be read.

    bool operator==(const Fingerprint&) const = default;
};

/// All that decides a terrain's bytes.
struct CacheKey {
    std::string version;
    std::string build;
    std::map<std::string, std::string> options;
    std::vector<Fingerprint> files;
};

struct Record {
    CacheKey key;
    std::vector<Fingerprint> outputs;
    std::vector<std::uint64_t> sizes;  ///< Of each output, which another run may have set aside when a report asks.
    std::vector<std::string> pieces;   ///< The labels of a split STL's.
    Figures figures;
    Remarks remarks;
    std::string picture;  ///< For the contact sheet, once one has needed it.
};

std::string record_text(const Record& record);

/// Nothing if it is missing or damaged. Of another build's record, only the version and the build.
std::optional<Record> read_record(const std::filesystem::path& path);

/// The first difference, such as "grass changed from 2000 to 500"; empty if there is none.
std::string describe_change(const CacheKey& before, const CacheKey& now);

}  // namespace terrabake
