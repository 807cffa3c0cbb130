// Small archives and netCDF files, written byte by byte.
#pragma once

#include <fmt/format.h>

#include <string>
#include <utility>
#include <vector>

#include "read/sample_files.h"

namespace terrabake::test {

using Entries = std::vector<std::pair<std::string, std::string>>;

inline std::string bare_deflate(const std::string& bytes) {
    const std::string zlib = deflated(bytes);
    return zlib.substr(2, zlib.size() - 6);
}

inline std::string crc_of(const std::string& bytes) {
    return little(libdeflate_crc32(0, bytes.data(), bytes.size()), 4);
}

inline std::string gzip_file(const std::string& bytes) {
    return "\x1F\x8B\x08" + little(0, 7) + bare_deflate(bytes) + crc_of(bytes) + little(bytes.size(), 4);
}

/// With `claimed`, each entry says that it unpacks to that many bytes.
inline std::string zip_file(const Entries& entries, std::uint32_t claimed = 0) {
    std::string file;
    std::string directory;
    for (const auto& [name, content] : entries) {
        const std::string data = bare_deflate(content);
        const std::string facts = little(20, 4) + little(8, 6) + crc_of(content) + little(data.size(), 4) +
                                  little(claimed > 0 ? claimed : content.size(), 4) + little(name.size(), 4);
        directory +=
            fmt::format("PK\1\2{}{}{}{}{}", little(20, 2), facts, std::string(10, '\0'), little(file.size(), 4), name);
        file.append("PK\3\4").append(facts).append(name).append(data);
    }
    return file + directory + "PK\5\6" + little(0, 4) + little(entries.size(), 2) + little(entries.size(), 2) +
           little(directory.size(), 4) + little(file.size(), 4) + little(0, 2);
}

/// Sets the checksum of a tar's block of 512 bytes.
inline std::string with_tar_checksum(std::string header) {
    header.replace(148, 8, 8, ' ');
    unsigned sum = 0;
    for (const unsigned char byte : header) sum += byte;
    return header.replace(148, 6, fmt::format("{:06o}", sum));
}

inline std::string tar_entry(const std::string& name, const std::string& content, char type = '0') {
    std::string header(512, '\0');
    header.replace(0, name.size(), name).replace(124, 11, fmt::format("{:011o}", content.size()));
    header.replace(156, 1, 1, type).replace(257, 5, "ustar");
    return with_tar_checksum(header) + content + std::string((512 - content.size() % 512) % 512, '\0');
}

/// The classic format, with floats alone. A variable with a dimension's name holds its coordinates.
struct NetcdfFile {
    struct Variable {
        std::string name;
        std::vector<int> dimensions;
        std::vector<float> values;
        Entries attributes;
    };

    std::vector<std::pair<std::string, int>> dimensions;
    std::vector<Variable> variables;

    std::string bytes() const {
        std::string file = header(header(0).size());
        for (const Variable& variable : variables) {
            for (const float value : variable.values) file += big(std::bit_cast<std::uint32_t>(value), 4);
        }
        return file;
    }

    std::string header(std::size_t offset) const {
        const auto text = [](const std::string& s) { return big(s.size(), 4) + s + little(0, (4 - s.size() % 4) % 4); };
        const auto list = [](int tag, std::size_t count) { return big(count > 0 ? tag : 0, 4) + big(count, 4); };
        std::string out = "CDF\1" + big(0, 4) + list(10, dimensions.size());
        for (const auto& [name, length] : dimensions) out += text(name) + big(length, 4);
        out += list(12, 0) + list(11, variables.size());
        for (const Variable& variable : variables) {
            out += text(variable.name) + big(variable.dimensions.size(), 4);
            for (const int dimension : variable.dimensions) out += big(dimension, 4);
            out += list(12, variable.attributes.size());
            for (const auto& [name, value] : variable.attributes) out += text(name) + big(2, 4) + text(value);
            out += big(5, 4) + big(4 * variable.values.size(), 4) + big(offset, 4);
            offset += 4 * variable.values.size();
        }
        return out;
    }
};

}  // namespace terrabake::test
