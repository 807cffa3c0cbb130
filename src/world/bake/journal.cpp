#include "world/bake/journal.h"

#include <fmt/format.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "core/file_bytes.h"
#include "core/naming_file.h"
#include "platform/file.h"
#include "tbk/format.h"
#include "tbk/world_index.h"

namespace terrabake::world {
namespace {

constexpr std::array<char, 8> journal_magic{'T', 'B', 'K', 'P', 'A', 'R', 'T', '1'};
constexpr std::size_t record_frame_bytes = 20;

enum class RecordKind : std::uint8_t { tile, end_of_unit };

void transfer_journal_head(auto& io, auto& head) {
    io.list(head.build);
    io.list(head.fingerprint);
    io(head.shard, head.shards, head.units);
}

void transfer_findings(auto& io, auto& findings) {
    io.records(findings, std::size_t{1} << 24, [&](auto& finding) {
        io(finding.key, finding.errors.largest, finding.errors.squares, finding.errors.samples);
    });
}

tbk::Bytes head_record(const JournalHead& head) {
    tbk::ByteWriter out;
    transfer_journal_head(out, head);
    return out.finish();
}

tbk::Bytes end_record(std::uint32_t unit, const std::vector<Finding>& findings) {
    tbk::ByteWriter out;
    out(RecordKind::end_of_unit, unit);
    transfer_findings(out, findings);
    return out.finish();
}

tbk::Bytes framed(const tbk::Bytes& content) {
    tbk::ByteWriter out;
    out(journal_magic, tbk::checksum(content));
    out.list(content);
    return out.finish();
}

Error journal_write_error(const std::filesystem::path& path, const std::error_code& cause) {
    return Error(fmt::format("{}: cannot write it: {}; {}", path_text(path), cause.message(),
                             platform::is_out_of_space(cause) ? "free some space, and run the same command to resume"
                                                              : "choose another path for the output"));
}

}  // namespace

Journal::Journal(const std::filesystem::path& path, const JournalHead& head) : path_(path) {
    if (read_head()) {
        replaced_another_ = head_ != head;
        if (replaced_another_) end_ = 0;
        if (!replaced_another_) read_units();
    }
    head_ = head;
    file_.close();
    std::error_code failure;
    if (size_ > end_) resize_file(path, end_, failure);
    if (failure) throw journal_write_error(path, failure);
    size_ = end_;
    file_.open(path, std::ios::binary | std::ios::in | std::ios::out | (end_ == 0 ? std::ios::trunc : std::ios::in));
    if (end_ == 0) append(head_record(head));
}

Journal::Journal(const std::filesystem::path& path) : path_(path) {
    const auto refuse = [&](std::string_view cause) { throw Error(fmt::format("{}: {}", path_text(path), cause)); };
    std::error_code failure;
    if (!is_regular_file(path, failure)) refuse("there is no such file; give the parts that --shard wrote");
    if (!read_head() || head_.shard < 1 || head_.shard > head_.shards) {
        refuse("it is no part of a world; give the files that bake --lod --shard I/N wrote");
    }
    read_units();
    const std::size_t owned = (std::size_t{head_.units} + head_.shards - head_.shard) / head_.shards;
    if (finished_.size() != owned || end_ != size_) {
        refuse(fmt::format("it is damaged or cut short; copy it again, or bake --shard {}/{} again", head_.shard,
                           head_.shards));
    }
    file_.close();  // There may be more parts than a process can hold open.
}

tbk::Bytes Journal::read_record(std::uint64_t offset) {
    const auto read = [&](std::size_t count) {
        tbk::Bytes bytes(count);
        file_.read(reinterpret_cast<char*>(bytes.data()), static_cast<std::streamsize>(count));
        return bytes;
    };
    if (size_ - offset < record_frame_bytes) return {};
    file_.clear();
    file_.seekg(static_cast<std::streamoff>(offset));
    const tbk::Bytes frame = read(record_frame_bytes);
    tbk::ByteReader in(frame);
    const auto magic = in.next<std::array<char, 8>>();
    const auto sum = in.next<std::uint64_t>();
    const auto length = in.next<std::uint32_t>();
    if (magic != journal_magic || length > size_ - offset - record_frame_bytes) return {};
    tbk::Bytes content = read(length);
    if (!file_ || tbk::checksum(content) != sum) return {};
    return content;
}

tbk::Bytes Journal::require_record(std::uint64_t offset) {
    const bool opens = !file_.is_open();
    if (opens) file_.open(path_, std::ios::binary | std::ios::in);
    tbk::Bytes content = read_record(offset);
    if (opens) file_.close();
    if (content.empty()) throw Error(path_text(path_) + ": it changed while it was being read; run again");
    return content;
}

bool Journal::read_head() {
    std::error_code failure;
    size_ = file_size(path_, failure);
    if (failure) size_ = 0;
    file_.open(path_, std::ios::binary | std::ios::in);
    const tbk::Bytes content = read_record(0);
    if (content.empty()) return false;
    tbk::ByteReader in(content);
    naming_file(path_text(path_), [&] { transfer_journal_head(in, head_); });
    end_ = record_frame_bytes + content.size();
    return true;
}

void Journal::read_units() {
    for (tbk::Bytes content; !(content = read_record(end_)).empty(); end_ += record_frame_bytes + content.size()) {
        naming_file(path_text(path_), [&] {
            tbk::ByteReader in(content);
            const auto kind = in.next<RecordKind>();
            const auto number = in.next<std::uint32_t>();
            tbk::require(number < head_.units && head_.owns(number), "it holds work of another shard");
            Unit& unit = started_[number];
            if (kind == RecordKind::tile) {
                tbk::IndexEntry entry;
                transfer_index_entry(in, entry);
                unit.tiles[entry.tile.key] = {entry.tile, end_};
                return;
            }
            transfer_findings(in, unit.findings);
            finished_.insert(started_.extract(number));
        });
    }
    started_.clear();
}

void Journal::append(const tbk::Bytes& content) {
    const tbk::Bytes record = framed(content);
    if (file_) errno = 0;
    file_.seekp(static_cast<std::streamoff>(end_));
    file_.write(reinterpret_cast<const char*>(record.data()), static_cast<std::streamsize>(record.size()));
    if (!file_.flush()) throw journal_write_error(path_, {errno != 0 ? errno : EIO, std::generic_category()});
    size_ = end_ += record.size();
}

void Journal::add_tile(std::uint32_t unit, const EncodedTile& tile) {
    tbk::ByteWriter out;
    out(RecordKind::tile, unit);
    const tbk::IndexEntry entry{tile.tile};
    transfer_index_entry(out, entry);
    out.append(tile.bytes);
    const std::lock_guard lock(mutex_);
    started_[unit].tiles[tile.tile.key] = {tile.tile, end_};
    append(out.finish());
}

void Journal::finish_unit(std::uint32_t unit, std::vector<Finding> findings) {
    const std::lock_guard lock(mutex_);
    append(end_record(unit, findings));
    started_[unit].findings = std::move(findings);
    finished_.insert(started_.extract(unit));
}

tbk::Bytes Journal::bytes_of(const Entry& entry) {
    tbk::Bytes content = require_record(entry.offset);
    tbk::require(entry.tile.bytes <= content.size(), "a tile is longer than its record");
    content.erase(content.begin(), content.end() - entry.tile.bytes);
    return content;
}

void Journal::write_part(const WriteBytes& write) {
    write(framed(head_record(head_)));
    for (const auto& [number, unit] : finished_) {
        for (const auto& [key, entry] : unit.tiles) write(framed(require_record(entry.offset)));
        write(framed(end_record(number, unit.findings)));
    }
}

}  // namespace terrabake::world
