// OpenEXR, through its own library.
#include <IexBaseExc.h>
#include <ImfAttribute.h>
#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <new>
#include <vector>

#include "core/limits.h"
#include "core/units.h"
#include "read/grids.h"
#include "read/pixels.h"
#include "read/text.h"

namespace terrabake {
namespace {

// DWAB's, the most of any compression.
constexpr int tallest_exr_block = 256;

class ExrStream : public Imf::IStream {
public:
    explicit ExrStream(Bytes file) : Imf::IStream(""), file_(file) {}

    bool read(char* bytes, int count) override {
        if (count < 0 || offset_ > file_.size() || static_cast<std::uint64_t>(count) > file_.size() - offset_) {
            throw Iex::InputExc("It ends too soon.");
        }
        std::copy_n(text_of(file_).data() + offset_, count, bytes);
        offset_ += count;
        return offset_ < file_.size();
    }
    std::uint64_t tellg() override { return offset_; }
    void seekg(std::uint64_t offset) override { offset_ = offset; }

private:
    Bytes file_;
    std::uint64_t offset_ = 0;
};

// The library reads a type that it knows whatever its length says, and must stay in step with the check below.
void check_exr_attribute(std::string_view type, Bytes value, int version) {
    Imf::staticInitialize();
    if (!Imf::Attribute::knownType(std::string(type).c_str())) return;
    const std::unique_ptr<Imf::Attribute> attribute(Imf::Attribute::newAttribute(std::string(type).c_str()));
    ExrStream stream(value);
    attribute->readValueFrom(stream, static_cast<int>(value.size()), version);
    if (stream.tellg() != value.size()) throw Iex::InputExc("An attribute has the wrong length.");
}

// The library allocates whatever an attribute's length or a part's size claims, before it reads either.
void check_exr_claims(Bytes file, const SizeCheck& check_size) {
    constexpr std::uint32_t multi_part = 0x1000;
    const std::uint32_t version = little_endian_at(file, 4, 4);
    const bool has_parts = (version & multi_part) != 0;
    std::uint64_t offset = 8;
    const auto take_name = [&] {
        const std::string_view rest = text_of(file).substr(offset);
        const Bytes name = part_of(file, offset, std::min(rest.find('\0'), rest.size()) + 1);
        offset += name.size();
        return text_of(name.first(name.size() - 1));
    };
    do {
        for (std::string_view name = take_name(); !name.empty(); name = take_name()) {
            const std::string_view type = take_name();
            const Bytes value = part_of(file, offset + 4, little_endian_at(file, offset, 4));
            offset += 4 + value.size();
            check_exr_attribute(type, value, static_cast<int>(version));
            const auto number = [&](int i) -> std::int64_t {
                return static_cast<std::int32_t>(little_endian_at(value, 4ULL * i, 4));
            };
            if (name == "dataWindow") check_size(number(2) - number(0) + 1, number(3) - number(1) + 1);
        }
    } while (has_parts && big_endian_at(file, offset, 1) != 0);
}

// The library unpacks a block of every channel to read any one.
void check_exr_blocks(const Imf::Header& header, std::int64_t columns) {
    double samples = 1.0 * tallest_exr_block * static_cast<double>(columns);
    if (header.hasTileDescription()) {
        const Imf::TileDescription& tiles = header.tileDescription();
        samples = std::max<double>(tiles.xSize, static_cast<double>(columns)) * tiles.ySize;
    }
    int channels = 0;
    for (auto channel = header.channels().begin(); channel != header.channels().end(); ++channel) ++channels;
    if (samples * channels > limits::grid_samples / 2.0) {
        throw Error("its blocks are too large to read; save it again with fewer channels or smaller tiles");
    }
}

// By its whole name, or else by the last part of a layer's, as in "ViewLayer.Combined.R". Empty if there is none.
std::string find_exr_channel(const Imf::ChannelList& channels, const std::string& name) {
    std::string found;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) {
        const std::string candidate = lower_case(channel.name());
        if (candidate == name) return channel.name();
        if (found.empty() && candidate.ends_with('.' + name)) found = channel.name();
    }
    return found;
}

std::string grey_exr_channel(const Imf::ChannelList& channels) {
    int count = 0;
    for (auto channel = channels.begin(); channel != channels.end(); ++channel) ++count;
    if (count == 1) return channels.begin().name();
    for (const char* name : {"y", "height", "z", "v", "r"}) {
        if (std::string found = find_exr_channel(channels, name); !found.empty()) return found;
    }
    throw Error("none of its channels is named R, Y, Z or height; save it as RGB or with one channel");
}

// Rows of the named channels as floats, one whole plane after another. Row 0 is the data window's first.
void read_exr_rows(Imf::InputPart& part, const std::vector<std::string>& names, int top, int rows,
                   std::vector<float>& planes) {
    Imath::Box2i window = part.header().dataWindow();
    window.min.y += top;
    window.max.y = window.min.y + (rows - 1);
    const std::size_t plane = static_cast<std::size_t>(window.size().x + 1) * rows;
    planes.resize(plane * names.size());
    Imf::FrameBuffer buffer;
    for (std::size_t i = 0; i < names.size(); ++i) {
        buffer.insert(names[i], Imf::Slice::Make(Imf::FLOAT, &planes[i * plane], window));
    }
    part.setFrameBuffer(buffer);
    part.readPixels(window.min.y, window.max.y);
}

Source read_exr_part(Imf::InputPart& part, std::optional<Channel> channel, Remarks& remarks) {
    const Imf::ChannelList& channels = part.header().channels();
    const std::array<std::string, 4> rgba{find_exr_channel(channels, "r"), find_exr_channel(channels, "g"),
                                          find_exr_channel(channels, "b"), find_exr_channel(channels, "a")};
    if (channel == Channel::a && rgba[3].empty()) refuse_missing_alpha();
    const std::string& named = rgba.at(channel == Channel::luma ? 0 : static_cast<int>(channel.value_or(Channel::r)));
    std::vector<std::string> names{named.empty() ? grey_exr_channel(channels) : named};
    const bool mixes =
        !rgba[0].empty() && !rgba[1].empty() && !rgba[2].empty() && (!channel || channel == Channel::luma);
    if (mixes) names = {rgba[0], rgba[1], rgba[2]};
    for (const std::string& name : names) {
        if (channels[name].xSampling != 1 || channels[name].ySampling != 1) {
            throw Error("its heights are in a subsampled channel; save it as RGB or with one channel");
        }
    }

    const Imath::V2i size = part.header().dataWindow().size() + Imath::V2i(1);
    std::vector<float> planes;
    // A file that claims more than it holds fails here, before memory is taken for all of it.
    read_exr_rows(part, names, size.y - 1, 1, planes);
    const Imf::PixelType type = channels[names[0]].type;
    const int bits = type == Imf::HALF ? 16 : 32;
    Source source{.format = "EXR",
                  .field = blank_field(size.x, size.y),
                  .sample_type = fmt::format("{}-bit{}", bits, type == Imf::UINT ? "" : " float"),
                  .bits = bits};
    bool coloured = false;
    for (int top = 0; top < size.y; top += tallest_exr_block) {
        read_exr_rows(part, names, top, std::min(tallest_exr_block, size.y - top), planes);
        const std::size_t plane = planes.size() / names.size();
        float* heights = &source.field.at(0, top);
        std::copy_n(planes.begin(), plane, heights);
        for (std::size_t i = 0; mixes && i < plane; ++i) {
            const float red = planes[i];
            const float green = planes[plane + i];
            const float blue = planes[2 * plane + i];
            // Grey that has been through colour management differs in its last digits.
            coloured |= std::max(std::abs(red - green), std::abs(red - blue)) > 1e-3F * std::max(std::abs(red), 1.0F);
            if (channel) heights[i] = to_sample(luma_of(red, green, blue));
        }
    }
    if (coloured && !channel) {
        remarks.warnings.emplace_back("its channels differ, and red is read as height; choose with --channel");
    }
    return source;
}

}  // namespace

Raster decode_exr(Bytes file, std::optional<Channel> channel, const SizeCheck& check_size, Remarks& remarks) {
    try {
        check_exr_claims(file, check_size);
        ExrStream stream(file);
        Imf::MultiPartInputFile parts(stream, 0, false);
        const Imf::Header& header = parts.header(0);
        if (header.hasType() && Imf::isDeepData(header.type())) {
            throw Error("a deep EXR has no one height to a pixel; flatten it");
        }
        const Imath::V2i size = header.dataWindow().size() + Imath::V2i(1);
        check_size(size.x, size.y);
        check_exr_blocks(header, size.x);
        if (parts.parts() > 1) {
            remarks.warnings.push_back(fmt::format(
                "it has {} parts, and the first is read; to use another, save that one alone", parts.parts()));
        }
        Imf::InputPart part(parts, 0);
        return {read_exr_part(part, channel, remarks)};
    } catch (const Error&) {
        throw;
    } catch (const std::bad_alloc&) {
        throw;
    } catch (const std::exception& failure) {
        // The cause follows the file's name, which is empty.
        std::string_view reason = failure.what();
        if (const std::size_t name = reason.rfind("\"\". "); name != std::string_view::npos)
            reason.remove_prefix(name + 4);
        throw Error(fmt::format("this EXR is cut short or damaged ({}); save or copy it again", one_line(reason)));
    }
}

}  // namespace terrabake
