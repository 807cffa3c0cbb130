#include "tbk/decode/container.h"

#include <fmt/format.h>
#include <zstd.h>

#include <algorithm>
#include <cstring>
#include <string>

#include "tbk/fields.h"
#include "terrabake/error.h"

namespace terrabake::tbk {
namespace {

std::string section_name(SectionType type, std::size_t item) {
    std::string letters;
    for (int shift = 0; shift < 32; shift += 8) {
        const auto letter = static_cast<char>(static_cast<std::uint32_t>(type) >> shift);
        letters += letter >= 'A' && letter <= 'Z' ? letter : '?';
    }
    return fmt::format("section {} {}", letters, item);
}

Header read_header(std::span<const std::byte> file) {
    if (file.empty() || std::memcmp(file.data(), magic.data(), std::min(file.size(), magic.size())) != 0) {
        throw Error("this is not a .tbk file; make one with 'terrabake bake'");
    }
    require(file.size() >= header_bytes, "it is cut short within its header");
    ByteReader in(file);
    Header header;
    transfer_header(in, header);
    // The checksum comes first, so that a flipped bit is not taken for a newer version.
    require(in.next<std::uint64_t>() == checksum(file.first(header_bytes - sizeof(std::uint64_t))),
            "the header's checksum is wrong");
    if (header.version > format_version) {
        throw Error(
            fmt::format("the file has format version {} and this program reads up to version {}; update the program",
                        header.version, format_version));
    }
    require(header.version != 0, "its format version is 0");
    require(header.file_bytes >= header_bytes, "its stated size is less than a header's");
    return header;
}

}  // namespace

std::uint64_t container_bytes(std::span<const std::byte> header) {
    return read_header(header).file_bytes;
}

void check_length(std::uint64_t found, std::uint64_t stated) {
    if (found == stated) return;
    damaged(fmt::format("it {}, with {} bytes in place of {}", found < stated ? "is cut short" : "runs on past its end",
                        found, stated));
}

Container::Container(std::span<const std::byte> file, Knows knows) : file_bytes_(file.size()) {
    const Header header = read_header(file);
    check_length(file.size(), header.file_bytes);
    version_ = header.version;
    ByteReader body(file.subspan(header_bytes));
    const std::span<const std::byte> table = body.take(std::uint64_t{header.section_count} * table_entry_bytes);
    require(checksum(table) == header.table_checksum, "the section table's checksum is wrong");

    ByteReader entries(table);
    table_.resize(header.section_count);
    stored_.reserve(table_.size());
    for (TableEntry& entry : table_) {
        transfer_table_entry(entries, entry);
        stored_.push_back(body.take(entry.stored_bytes));
        if (!knows(entry.type, version_)) {
            if (version_ == 1 || entry.if_unknown == IfUnknown::skip) continue;
            throw Error(fmt::format("the file needs {}, which this program does not know; update the program",
                                    section_name(entry.type, entry.item)));
        }
        require(entry.if_unknown <= (version_ == 1 ? IfUnknown::skip : IfUnknown::refuse),
                "a section's flag is unknown");
        if (!unopened_.try_emplace({entry.type, entry.item}, stored_.size() - 1).second) {
            damaged(fmt::format("{} comes twice", section_name(entry.type, entry.item)));
        }
    }
    body.finish();
}

void Container::verify(std::size_t place) const {
    const TableEntry& entry = table_[place];
    if (checksum(stored_[place]) == entry.checksum) return;
    damaged(fmt::format("the checksum of {} is wrong", section_name(entry.type, entry.item)));
}

void Container::verify_all() {
    for (std::size_t place = 0; place < table_.size(); ++place) verify(place);
    is_verified_ = true;
}

bool Container::has(SectionType type, std::size_t item) const {
    return unopened_.contains({type, item});
}

ByteReader Container::open(SectionType type, std::size_t item) {
    const auto node = unopened_.extract({type, item});
    if (!node) damaged(fmt::format("{} is missing", section_name(type, item)));
    if (!is_verified_) verify(node.mapped());
    const TableEntry& entry = table_[node.mapped()];
    const std::span<const std::byte> stored = stored_[node.mapped()];
    claim({entry.content_bytes});
    if (entry.compression == Compression::none) {
        require(entry.content_bytes == stored.size(), "an uncompressed section has two sizes");
        return ByteReader(stored);
    }
    require(entry.compression == Compression::zstd, "a section's compression is unknown");
    content_.resize(entry.content_bytes);
    require(ZSTD_decompress(content_.data(), content_.size(), stored.data(), stored.size()) == content_.size(),
            "a section does not decompress to its stated size");
    return ByteReader(content_);
}

void Container::claim(Memory memory) {
    claimed_bytes_ += memory.kept;
    const std::uint64_t allowed = decoded_bytes_allowed(file_bytes_);
    if (claimed_bytes_ + memory.scratch > allowed) {
        damaged(fmt::format("it claims to hold {} bytes or more, and the limit for a file of {} bytes is {}",
                            claimed_bytes_ + memory.scratch, file_bytes_, allowed));
    }
}

void Container::finish() const {
    if (unopened_.empty()) return;
    const auto& [type, item] = unopened_.begin()->first;
    damaged(fmt::format("{} belongs to nothing", section_name(type, item)));
}

}  // namespace terrabake::tbk
