#include <cmath>

#include "core/texture.h"
#include "tbk/picture/block_planes.h"
#include "tbk/picture/mip_chain.h"
#include "tbk/picture/picture.h"
#include "tbk/sections/part.h"
#include "tbk/stored_form.h"

namespace terrabake::tbk {
namespace {

Texture read_blocks(ByteReader& in) {
    Texture texture;
    std::uint8_t level_count = 0;
    in(texture.format, level_count, texture.width, texture.height);
    if (const char* fault = texture_shape_fault(texture, level_count)) damaged(fault);
    for (std::size_t level = 0; level < level_count; ++level) {
        const std::span<const std::byte> planes = in.take(level_bytes(texture, level));
        join_blocks(texture.format, planes, texture.levels.emplace_back(planes.size()));
    }
    return texture;
}

}  // namespace

LoadedTexture load_texture(Container& container, SectionType type, std::size_t item, const LoadedTexture& relief) {
    if (!container.has(type, item)) return {};
    ByteReader in = container.open(type, item);
    const std::span<const std::byte> content = ByteReader(in).take_rest();
    const TextureCoding coding = container.version() > 1 ? in.next<TextureCoding>() : TextureCoding::blocks;
    LoadedTexture loaded;
    Texture& texture = loaded.texture;
    if (coding == TextureCoding::blocks) {
        texture = read_blocks(in);
    } else if (coding == TextureCoding::picture) {
        const PictureHeader header = read_picture_header(in);
        container.claim(memory_for(header));
        std::vector<Image> levels = read_picture_levels(in, header, in_turn);
        if (header.channels == ChannelCoding::webp_and_plane) loaded.picture = levels[0];
        texture = texture_with_mips(std::move(levels), header.format, in_turn);
        texture.stored = stored_form({content.begin(), content.end()}, memory_for(header), {&texture});
    } else {
        require(coding == TextureCoding::slopes_of_relief, "a texture's coding is unknown");
        const auto slopes = in.next<ReliefSlopes>();
        require(!relief.picture.pixels.empty(), "a texture is made from a relief that there is not");
        require(std::abs(slopes.gains[0]) <= 1e6F && std::abs(slopes.gains[1]) <= 1e6F, "a relief is too steep");
        container.claim(ReliefSlopes::memory_for(relief.picture));
        texture = slopes.texture(relief.picture, in_turn);
        texture.stored = stored_form({content.begin(), content.end()}, ReliefSlopes::memory_for(relief.picture),
                                     {&texture, &relief.texture});
    }
    in.finish();
    return loaded;
}

}  // namespace terrabake::tbk
