#include "tbk/decode/container.h"

#include <fmt/format.h>
#include <zstd.h>

#include <algorithm>
#include <string>

#include "tbk/accounts.h"
#include "tbk/fields.h"
#include "terrabake/error.h"

namespace terrabake::tbk {
namespace {

bool holds_content(SectionType type) {
    switch (type) {
        case SectionType::description:
        case SectionType::chunk_list:
        case SectionType::chunk:
        case SectionType::normals:
        case SectionType::vertex_weights:
        case SectionType::map:
        case SectionType::layer_colour:
        case SectionType::layer_normal:
        case SectionType::tuft:
        case SectionType::tuft_texture:
        case SectionType::grass_instances:
            return true;
        default:
            return false;
    }
}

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
        throw Error(fmt::format("the file has format version {} and this program reads version {}; update the program",
                                header.version, format_version));
    }
    require(header.version != 0, "its format version is 0");
    if (file.size() != header.file_bytes) {
        damaged(fmt::format("it {}, with {} bytes in place of {}",
                            file.size() < header.file_bytes ? "is cut short" : "runs on past its end", file.size(),
                            header.file_bytes));
    }
    return header;
}

}  // namespace

Container::Container(std::span<const std::byte> file) : file_bytes_(file.size()) {
    const Header header = read_header(file);
    ByteReader body(file.subspan(header_bytes));
    const std::span<const std::byte> table = body.take(std::uint64_t{header.section_count} * table_entry_bytes);
    require(checksum(table) == header.table_checksum, "the section table's checksum is wrong");

    ByteReader entries(table);
    table_.resize(header.section_count);
    for (TableEntry& entry : table_) {
        transfer_table_entry(entries, entry);
        const std::span<const std::byte> stored = body.take(entry.stored_bytes);
        if (checksum(stored) != entry.checksum) {
            damaged(fmt::format("the checksum of {} is wrong", section_name(entry.type, entry.item)));
        }
        if (!holds_content(entry.type)) continue;
        claim(entry.content_bytes);
        if (!unopened_.try_emplace({entry.type, entry.item}, Section{entry, stored}).second) {
            damaged(fmt::format("{} comes twice", section_name(entry.type, entry.item)));
        }
    }
    body.finish();
}

bool Container::has(SectionType type, std::size_t item) const {
    return unopened_.contains({type, item});
}

ByteReader Container::open(SectionType type, std::size_t item) {
    const auto node = unopened_.extract({type, item});
    if (!node) damaged(fmt::format("{} is missing", section_name(type, item)));
    const auto& [entry, stored] = node.mapped();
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

void Container::claim(std::uint64_t bytes) {
    claimed_bytes_ += bytes;
    const std::uint64_t allowed = decoded_bytes_allowed(file_bytes_);
    if (claimed_bytes_ > allowed) {
        damaged(fmt::format("it claims to hold {} bytes or more, and the limit for a file of {} bytes is {}",
                            claimed_bytes_, file_bytes_, allowed));
    }
}

void Container::finish() const {
    if (unopened_.empty()) return;
    const auto& [type, item] = unopened_.begin()->first;
    damaged(fmt::format("{} belongs to nothing", section_name(type, item)));
}

}  // namespace terrabake::tbk
