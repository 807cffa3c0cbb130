// Each float's bits, less those that a plane through three neighbours gives, in groups of one width: Lemire and
// Boytsov, "Decoding Billions of Integers per Second through Vectorization" (2015). Whole numbers end in zero bits,
// which a group leaves out too.
#include "field/tile_packing.h"

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

namespace terrabake {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr int packed_group = 32;
constexpr std::size_t word_slack = sizeof(std::uint64_t);  // Bits are moved a whole word at a time.

using PackedRow = std::array<std::uint32_t, packed_tile_side>;

// The sign becomes the lowest bit.
std::uint32_t folded_sign(std::int32_t value) {
    return static_cast<std::uint32_t>(value) << 1 ^ static_cast<std::uint32_t>(value >> 31);
}

char* pack_group(const std::uint32_t* residuals, char* out) {
    std::uint32_t any = 0;
    for (int i = 0; i < packed_group; ++i) any |= residuals[i];
    const int zeros = std::countr_zero(any) % 32;
    std::array<std::uint32_t, packed_group> values;
    any = 0;
    for (int i = 0; i < packed_group; ++i)
        any |= values[i] = folded_sign(static_cast<std::int32_t>(residuals[i]) >> zeros);
    const auto width = static_cast<int>(std::bit_width(any));
    *out++ = static_cast<char>(zeros);
    *out++ = static_cast<char>(width);
    std::uint64_t word = 0;
    int bits = 0;
    for (const std::uint32_t value : values) {
        word |= std::uint64_t{value} << bits;
        bits += width;
        std::memcpy(out, &word, sizeof word);
        out += bits >> 3;
        word >>= bits & ~7;
        bits &= 7;
    }
    return out;
}

// `sum` runs along the row, and makes each residual the difference to the sample above.
const char* unpack_group(const char* in, std::uint32_t& sum, std::uint32_t* row) {
    const unsigned zeros = static_cast<unsigned char>(*in++);
    const std::size_t width = static_cast<unsigned char>(*in++);
    const std::uint64_t mask = (std::uint64_t{1} << width) - 1;
    for (std::size_t i = 0; i < packed_group; ++i) {
        std::uint64_t word = 0;
        std::memcpy(&word, in + i * width / 8, sizeof word);
        const auto value = static_cast<std::uint32_t>(word >> i * width % 8 & mask);
        sum += (value >> 1 ^ (0 - (value & 1))) << zeros;
        row[i] += sum;
    }
    return in + width * packed_group / 8;
}

}  // namespace

std::vector<char> pack_tile(std::span<const float> heights) {
    std::vector<char> packed(heights.size_bytes() + 2 * heights.size() / packed_group + word_slack);
    char* out = packed.data();
    PackedRow above{};
    for (std::size_t first = 0; first < heights.size(); first += packed_tile_side) {
        PackedRow row;
        std::memcpy(row.data(), &heights[first], sizeof row);
        PackedRow residuals;
        residuals[0] = row[0] - above[0];
        for (int i = 1; i < packed_tile_side; ++i) residuals[i] = (row[i] - above[i]) - (row[i - 1] - above[i - 1]);
        for (int i = 0; i < packed_tile_side; i += packed_group) out = pack_group(&residuals[i], out);
        above = row;
    }
    return {packed.data(), out + word_slack};
}

void unpack_tile(std::span<const char> packed, std::span<float> heights) {
    const char* in = packed.data();
    PackedRow row{};
    for (std::size_t first = 0; first < heights.size(); first += packed_tile_side) {
        std::uint32_t sum = 0;
        for (int i = 0; i < packed_tile_side; i += packed_group) in = unpack_group(in, sum, &row[i]);
        std::memcpy(&heights[first], row.data(), sizeof row);
    }
}

}  // namespace terrabake
