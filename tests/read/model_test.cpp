#include "read/model.h"

#include "read/reading.h"
#include "read/sample_models.h"

namespace terrabake::test {
namespace {

class Models : public Reading {
protected:
    Model model(const std::string& name, const std::string& content) {
        remarks = {};
        return read_model(folder.write(name, content), remarks);
    }
    std::string model_refusal(const std::string& name, const std::string& content) {
        std::filesystem::remove(folder / name);
        return error_from([&] { model(name, content); });
    }
};

std::vector<int> alphas_of(const Image& image) {
    std::vector<int> alphas;
    for (const Rgba8& pixel : image.pixels) alphas.push_back(pixel[3]);
    return alphas;
}

const std::string obj_points = "v 0 0 0\nv 1 0 0\nv 1 2 0\nv 0 2 0\nvt 0 0\nvt 1 0.25\n";

TEST_F(Models, ObjHasAPartForEachMaterial) {
    const auto library =
        folder.write("My Tree.mtl",
                     "\xEF\xBB\xBFnewmtl Material #2\r\nKd 1 0.2159 0\r\nnewmtl leaf\r\nKd 0 0 0\r\n"
                     "map_Kd -bm 1 C:\\Art\\LEAF 1.png\r\nmap_d maps\\cut.png\r\nmap_bump gone.png\r\n");
    const auto leaf = folder.write("textures/leaf 1.png", PngFile{2, 2, {9, 9, 9, 9}}.bytes());
    const auto cut = folder.write("maps/cut.png", PngFile{1, 2, {255, 0}}.bytes());
    const Model tree = model("a.obj", "mtllib My Tree.mtl\n" + obj_points +
                                          "usemtl Material #2\nf 1 2 3\nusemtl leaf\nf 1/1 2/2 3/1 4/1\n"
                                          "usemtl Material #2\nf 1 3 4\nf 1 1 2\n");
    ASSERT_EQ(tree.parts.size(), 2U);
    EXPECT_EQ(tree.parts[0].indices, (std::vector<std::uint32_t>{0, 1, 2, 0, 2, 3}));
    EXPECT_EQ(tree.parts[0].vertices[2], (SpeciesVertex{{1, 2, 0}, {0, 0, 1}, {0, 1}, {255, 128, 0, 255}}));
    EXPECT_EQ(tree.parts[0].texture, -1);
    EXPECT_FALSE(tree.parts[0].is_foliage);
    EXPECT_EQ(std::ranges::count(tree.parts[1].vertices,
                                 SpeciesVertex{{1, 0, 0}, {0, 0, 1}, {1, 0.75}, {255, 255, 255, 255}}),
              1);
    EXPECT_TRUE(tree.parts[1].is_foliage);
    EXPECT_EQ(alphas_of(tree.pictures.at(tree.parts[1].texture).image), (std::vector{255, 255, 0, 0}));
    EXPECT_EQ(warnings_of(remarks), "");
    EXPECT_EQ(model_files(folder / "a.obj"), (std::vector{library, leaf, cut}));
}

TEST_F(Models, ReadNothingOutsideTheirFolder) {
    const std::string picture = folder.write("other.png", PngFile{1, 1, {9}}.bytes()).string();
    const std::string face = obj_points + "usemtl a\nf 1 2 3\n";
    for (const std::string& name : {picture, std::string("../other.png"), std::string("x/../../other.png")}) {
        folder.write("in/a.mtl", "newmtl a\nmap_Kd " + name);
        EXPECT_TRUE(mentions(model_refusal("in/a.obj", "mtllib a.mtl\n" + face), {"a.obj", name, "beside it"}));
        EXPECT_TRUE(
            mentions(model_refusal("in/a.gltf",
                                   R"({"asset":{"version":"2.0"},"buffers":[{"byteLength":1,"uri":")" + name + "\"}]}"),
                     {name}));
        EXPECT_TRUE(mentions(model_refusal("in/a.glb", glb_file(R"("uri":")" + name + '"')), {name, "beside it"}));
    }
    folder.write("other.mtl", "newmtl a\nKd 1 0 0");
    EXPECT_EQ(model("in/a.obj", "mtllib ../other.mtl\n" + face).parts.at(0).vertices.at(0).colour,
              (Rgba8{188, 188, 188, 255}));
    EXPECT_TRUE(mentions(warnings_of(remarks), {"a.obj", "MTL"}));
}

TEST_F(Models, GlbIsPlacedByItsNodes) {
    const Model tree = model("a.glb", glb_file());
    ASSERT_EQ(tree.parts.size(), 1U);
    const SpeciesPart& part = tree.parts[0];
    ASSERT_EQ(part.indices.size(), 6U);
    // Mirrored, doubled in height and raised, and still wound to look along +Z.
    EXPECT_EQ(part.vertices.size(), 4U);
    EXPECT_EQ(std::ranges::count(part.vertices, SpeciesVertex{{-1, 7, 0}, {0, 0, 1}, {2.5, 2}, {255, 128, 0, 255}}), 1);
    EXPECT_TRUE(part.is_foliage);
    EXPECT_EQ(alphas_of(tree.pictures.at(0).image), (std::vector{0, 128, 255}));
    EXPECT_TRUE(model_files(folder / "a.glb").empty());

    const auto picture = folder.write("a leaf.png", PngFile{1, 1, {9}}.bytes());
    EXPECT_FALSE(model("b.glb", glb_file(R"("uri":"a%20leaf.png")")).pictures.at(0).is_cutout);
    EXPECT_EQ(model_files(folder / "b.glb"), std::vector{picture});
}

TEST_F(Models, GlbThatIsCutOrDamagedIsRefusedAndNeverCrashes) {
    const std::string file = glb_file();
    for (std::size_t length = 1; length < file.size(); length += 37) {
        EXPECT_TRUE(mentions(model_refusal("a.glb", file.substr(0, length)), {"a.glb"})) << length;
    }
    int refused = 0;
    for (std::size_t i = 0; i < file.size(); ++i) {
        if (file[i] < '0' || file[i] > '8') continue;
        refused += model_refusal("a.glb", std::string(file).replace(i, 1, "9")).empty() ? 0 : 1;
    }
    EXPECT_GT(refused, 30);
    EXPECT_TRUE(mentions(model_refusal("a.gltf", "{\"extras\":" + std::string(100'000, '[')), {"limit of 64"}));
    EXPECT_TRUE(mentions(model_refusal("a.gltf", R"({"extensionsRequired":["KHR_draco_mesh_compression"]})"),
                         {"without compression"}));
}

}  // namespace
}  // namespace terrabake::test
