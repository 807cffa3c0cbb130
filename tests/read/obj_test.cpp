#include <fmt/format.h>

#include <functional>
#include <glm/geometric.hpp>

#include "core/random.h"
#include "field/shape.h"
#include "read/polygon.h"
#include "read/reading.h"

namespace terrabake::test {
namespace {

using Place = std::function<glm::dvec3(glm::dvec3)>;

const std::string obj_square = "v 0 0 0\nv 0 1 2\nv 3 2 2\nv 3 4 0\n";
const ShapeOptions own_size{.size = {SizeOption::Kind::source}};

double bump(int column, int row) {
    return (column * 7 + row * row * 3) % 11 * 0.125;
}

// Quads over 6 x 4 samples, 2 apart along X and 1 along Z.
std::string grid_obj(const Place& place = std::identity{}, bool clockwise = false) {
    std::string text;
    for (int i = 0; i < 24; ++i) {
        const int row = i / 6;
        const glm::dvec3 p = place({i % 6 * 2, bump(i % 6, row), row});
        text += fmt::format("v {:.6f} {:.6f} {:.6f}\n", p.x, p.y, p.z);
    }
    for (int i = 1; i < 18; ++i) {
        if (i % 6 != 0)
            text += fmt::format("f {} {} {} {}\n", i, i + (clockwise ? 1 : 6), i + 7, i + (clockwise ? 6 : 1));
    }
    return text;
}

// Wound outward unless `inward`. Its own vertices come with it, so that several can be joined.
std::string box_obj(const glm::dvec3& low, const glm::dvec3& high, bool inward = false) {
    std::string text;
    for (int i = 0; i < 8; ++i)
        text += fmt::format("v {} {} {}\n", (i & 1 ? high : low).x, (i & 2 ? high : low).y, (i & 4 ? high : low).z);
    for (const auto& f : std::vector<std::array<int, 4>>{
             {0, 1, 5, 4}, {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}, {0, 4, 6, 2}, {1, 3, 7, 5}}) {
        text += fmt::format("f {} {} {} {}\n", f[0] - 8, f[inward ? 3 : 1] - 8, f[2] - 8, f[inward ? 1 : 3] - 8);
    }
    return text;
}

class Obj : public Reading {
protected:
    Heightfield field(const std::string& text, const ShapeOptions& options = own_size) {
        return shape_field(read("a.obj", text), options, remarks).field;
    }

    void expect_the_grid(const std::string& text) {
        const Heightfield result = field(text);
        ASSERT_EQ(result.columns, 6);
        ASSERT_EQ(result.rows, 4);
        EXPECT_NEAR(result.width, 10, 1e-6);
        EXPECT_NEAR(result.depth, 3, 1e-6);
        for (int i = 0; i < 24; ++i) EXPECT_NEAR(result.heights[i], bump(i % 6, i / 6), 1e-6) << i;
        EXPECT_EQ(warnings_of(remarks), "");
    }
};

TEST_F(Obj, IsTheSameAsEveryExporterWritesIt) {
    const SourceMesh plain = *read("a.obj", obj_square + "f 1 2 3 4\n").mesh;
    EXPECT_EQ(plain.triangles, (std::vector<Triangle>{{0, 1, 2}, {0, 2, 3}}));
    for (const std::string& text : {
             "\xEF\xBB\xBF" + obj_square + "f 1 2 3 4",
             std::string("v\t0 0 0\r\n  v 0  1 2 \r\n\r\nv 3 2 2\rv +3. 40E-1 .0\r\nf\t1 2 3 4\r\n"),
             std::string("v 0 0 0 # first\nv 0 1 2#\nv 3 2 2\n# in C:\\maps\\\nv 3 4 0\nf 1 2 3 4 # the face\n"),
             std::string("v 0 0 \\\n0\nv 0 1 2\nv 3 2 2\nv 3 4 0\nf 1 2 \\\r\n 3 \\ \n4\n"),
             std::string("v 0 0 0 1 0 0\nv 0 1 2 0.5 0.5 0.5\nv 3 2 2 1\nv 3 4 0 255 255 255\nf 1 2 3 4\n"),
             "mtllib gone.mtl\no a\\\n" + obj_square + "g b c\nusemtl rock\ns off\nl 1 2\nf 1// 2// 3// 4//\n",
             obj_square + "vt 0 0\nvn 0 1 0\nf 1/1/1 2/1 3//1 4/1/\n",
             obj_square + "f -4 -3 -2 -1\nv 900 900 900\n",
             "f 1 2 3 4\n" + obj_square,
         }) {
        const SourceMesh mesh = *read("a.obj", text).mesh;
        EXPECT_TRUE(mesh.positions == plain.positions) << text;
        EXPECT_EQ(mesh.triangles, plain.triangles) << text;
    }
}

TEST_F(Obj, NamesTheLineOfAMistake) {
    for (const auto& [line, cause] : {std::pair("v 1,5 2,5 3,5", "point"),
                                      {"v 1 nan 2", "nan"},
                                      {"v 1 1e999 2", "1e999"},
                                      {"v 1 2", "missing"},
                                      {"v 1 2 3m", "3m"},
                                      {"v1 2 3", "v1"},
                                      {"f 1 2 5", "out of range"},
                                      {"f 1 2 -5", "out of range"},
                                      {"f 0 1 2", "from 1"},
                                      {"f 1 2", "3 corners"},
                                      {"f 1 2 3.5", "3.5"},
                                      {"f 1 2 4294967299", "4294967299"},
                                      {"f 1 2 /3", "/3"}}) {
        EXPECT_TRUE(mentions(refusal("a.obj", obj_square + line + "\nf 1 2 3\n"), {"line 5: ", cause}));
    }
    EXPECT_TRUE(mentions(refusal("a.obj", obj_square), {"no faces"}));
    EXPECT_TRUE(mentions(refusal("a.obj", "just some words\n"), {"no OBJ vertices"}));
    EXPECT_TRUE(mentions(refusal("a.obj", std::string("\xFF\xFEv\0 \0", 6)), {"UTF-16"}));
    EXPECT_TRUE(mentions(refusal("a.obj", obj_square + "f 1 1 2"), {"area"}));
    std::string long_face = "f";
    for (int i = 0; i < 5000; ++i) long_face += " 1";
    EXPECT_TRUE(mentions(refusal("a.obj", obj_square + long_face), {"4096 corners"}));
}

TEST_F(Obj, ThatIsAGridIsRecoveredWithEitherAxisUpAndEitherWinding) {
    for (const bool clockwise : {false, true}) {
        expect_the_grid(grid_obj(std::identity{}, clockwise));
        EXPECT_EQ(inferred(remarks, "up_axis"), "y (--up)");
        expect_the_grid(grid_obj([](glm::dvec3 p) { return glm::dvec3(p.x, -p.z, p.y); }, clockwise));
        EXPECT_EQ(inferred(remarks, "up_axis"), "z (--up)");
        EXPECT_EQ(inferred(remarks, "winding").empty(), !clockwise);
        for (const SourceMesh mesh = *read("a.obj", grid_obj(std::identity{}, clockwise)).mesh;
             const Triangle& triangle : mesh.triangles) {
            EXPECT_GT(area_normal(mesh, triangle).y, 0);
        }
    }
}

TEST_F(Obj, FarFromTheOriginLosesNoDetail) {
    expect_the_grid(grid_obj([](glm::dvec3 p) { return p + glm::dvec3(5000000.123, 7000000.456, -4000000.789); }));
}

TEST_F(Obj, StaysUprightHoweverSteepAndObeysTheOption) {
    EXPECT_EQ(read("a.obj", grid_obj([](glm::dvec3 p) { return glm::dvec3(p.x, 8 * p.y + 2 * p.z, p.z); })).up,
              UpAxis::y);
    EXPECT_EQ(read("a.obj", grid_obj(), {.up = UpAxis::z}).up, UpAxis::z);
    EXPECT_EQ(inferred(remarks, "up_axis"), "");
    const Source wall = read("a.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3", {.up = UpAxis::y});
    EXPECT_TRUE(mentions(error_from([&] { shape_field(wall, {}, remarks); }), {"a.obj", "--up z"}));
}

TEST_F(Obj, ThatIsOneSteepHillsideIsUpWhereItFillsItsRectangle) {
    const std::string faces = "f 1 2 3 4\n";
    EXPECT_EQ(read("a.obj", "v 0 0 0\nv 0 2 1\nv 1 2.2 1\nv 1 0 0\n" + faces).up, UpAxis::y);
    EXPECT_EQ(read("a.obj", "v 0 0 0\nv 0 -1 2\nv 1 -1 2.2\nv 1 0 0\n" + faces).up, UpAxis::z);
}

TEST_F(Obj, ThatIsASolidOrARoomStandsAsItWasMeant) {
    EXPECT_EQ(read("a.obj", box_obj({0, 0, 0}, {10, 8, 1})).up, UpAxis::z);
    EXPECT_EQ(read("a.obj", box_obj({0, 0, 0}, {10, 30, 10})).up, UpAxis::y);
    EXPECT_EQ(inferred(remarks, "winding"), "");
    EXPECT_EQ(read("a.obj", box_obj({0, 0, 0}, {5, 3, 4}, true) + box_obj({1, 0, 1}, {2, 1, 2})).up, UpAxis::y);
    EXPECT_EQ(inferred(remarks, "winding"), "");
    read("a.obj", box_obj({0, 0, 0}, {5, 3, 4}, true));
    EXPECT_EQ(inferred(remarks, "winding"), "");
}

TEST_F(Obj, WithAnOverhangGivesItsTopAndNamesKeep) {
    const Heightfield top = field("v 0 0 0\nv 0 0 8\nv 8 0 8\nv 8 0 0\nf 1 2 3 4\n" + box_obj({1, 2, 1}, {3, 2.5, 3}));
    EXPECT_FLOAT_EQ(top.height_at(-2, -2), 2.5);
    EXPECT_FLOAT_EQ(top.height_at(-0.9, -2), 0);
    EXPECT_TRUE(mentions(warnings_of(remarks), {"--mesh keep"}));
}

TEST_F(Obj, ThatIsIrregularKeepsItsFacesAndFillsTheRest) {
    // Three quarters of a pyramid whose apex is off centre.
    const Heightfield top = field("v 0 0 0\nv 0 0 4\nv 8 0 4\nv 8 0 0\nv 3 2 1\nf 1 2 5\nf 2 3 5\nf 4 1 5\n");
    EXPECT_EQ(inferred(remarks, "mesh_grid"), "513x257 (--resolution or --mesh keep)");
    EXPECT_NEAR(top.height_at(-1, -1), 2, 1e-5);
    EXPECT_NEAR(top.height_at(-2.5, 0), 1, 1e-5);
    EXPECT_NEAR(std::stod(inferred(remarks, "voids")) / (513 * 257), 10.0 / 32, 0.01);
    for (const float height : top.heights) ASSERT_TRUE(height >= 0 && height <= 2);
    EXPECT_EQ(warnings_of(remarks), "");
}

TEST_F(Obj, ThatIsAGridWithAPieceMissingIsStillAGrid) {
    const std::string whole = grid_obj();
    const Heightfield top = field(whole.substr(0, whole.rfind('f')));
    EXPECT_EQ(top.columns, 6);
    EXPECT_EQ(inferred(remarks, "voids"), "1 (--voids)");
}

TEST_F(Obj, AsATuftKeepsItsPlaceCoordinatesAndNormals) {
    const auto tuft = [&](const std::string& text) {
        return read_tuft(folder.write("tuft.obj", "v -1 0 0\nv 1 0 0\nv 0 2 0\n" + text));
    };
    const Grass given = tuft("vt 0.25 0\nvt 1 0.75\nvn 0 2 0\nf 1/1/1 2/2/1 3/2/1\nf 3/2/1 2/2/1 1/2/1\n");
    EXPECT_EQ(given.indices, (std::vector<std::uint16_t>{0, 1, 2, 2, 1, 3}));
    EXPECT_EQ(given.vertices[0], (GrassVertex{{-1, 0, 0}, {0, 1, 0}, {0.25, 1}}));
    EXPECT_EQ(tuft("f 1 2 3").vertices[2], (GrassVertex{{0, 2, 0}, {0, 0, 1}, {0.5, 0}}));
    EXPECT_TRUE(mentions(error_from([&] { tuft("f 1/1 2/1 3/1"); }), {"tuft.obj", "line 4", "texture coordinate"}));
}

// Triangles that all face as the outline does, and whose areas sum to its own, cover it exactly.
void expect_covered(const std::vector<glm::dvec3>& outline) {
    SourceMesh mesh{outline, PolygonCutter().cut(outline)};
    ASSERT_EQ(mesh.triangles.size(), outline.size() - 2);
    glm::dvec3 whole(0);
    for (std::size_t i = 0; i < outline.size(); ++i) whole += glm::cross(outline[i], outline[(i + 1) % outline.size()]);
    double area = 0;
    for (const Triangle& triangle : mesh.triangles) area += glm::length(area_normal(mesh, triangle));
    EXPECT_NEAR(area, glm::length(whole), 1e-9);
}

TEST(Polygon, IsCoveredExactlyFromWhicheverCornerItStarts) {
    const std::vector<std::vector<glm::dvec3>> outlines{
        {{0, 0, 0}, {4, 0, 2}, {0, 0, 4}, {1, 0, 2}},
        {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}, {0, 1, 0}},
        {{0, 0, 0}, {0, 3, 0}, {0, 3, 3}, {0, 0, 3}, {0, 0, 0}, {0, 1, 1}, {0, 1, 2}, {0, 2, 2}, {0, 2, 1}, {0, 1, 1}},
    };
    for (std::vector<glm::dvec3> outline : outlines) {
        for (std::size_t turn = 0; turn < 2 * outline.size(); ++turn) {
            if (turn == outline.size()) std::reverse(outline.begin(), outline.end());
            std::rotate(outline.begin(), outline.begin() + 1, outline.end());
            expect_covered(outline);
        }
    }
}

TEST(Polygon, OfARandomStarIsCoveredExactly) {
    for (int seed = 0; seed < 100; ++seed) {
        std::vector<glm::dvec3> outline;
        const int corners = 4 + seed % 40;
        for (int i = 0; i < corners; ++i) {
            const double angle = 6.283 * i / corners;
            outline.push_back((0.1 + random_unit(seed, i)) *
                              glm::dvec3(std::cos(angle), 0.3 * std::cos(angle), std::sin(angle)));
        }
        expect_covered(outline);
    }
}

}  // namespace
}  // namespace terrabake::test
