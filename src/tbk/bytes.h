// Little-endian fields. The reader and the writer take the same calls, so one list of fields serves both.
#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <type_traits>
#include <vector>

namespace terrabake::tbk {

static_assert(std::endian::native == std::endian::little, "fields are copied as they lie in memory");

using Bytes = std::vector<std::byte>;

/// Throws the Error for a file that breaks a rule of the format.
[[noreturn]] void damaged(std::string_view cause);

inline void require(bool condition, const char* cause_if_not) {
    if (!condition) damaged(cause_if_not);
}

class ByteWriter {
public:
    template <class... Fields>
    void operator()(const Fields&... fields) {
        static_assert((std::is_trivially_copyable_v<Fields> && ...));
        (append(std::as_bytes(std::span(&fields, 1))), ...);
    }

    /// A 32-bit count, then the elements.
    template <class List>
    void list(const List& elements) {
        (*this)(static_cast<std::uint32_t>(elements.size()));
        append(std::as_bytes(std::span(elements.data(), elements.size())));
    }

    /// A 32-bit count, then what `transfer` makes of each element.
    template <class List, class Transfer>
    void records(const List& elements, std::size_t /*limit*/, Transfer transfer) {
        (*this)(static_cast<std::uint32_t>(elements.size()));
        for (const auto& element : elements) transfer(element);
    }

    void append(std::span<const std::byte> bytes) {
        if (!bytes.empty()) std::memcpy(grow(bytes.size()).data(), bytes.data(), bytes.size());
    }

    /// Appends zeros for the caller to fill.
    std::span<std::byte> grow(std::size_t count);

    void reserve(std::size_t count) { bytes_.reserve(count); }
    Bytes finish() { return std::move(bytes_); }

private:
    Bytes bytes_;
};

/// Refuses to read past the end, and takes no more memory than the bytes that it reads.
class ByteReader {
public:
    explicit ByteReader(std::span<const std::byte> bytes) : rest_(bytes) {}

    template <class... Fields>
    void operator()(Fields&... fields) {
        (read(fields), ...);
    }

    template <class Field>
    Field next() {
        Field field{};
        read(field);
        return field;
    }

    template <class List>
    void list(List& elements) {
        const std::span<const std::byte> bytes = take(std::uint64_t{next<std::uint32_t>()} * sizeof(elements[0]));
        elements.resize(bytes.size() / sizeof(elements[0]));
        if (!bytes.empty()) std::memcpy(elements.data(), bytes.data(), bytes.size());
    }

    template <class List, class Transfer>
    void records(List& elements, std::size_t limit, Transfer transfer) {
        const auto count = next<std::uint32_t>();
        require(count <= limit, "a list is longer than the format allows");
        for (std::uint32_t i = 0; i < count; ++i) transfer(elements.emplace_back());
    }

    std::span<const std::byte> take(std::uint64_t count) {
        require(count <= rest_.size(), "a section ends too soon");
        const std::span<const std::byte> bytes = rest_.first(static_cast<std::size_t>(count));
        rest_ = rest_.subspan(bytes.size());
        return bytes;
    }

    std::span<const std::byte> take_list() { return take(next<std::uint32_t>()); }
    std::span<const std::byte> take_rest() { return take(rest_.size()); }

    void finish() const { require(rest_.empty(), "a section has bytes left over"); }

private:
    template <class Field>
    void read(Field& field) {
        static_assert(std::is_trivially_copyable_v<Field>);
        std::memcpy(&field, take(sizeof field).data(), sizeof field);
    }

    void read(bool& field) {
        const auto byte = next<std::uint8_t>();
        require(byte <= 1, "a flag is neither 0 nor 1");
        field = byte == 1;
    }

    std::span<const std::byte> rest_;
};

}  // namespace terrabake::tbk
