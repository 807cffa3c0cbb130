#include <gtest/gtest.h>

#include <cstring>
#include <limits>

#include "core/geometry.h"
#include "support/remarks.h"
#include "support/scratch_folder.h"
#include "tbk/decode/container.h"
#include "tbk/encode/sections.h"
#include "tbk/fields.h"
#include "tbk/overlaid_terrain.h"
#include "tbk/section_table.h"
#include "tbk/writer.h"

namespace terrabake::test {
namespace {

using tbk::Bytes;

const Bytes& sound_file() {
    static const Bytes file = encode_tbk(dressed_terrain(), nullptr, 1);
    return file;
}

const Bytes& overlaid_file() {
    static const Bytes file = encode_tbk(overlaid_terrain());
    return file;
}

std::string refusal_of(std::span<const std::byte> file) {
    return error_from([&] { decode_tbk(file); });
}

// A sound file taken apart, to be changed and put together again with checksums that agree.
class Forgery {
public:
    explicit Forgery(const Bytes& sound = sound_file()) {
        tbk::Container container(sound, tbk::is_known);
        version_ = container.version();
        for (tbk::TableEntry entry : container.table()) {
            const std::span<const std::byte> content = container.open(entry.type, entry.item).take_rest();
            entry.compression = tbk::Compression::none;
            sections.push_back({entry, {content.begin(), content.end()}});
        }
    }

    tbk::StoredSection& section(std::string_view type) {
        return *std::ranges::find(sections, tbk::section_type(type), [](const auto& s) { return s.entry.type; });
    }

    template <class Field>
    void set(std::string_view type, std::size_t offset, Field value) {
        std::memcpy(&section(type).bytes.at(offset), &value, sizeof value);
    }

    // Stores the plain fields of a terrain that the writer would refuse.
    void describe(const Terrain& terrain) {
        tbk::ByteWriter description;
        tbk::DescriptionPart::transfer(description, terrain);
        section("INFO").bytes = description.finish();
        tbk::ByteWriter chunk_list;
        tbk::transfer_chunk_list(chunk_list, terrain.geometry);
        section("GEOM").bytes = chunk_list.finish();
        tbk::ByteWriter tuft;
        tbk::GrassPart::transfer(tuft, terrain.grass);
        tuft(static_cast<std::uint32_t>(terrain.grass.instances.size()));
        section("TUFT").bytes = tuft.finish();
    }

    Bytes file() {
        for (auto& [entry, bytes] : sections) {
            entry.stored_bytes = static_cast<std::uint32_t>(bytes.size());
            if (entry.compression == tbk::Compression::none) entry.content_bytes = entry.stored_bytes;
            entry.checksum = tbk::checksum(bytes);
        }
        return tbk::assemble_file(sections, version_);
    }

    std::vector<tbk::StoredSection> sections;

private:
    std::uint32_t version_ = 0;
};

bool is_safe_to_draw(const Terrain& terrain) {
    const Geometry& geometry = terrain.geometry;
    bool safe = list_triangles(geometry).size() == triangle_count(geometry);
    for (const Chunk& chunk : geometry.chunks) {
        safe = safe && chunk.first_vertex + chunk.vertex_count <= geometry.vertices.size();
        for_each_triangle(geometry, chunk, [&](const Triangle& corners) {
            safe = safe && std::max({corners[0], corners[1], corners[2]}) < chunk.first_vertex + chunk.vertex_count;
        });
    }
    for (const std::uint16_t index : terrain.grass.indices) safe = safe && index < terrain.grass.vertices.size();
    return safe;
}

TEST(Damage, EveryFlippedBitIsRefused) {
    Bytes file = sound_file();
    for (std::size_t bit = 0; bit < 8 * file.size(); ++bit) {
        const auto mask = static_cast<std::byte>(1 << bit % 8);
        file[bit / 8] ^= mask;
        ASSERT_TRUE(mentions(refusal_of(file), {bit < 64 ? "not a .tbk file" : "checksum"})) << bit;
        file[bit / 8] ^= mask;
    }
}

TEST(Damage, EveryCutAndAnyTailIsRefused) {
    Bytes file = sound_file();
    EXPECT_TRUE(mentions(refusal_of({}), {"not a .tbk file"}));
    for (std::size_t size = 1; size < file.size(); ++size) {
        ASSERT_TRUE(mentions(refusal_of(std::span(file).first(size)), {"cut short"})) << size;
    }
    file.emplace_back();
    EXPECT_TRUE(mentions(refusal_of(file), {"past its end"}));
}

TEST(Damage, AnErrorNamesTheFile) {
    const ScratchFolder folder;
    const auto path = folder.write("hill.tbk", "v 0 0 0\n");
    EXPECT_TRUE(mentions(error_from([&] { read_tbk(path); }), {"hill.tbk: ", "not a .tbk file", "terrabake bake"}));
}

TEST(Damage, ANewerVersionIsToldFromDamage) {
    Bytes file = sound_file();
    file[8] = std::byte{3};
    const std::uint64_t sum = tbk::checksum(std::span(file).first(32));
    std::memcpy(&file[32], &sum, sizeof sum);
    EXPECT_TRUE(mentions(refusal_of(file), {"format version 3", "update"}));
}

TEST(Damage, AnUnknownSectionIsSkippedButVerified) {
    Forgery forgery;
    const tbk::TableEntry entry{tbk::section_type("NEXT"), 0, tbk::Compression{77}, 0, 0xFFFFFFFF};
    forgery.sections.push_back({entry, Bytes(9)});
    std::reverse(forgery.sections.begin(), forgery.sections.end());
    Bytes file = forgery.file();
    EXPECT_TRUE(decode_tbk(file) == dressed_terrain());
    file[tbk::header_bytes + forgery.sections.size() * tbk::table_entry_bytes] = std::byte{1};
    EXPECT_TRUE(mentions(refusal_of(file), {"checksum of section NEXT 0"}));
}

TEST(Damage, AnUnknownSectionIsSavedAgainUnlessItCannotBeSkipped) {
    Forgery forgery(overlaid_file());
    forgery.sections.push_back({{tbk::section_type("NEXT"), 7}, Bytes(9, std::byte{5})});
    EXPECT_TRUE(encode_tbk(decode_tbk(forgery.file())).size() == overlaid_file().size() + tbk::table_entry_bytes + 9);
    const Bytes again = encode_tbk(decode_tbk(forgery.file()));
    tbk::Container container(again, [](tbk::SectionType, std::uint32_t) { return true; });
    EXPECT_TRUE(std::ranges::equal(container.open(tbk::section_type("NEXT"), 7).take_rest(), Bytes(9, std::byte{5})));

    forgery.sections.back().entry.if_unknown = tbk::IfUnknown::refuse;
    EXPECT_TRUE(mentions(refusal_of(forgery.file()), {"needs section NEXT 7", "update"}));
}

TEST(Damage, OneSectionOpensWhateverTheOthersHold) {
    Bytes file = overlaid_file();
    file.back() ^= std::byte{1};
    tbk::Container container(file, tbk::is_known);
    EXPECT_EQ(container.open(tbk::section_type("PLAC")).next<double>(), 25000);
    const tbk::TableEntry last = container.table().back();
    EXPECT_TRUE(mentions(error_from([&] { container.open(last.type, last.item); }), {"checksum"}));
}

TEST(Damage, OverlaysAndThePlaceAreHeldToTheirRules) {
    static constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    const std::vector<std::pair<std::string, void (*)(Terrain&)>> cases{
        {"scale", [](Terrain& t) { t.place->exaggeration = 0; }},
        {"no grid",
         [](Terrain& t) {
             t.place->nodes = {1, 4};
         }},
        {"no grid", [](Terrain& t) { t.place->coordinates.pop_back(); }},
        {"coordinate is not finite", [](Terrain& t) { t.place->coordinates[1][0] = nan; }},
        {"indices", [](Terrain& t) { t.water.indices[2] = 3; }},
        {"no map", [](Terrain& t) { t.water.map = {}; }},
        {"wrong for its use", [](Terrain& t) { t.drape = t.water.map; }},
        {"contours", [](Terrain& t) { t.contours.bold_every = 0; }},
        {"markings", [](Terrain& t) { t.markings.vertices[0].offset[1] = nan; }},
    };
    const Terrain sound = overlaid_terrain();
    for (const auto& [cause, spoil] : cases) {
        Terrain terrain = sound;
        spoil(terrain);
        EXPECT_TRUE(mentions(error_from([&] { encode_tbk(terrain); }), {cause}));
    }
}

TEST(Damage, FieldsAreValidatedWhereTheChecksumsAgree) {
    static constexpr float nan = std::numeric_limits<float>::quiet_NaN();
    static constexpr float infinity = std::numeric_limits<float>::infinity();
    const std::vector<std::pair<std::string, void (*)(Terrain&)>> cases{
        {"kind of mesh", [](Terrain& t) { t.mesh_kind = MeshKind{3}; }},
        {"not finite", [](Terrain& t) { t.size[1] = nan; }},
        {"negative", [](Terrain& t) { t.max_error = -1; }},
        {"longer than the format allows", [](Terrain& t) { t.layers.resize(5); }},
        {"belongs to nothing", [](Terrain& t) { t.layers.clear(); }},
        {"kind of a layer", [](Terrain& t) { t.layers[1].kind = LayerKind{2}; }},
        {"tile size", [](Terrain& t) { t.layers[0].tile_size = 0; }},
        {"tint", [](Terrain& t) { t.layers[0].tint[2] = infinity; }},
        {"UTF-8", [](Terrain& t) { t.layers[0].name = "N\xE9v\xE9"; }},
        {"UTF-8", [](Terrain& t) { t.layers[0].name = "\xC0\x80"; }},
        {"UTF-8", [](Terrain& t) { t.layers[0].name = "\xED\xA0\x80"; }},
        {"UTF-8", [](Terrain& t) { t.layers[0].name = "\xF0\x9F\x8C"; }},
        {"lattice", [](Terrain& t) { t.geometry.lattice.step[0] = 0; }},
        {"lattice", [](Terrain& t) { t.geometry.lattice.origin[2] = infinity; }},
        {"no box", [](Terrain& t) { t.geometry.chunks[0].bounds.low[0] = nan; }},
        {"bounds miss", [](Terrain& t) { t.geometry.chunks[0].bounds.high[1] -= 0.01F; }},
        {"bounds miss", [](Terrain& t) { t.geometry.chunks[1].bounds.low[2] += 0.01F; }},
        {"triangle count", [](Terrain& t) { ++t.geometry.chunks[0].triangle_count; }},
        {"too many vertices", [](Terrain& t) { t.geometry.chunks[0].vertex_count = 65536; }},
        {"vertex count is wrong", [](Terrain& t) { ++t.geometry.chunks[0].vertex_count; }},
        {"more indices than it says", [](Terrain& t) { --t.geometry.chunks[0].index_count; }},
        {"CHNK 3 is missing", [](Terrain& t) { t.geometry.chunks.emplace_back(); }},
        {"index of the tuft", [](Terrain& t) { t.grass.indices[1] = 3; }},
        {"whole triangles", [](Terrain& t) { t.grass.indices.pop_back(); }},
        {"vertex of the tuft", [](Terrain& t) { t.grass.vertices[0].uv[0] = nan; }},
        {"scales", [](Terrain& t) { t.grass.scale_range[1] = nan; }},
    };
    for (const auto& [cause, spoil] : cases) {
        Terrain terrain = dressed_terrain();
        spoil(terrain);
        Forgery forgery;
        forgery.describe(terrain);
        EXPECT_TRUE(mentions(refusal_of(forgery.file()), {"damaged", cause}));
    }
}

TEST(Damage, SectionsAreValidatedWhereTheChecksumsAgree) {
    const std::vector<std::pair<std::string, void (*)(Forgery&)>> cases{
        {"format is unknown", [](Forgery& f) { f.set("MAPS", 0, std::uint8_t{7}); }},
        // BC3's blocks are as long as BC5's.
        {"wrong for its use", [](Forgery& f) { f.set("MAPS", 0, TextureFormat::bc3); }},
        {"wrong for its use",
         [](Forgery& f) {
             f.set("MAPS", 0, TextureFormat::bc4);
             Bytes& bytes = f.section("MAPS").bytes;
             bytes.resize(10 + (bytes.size() - 10) / 2);
         }},
        {"too many levels", [](Forgery& f) { f.set("MAPS", 1, std::uint8_t{5}); }},
        {"multiple of 4", [](Forgery& f) { f.set("MAPS", 2, std::uint32_t{13}); }},
        {"ends too soon", [](Forgery& f) { f.set("MAPS", 2, std::uint32_t{16384}); }},
        {"coding is unknown", [](Forgery& f) { f.set("CHNK", 0, std::uint8_t{2}); }},
        {"left over", [](Forgery& f) { f.section("INFO").bytes.emplace_back(); }},
        {"comes twice", [](Forgery& f) { f.sections.push_back(f.sections[1]); }},
        {"INFO 0 is missing", [](Forgery& f) { f.sections.erase(f.sections.begin()); }},
        {"maps are missing", [](Forgery& f) { f.section("MAPS").entry.type = tbk::padding_section; }},
        {"compression is unknown", [](Forgery& f) { f.sections[0].entry.compression = tbk::Compression{2}; }},
        {"does not decompress", [](Forgery& f) { f.sections[0].entry.compression = tbk::Compression::zstd; }},
    };
    for (const auto& [cause, spoil] : cases) {
        Forgery forgery;
        spoil(forgery);
        EXPECT_TRUE(mentions(refusal_of(forgery.file()), {"damaged", cause}));
    }
}

TEST(Damage, ASmallFileCannotClaimAnEnormousSize) {
    Forgery section;
    section.sections[0].entry.compression = tbk::Compression::zstd;
    section.sections[0].entry.content_bytes = 0xFFFFFFFF;
    Forgery indices;
    Terrain terrain = dressed_terrain();
    terrain.geometry.chunks[0].index_count = 0x7FFFFFFF;
    indices.describe(terrain);
    Forgery grass;
    grass.set("TUFT", grass.section("TUFT").bytes.size() - 4, std::uint32_t{0xFFFFFFFF});
    constexpr std::array<std::uint32_t, 2> huge{16384, 16384};
    Forgery maps(overlaid_file());
    maps.set("SURF", 0, huge);
    Forgery drape(overlaid_file());
    drape.set("DRAP", 4, huge);
    Forgery markings(overlaid_file());
    markings.set("MARK", 0, std::uint32_t{0xFFFFFFFF});
    for (Forgery* forgery : {&section, &indices, &grass, &maps, &drape, &markings}) {
        EXPECT_TRUE(mentions(refusal_of(forgery->file()), {"claims to hold", "the limit"}));
    }
}

void change_every_byte(Forgery forgery) {
    std::size_t refused = 0;
    std::size_t accepted = 0;
    for (tbk::StoredSection& section : forgery.sections) {
        for (std::byte& byte : section.bytes) {
            const std::byte sound = byte;
            byte ^= static_cast<std::byte>(1 + hash_of(refused, accepted) % 255);
            const std::string refusal = error_from([&] { EXPECT_TRUE(is_safe_to_draw(decode_tbk(forgery.file()))); });
            ++(refusal.empty() ? accepted : refused);
            byte = sound;
        }
    }
    EXPECT_GT(refused, 500U);
    EXPECT_GT(accepted, 500U);
}

TEST(Damage, AnyChangedByteIsRefusedOrSafeToDraw) {
    change_every_byte(Forgery());
    change_every_byte(Forgery(overlaid_file()));
}

}  // namespace
}  // namespace terrabake::test
