// Writes the table that precoded.cpp includes: precode_patterns FILE
#include <fmt/os.h>

#include <exception>
#include <vector>

#include "material/material_set.h"
#include "precoded/fields.h"
#include "tbk/stored_form.h"

int main(int /*argc*/, char** argv) try {
    using namespace terrabake;
    std::vector<MaterialLayer> layers;
    for (const char* name : {"alpine", "natural"}) {
        for (const MaterialLayer& material : load_material_set(name).layers) {
            if (material.pattern && material.bump > 0) layers.push_back(material);
        }
    }
    tbk::ByteWriter table;
    table.records(layers, layers.size(), [&](const MaterialLayer& material) {
        tbk::ByteWriter textures;
        for (const Texture* texture : {&material.layer.colour, &material.layer.normal}) {
            transfer_precoded(textures, *texture, *texture->stored.content);
        }
        table(static_cast<std::uint32_t>(material.pattern.value()), material.bump);
        table.list(textures.finish());
    });
    table.grow(sizeof(std::uint64_t));
    const tbk::Bytes bytes = table.finish();

    // Whole words compile much faster than bytes.
    tbk::ByteReader words(bytes);
    auto out = fmt::output_file(argv[1]);
    for (std::size_t i = 0; i < bytes.size() / sizeof(std::uint64_t); ++i) {
        out.print("{:#x},\n", words.next<std::uint64_t>());
    }
} catch (const std::exception& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
}
