// OBJ text, as a tuft, as a species, as a kept mesh and as a top surface. Input that begins as JSON does is a GLB's.
#include "read/obj.h"

#include <tbb/global_control.h>

#include "field/shape.h"
#include "fuzz/fuzzing.h"
#include "read/model_draft.h"
#include "read/sample_models.h"

using namespace terrabake;

extern "C" int LLVMFuzzerInitialize(int*, char***) {
    // So that a seeded run repeats.
    static const tbb::global_control one_thread(tbb::global_control::max_allowed_parallelism, 1);
    const std::string square = "v 0 0 0\nv 0 1 2\nv 3 2 2\nv 3 4 0\n";
    fuzz::write_seeds({square + "f 1 2 3 4\n",
                       "\xEF\xBB\xBF# a\r\no b\n" + square + "vt 0 1\nvn 0 1 0\nf 1/1/1 2//1 \\\n -2/1 -1//\n",
                       square + "v 1 1e-3 1 0.5 0.5 0.5\nv 5000000.123 -7 9\nf 1 2 3 4 5\nf 6 2 1\n",
                       "mtllib a.mtl\n" + square + "usemtl a\nf 1 2 3\nusemtl b\nf 1 3 4\n", test::glb_json()});
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    const Bytes file = std::as_bytes(std::span(data, size));
    const std::filesystem::path nowhere = "no such folder";
    if (text_of(file).starts_with('{')) {
        static const std::string buffer = test::glb_buffer();
        const std::string glb = test::glb_around(std::string(text_of(file)), buffer);
        fuzz::allowing_errors([&] { draft_of_gltf(std::as_bytes(std::span(glb)), nowhere); });
        return 0;
    }
    fuzz::allowing_errors([&] {
        Remarks remarks;
        draft_of_obj(file, nowhere, remarks);
    });
    fuzz::allowing_errors([&] {
        const Grass tuft = tuft_from_obj(parse_obj(file, ObjParts::all));
        for (const std::uint16_t index : tuft.indices)
            fuzz::insist(index < tuft.vertices.size(), "indices are in range");
    });
    fuzz::allowing_errors([&] {
        Remarks remarks;
        const Source source = terrain_from_obj(parse_obj(file, ObjParts::positions), std::nullopt, remarks);
        for (const glm::dvec3& p : shape_mesh(source, {}, remarks).positions) {
            fuzz::insist(std::isfinite(p.x + p.y + p.z), "positions are finite");
        }
        // Sampling an irregular mesh costs as much as a thousand parses.
        if (size % 32 == 0) fuzz::insist_on_heights(shape_field(source, {}, remarks).field);
    });
    return 0;
}
