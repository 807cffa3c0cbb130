// PGM and PPM. stb_image swaps the bytes of 16-bit files in some versions and not in others, and reads no text ones.
// Once the header has been read to check the file's length, the pixels follow it as they are.
#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "read/images.h"
#include "read/text.h"

namespace terrabake {
namespace {

std::uint32_t take_pnm_number(std::string_view& text, std::uint32_t most) {
    std::string_view word = take_word(text);
    while (word.starts_with('#')) {
        text.remove_prefix(std::min(text.find_first_of("\r\n"), text.size()));
        word = take_word(text);
    }
    // The last number too is followed by a blank, which tells it from one that has lost its last digits.
    if (text.empty()) refuse_cut_file();
    std::uint32_t value = 0;
    const auto [end, failure] = std::from_chars(word.data(), word.data() + word.size(), value);
    if (failure != std::errc() || end != word.data() + word.size() || value > most) {
        throw Error(fmt::format("{} is not a whole number up to {}; save the image again", quoted_word(word), most));
    }
    return value;
}

}  // namespace

Pixels decode_pnm(Bytes file, const SizeCheck& check_size) {
    std::string_view text = text_of(file);
    const std::string_view magic = take_word(text);
    const bool is_colour = magic == "P3" || magic == "P6";
    const bool is_text = magic == "P2" || magic == "P3";
    const std::uint32_t width = take_pnm_number(text, 0xFFFFFFFF);
    const std::uint32_t height = take_pnm_number(text, 0xFFFFFFFF);
    check_size(width, height);
    const std::uint32_t white = take_pnm_number(text, 0xFFFF);
    const std::size_t value_bytes = white > 0xFF ? 2 : 1;

    Pixels pixels{.format = is_colour ? "PPM" : "PGM",
                  .width = static_cast<int>(width),
                  .height = static_cast<int>(height),
                  .channels = is_colour ? 3 : 1,
                  .bits = 8 * static_cast<int>(value_bytes),
                  .big_endian = true};
    pixels.row_bytes = value_bytes * pixels.channels * width;
    const std::size_t bytes = pixels.row_bytes * height;
    if (text.size() <= bytes) refuse_cut_file();
    const std::shared_ptr<std::uint8_t> data = pixel_buffer(bytes);
    if (is_text) {
        for (std::uint8_t* out = data.get(); out != data.get() + bytes;) {
            const std::uint32_t value = take_pnm_number(text, white);
            if (value_bytes == 2) *out++ = static_cast<std::uint8_t>(value >> 8);
            *out++ = static_cast<std::uint8_t>(value);
        }
    } else {
        // One blank ends the header, but a writer on Windows may have made it two.
        const bool crlf = text.starts_with("\r\n") && text.size() == bytes + 2;
        std::copy_n(text.begin() + (crlf ? 2 : 1), bytes, data.get());
    }
    pixels.data = data;
    return pixels;
}

}  // namespace terrabake
