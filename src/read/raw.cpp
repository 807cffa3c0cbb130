// Headerless grids, as Unity, Unreal, Gaea and World Machine exchange them.
#include <fmt/format.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <functional>
#include <memory>
#include <vector>

#include "platform/file.h"
#include "read/companions.h"
#include "read/grids.h"

namespace terrabake {
namespace {

using RawType = RawLayout::Type;

// On disk or in memory. Any threads may read at once.
struct RawFile {
    std::uint64_t size;
    std::function<void(std::uint64_t offset, std::span<std::byte> bytes)> read;
};

struct RawTypeFacts {
    const char* name;
    const char* description;
    int bytes;
};

const RawTypeFacts& facts_of(RawType type) {
    static constexpr std::array<RawTypeFacts, 4> facts{
        {{"u8", "8-bit", 1}, {"u16", "16-bit", 2}, {"i16", "16-bit signed", 2}, {"f32", "32-bit float", 4}}};
    return facts.at(static_cast<std::size_t>(type));
}

std::string layout_text(const RawLayout& layout) {
    const char* order = layout.big_endian ? "be" : "le";
    return fmt::format("{}x{}:{}{}", layout.columns, layout.rows, facts_of(layout.type).name,
                       layout.type == RawType::u8 ? "" : order);
}

void decode_raw_row(const RawFile& file, const RawLayout& layout, std::int64_t row, std::int64_t left,
                    std::span<float> heights) {
    const int bytes = facts_of(layout.type).bytes;
    std::vector<std::byte> in(heights.size() * bytes);
    file.read(static_cast<std::uint64_t>(row * layout.columns + left) * bytes, in);
    const int flip = layout.big_endian ? bytes - 1 : 0;
    const auto byte = [&](int column, int place) {
        return std::to_integer<std::uint32_t>(in[column * bytes + (place ^ flip)]) << 8 * place;
    };
    for (int i = 0; i < std::ssize(heights); ++i) {
        if (layout.type == RawType::u8) {
            heights[i] = static_cast<float>(byte(i, 0));
        } else if (layout.type == RawType::u16) {
            heights[i] = static_cast<float>(byte(i, 0) | byte(i, 1));
        } else if (layout.type == RawType::i16) {
            heights[i] = static_cast<std::int16_t>(byte(i, 0) | byte(i, 1));
        } else {
            heights[i] = std::bit_cast<float>(byte(i, 0) | byte(i, 1) | byte(i, 2) | byte(i, 3));
        }
    }
}

std::optional<RawLayout> square_of(std::uint64_t file_bytes, RawType type) {
    const int bytes = facts_of(type).bytes;
    const auto side = static_cast<int>(std::lround(std::sqrt(static_cast<double>(file_bytes) / bytes)));
    if (static_cast<std::uint64_t>(side) * side * bytes != file_bytes) return std::nullopt;
    return RawLayout{side, side, type, false};
}

// A square of floats is as long as a square of bytes twice as wide, and as two squares of 16-bit samples. Terrain is
// smooth, so in the right reading a sample's highest byte, be that its first or its last, is much like the next one's.
RawType likeliest_type(const RawFile& whole) {
    // Of a long file, runs from all over it.
    constexpr std::uint64_t runs = 256;
    constexpr std::uint64_t run_bytes = 1 << 16;
    std::vector<std::byte> file(std::min(whole.size, runs * run_bytes));
    const std::uint64_t stride = std::max(whole.size / runs / 4 * 4, run_bytes);
    for (std::uint64_t i = 0; i * run_bytes < file.size(); ++i) {
        whole.read(i * stride, {&file[i * run_bytes], std::min<std::uint64_t>(run_bytes, file.size() - i * run_bytes)});
    }
    const auto unlikeness = [&](RawType type) {
        const std::size_t size = facts_of(type).bytes;
        const auto change = [&](std::size_t i) {
            return std::abs(std::to_integer<int>(file[i]) - std::to_integer<int>(file[i - size]));
        };
        std::uint64_t first = 0;
        std::uint64_t last = 0;
        for (std::size_t i = size; i + size <= file.size(); i += size) {
            first += change(i);
            last += change(i + size - 1);
        }
        return std::min(first, last) * size;
    };
    constexpr std::size_t fewest_telling_bytes = 64;
    RawType best = RawType::u8;
    for (const RawType type : {RawType::u16, RawType::f32}) {
        if (file.size() >= fewest_telling_bytes && 3 * unlikeness(type) < unlikeness(best)) best = type;
    }
    return best;
}

// The summed steps between neighbours, on some rows from all over the grid.
double roughness_of(const RawFile& file, const RawLayout& layout) {
    std::vector<float> heights(layout.columns);
    double sum = 0;
    for (int row = 0; row < layout.rows; row += layout.rows / 256 + 1) {
        decode_raw_row(file, layout, row, 0, heights);
        for (int i = 1; i < layout.columns; ++i) {
            const float step = std::abs(heights[i] - heights[i - 1]);
            if (std::isfinite(step)) sum += step;
        }
    }
    return sum;
}

// The other reading is offered and not taken, since a mask or a cliff can look smoother in a reading that is wrong.
void warn_of_smoother_reading(const RawFile& file, const RawLayout& layout, Remarks& remarks) {
    std::vector<RawLayout> others{{layout.columns, layout.rows, layout.type, true}};
    if (layout.type == RawType::u16) {
        others.push_back({layout.columns, layout.rows, RawType::i16, false});
        others.push_back({layout.columns, layout.rows, RawType::i16, true});
    }
    // Bytes that are wrongly swapped into tiny floats are smooth only in that they are all nearly zero.
    double best = roughness_of(file, layout) / 4;
    const RawLayout* smoother = nullptr;
    for (const RawLayout& other : others) {
        const double roughness = roughness_of(file, other);
        if (roughness < best && roughness > 1e-6) {
            best = roughness;
            smoother = &other;
        }
    }
    if (!smoother) return;
    remarks.warnings.push_back(
        fmt::format("it is read as {0}, but is much smoother as {1}; if that is what it holds, give --raw {1}",
                    layout_text(layout), layout_text(*smoother)));
}

RawLayout infer_layout(const RawFile& file, std::string_view extension, const SizeCheck& check_size, Remarks& remarks) {
    RawType type = RawType::u16;
    if (extension == ".r8") type = RawType::u8;
    if (extension == ".r32") type = RawType::f32;
    if (extension == ".raw" && square_of(file.size, RawType::u8)) type = likeliest_type(file);
    const std::optional<RawLayout> layout = square_of(file.size, type);
    if (!layout) {
        throw Error(fmt::format("its {} bytes are no square of {} samples; give its shape, as in --raw 1024x512:{}",
                                file.size, facts_of(type).description,
                                type == RawType::u8 ? "u8" : std::string(facts_of(type).name) + "le"));
    }
    check_size(layout->columns, layout->rows);
    remarks.inferences.push_back({"raw_layout", layout_text(*layout),
                                  fmt::format("it is taken as {}, by its extension and length", layout_text(*layout)),
                                  "--raw"});
    warn_of_smoother_reading(file, *layout, remarks);
    return *layout;
}

Raster raw_raster(const RawFile& file, std::string_view extension, const std::optional<RawLayout>& given,
                  const SizeCheck& check_size, Remarks& remarks) {
    const RawLayout layout = given ? *given : infer_layout(file, extension, check_size, remarks);
    const RawTypeFacts& facts = facts_of(layout.type);
    check_size(layout.columns, layout.rows);
    const std::uint64_t bytes = static_cast<std::uint64_t>(layout.columns) * layout.rows * facts.bytes;
    if (bytes != file.size) {
        throw Error(fmt::format("it has {} bytes, and --raw {} needs {}; correct --raw", file.size, layout_text(layout),
                                bytes));
    }
    Source source{.format = "raw",
                  .field = {layout.columns, layout.rows},
                  .sample_type = facts.description,
                  .bits = 8 * facts.bytes,
                  .level = layout.type == RawType::f32 ? 0.0 : 1.0};
    const auto read_part = [file, layout](const Window& window, Remarks&) {
        Heightfield field = blank_window(window);
        tbb::parallel_for(0, field.rows, [&](int row) {
            decode_raw_row(file, layout, window.top + row, window.left, std::span(&field.at(0, row), field.columns));
        });
        return field;
    };
    return {.source = std::move(source), .read_part = read_part};
}

}  // namespace

Raster decode_raw(Bytes file, std::string_view extension, const std::optional<RawLayout>& given,
                  const SizeCheck& check_size, Remarks& remarks) {
    const auto read = [file](std::uint64_t offset, std::span<std::byte> bytes) {
        std::ranges::copy(part_of(file, offset, bytes.size()), bytes.begin());
    };
    return raw_raster({file.size(), read}, extension, given, check_size, remarks);
}

Raster open_raw(const std::filesystem::path& path, const std::optional<RawLayout>& given, const SizeCheck& check_size,
                Remarks& remarks) {
    const auto file = std::make_shared<const platform::File>(platform::File::open_to_read(path));
    const auto read = [file](std::uint64_t offset, std::span<std::byte> bytes) {
        if (file->read_at(offset, {reinterpret_cast<char*>(bytes.data()), bytes.size()}) != bytes.size())
            refuse_cut_file();
    };
    return raw_raster({std::filesystem::file_size(path), read}, extension_of(path), given, check_size, remarks);
}

}  // namespace terrabake
