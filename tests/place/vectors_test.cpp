#include "place/vectors.h"

#include <fmt/format.h>

#include <glm/geometric.hpp>

#include "place/places.h"

namespace terrabake::test {
namespace {

class Vectors : public PlaceTest {
protected:
    Features features(const std::string& name, const std::string& text) {
        remarks = {};
        return read_features(folder.write(name, text), model.frame, remarks);
    }

    // In cells.
    double miss(const glm::dvec2& point, const glm::dvec2& degrees) const {
        const glm::dvec2 expected = (*uv_of_coordinates(*model.place, degrees) - 0.5) * model.frame.size;
        return glm::distance(point, expected) / model.field.cell_width();
    }

    ShapedField model = shaped({survey("a.tif", {in_mercator, mercator_of({7, 60.5}), 1500})}, {}, {.border = 0.1});
};

TEST_F(Vectors, GeoJsonGivesShapesNamesAndColours) {
    const Features read = features("a.geojson", R"({"type":"FeatureCollection","features":[
        {"type":"Feature","properties":{"name":"Høgda","marker-color":"#f80"},"geometry":{"type":"Point","coordinates":[7.2,60.3,99]}},
        {"type":"Feature","properties":{"stroke":"#102030"},"geometry":{"type":"MultiLineString","coordinates":[[[7.1,60.3],[7.2,60.4]]]}},
        {"type":"Feature","properties":{},"geometry":null},
        {"type":"Feature","properties":{},"geometry":{"type":"Polygon","coordinates":[
            [[7.1,60.3],[7.5,60.3],[7.5,60.45],[7.1,60.3]],[[7.4,60.32],[7.45,60.32],[7.45,60.35],[7.4,60.32]]]}}]})");
    ASSERT_EQ(read.points.size() + read.lines.size() + read.polygons.size(), 3U);
    EXPECT_EQ(read.points[0].name, "Høgda");
    EXPECT_EQ(read.points[0].colour, (Features::Colour{{255, 136, 0}}));
    EXPECT_LT(miss(read.points[0].position, {7.2, 60.3}), 0.1);
    EXPECT_EQ(read.lines[0].colour, (Features::Colour{{16, 32, 48}}));
    ASSERT_EQ(read.polygons[0].rings.size(), 2U);
    EXPECT_EQ(read.polygons[0].rings[1].size(), 3U);
    EXPECT_LT(miss(read.polygons[0].rings[1][2], {7.45, 60.35}), 0.1);
}

TEST_F(Vectors, GpxAndKmlGiveTheirTracksOnce) {
    const Features gpx = features(
        "a.gpx", R"(<?xml version="1.0"?><gpx version="1.1" creator="t" xmlns="http://www.topografix.com/GPX/1/1">
        <wpt lat="60.3" lon="7.2"><name>Hut</name></wpt><trk><extensions><gpxx:TrackExtension>
        <gpxx:DisplayColor>DarkRed</gpxx:DisplayColor></gpxx:TrackExtension></extensions>
        <trkseg><trkpt lat="60.3" lon="7.1"/><trkpt lat="60.4" lon="7.2"/></trkseg></trk></gpx>)");
    const Features kml =
        features("a.kml", R"(<?xml version="1.0"?><kml xmlns="http://www.opengis.net/kml/2.2"><Document>
        <Style id="s"><LineStyle><color>ff00008b</color></LineStyle></Style>
        <Placemark><name>Hut</name><Point><coordinates>7.2,60.3</coordinates></Point></Placemark>
        <Placemark><styleUrl>#s</styleUrl><LineString><coordinates>7.1,60.3 7.2,60.4</coordinates></LineString></Placemark>
        </Document></kml>)");
    for (const Features& read : {gpx, kml}) {
        ASSERT_EQ(read.points.size(), 1U);
        ASSERT_EQ(read.lines.size(), 1U);
        EXPECT_EQ(read.points[0].name, "Hut");
        EXPECT_EQ(read.lines[0].colour, (Features::Colour{{139, 0, 0}}));
        EXPECT_LT(miss(read.lines[0].points[1], {7.2, 60.4}), 0.1);
    }
}

TEST_F(Vectors, CoordinatesThatAreNoDegreesAreTheSurveys) {
    const glm::dvec2 at = mercator_of({7.2, 60.3});
    for (const char* crs : {"", R"("crs":{"type":"name","properties":{"name":"EPSG:3857"}},)"}) {
        const std::string text = fmt::format(R"({{"type":"Point",{}"coordinates":[{},{}]}})", crs, at.x, at.y);
        EXPECT_LT(miss(features("a.geojson", text).points.at(0).position, {7.2, 60.3}), 0.1);
    }
}

TEST_F(Vectors, ALineCrossesTheAntimeridianTheShortWay) {
    model = shaped({survey("b.tif", {.corner = {179.75, -16}})});
    const Features read =
        features("a.geojson", R"({"type":"LineString","coordinates":[[-179.9,-16.1],[179.9,-16.2]]})");
    EXPECT_LT(miss(read.lines.at(0).points[0], {180.1, -16.1}), 0.01);
    EXPECT_LT(miss(read.lines.at(0).points[1], {179.9, -16.2}), 0.01);
}

TEST_F(Vectors, OnAnImageTheyArePixelsOfTheWhole) {
    model = shaped({image(20, 20)}, {.window = {{5, 5, 11, 11}}});
    EXPECT_EQ(features("a.geojson", R"({"type":"Point","coordinates":[15.5,5.5]})").points.at(0).position,
              glm::dvec2(0.5, -0.5));
    EXPECT_EQ(features("a.geojson", R"({"type":"Point","coordinates":[15.5,-5.5]})").points.at(0).position,
              glm::dvec2(0.5, -0.5));
    EXPECT_TRUE(mentions(
        error_from([&] { features("a.geojson", R"({"type":"LineString","coordinates":[[7.1,6.3],[7.2,6.4]]})"); }),
        {"a.geojson", "degrees"}));
}

TEST_F(Vectors, WhatMissesOrIsNoVectorFileIsNamed) {
    features("far.geojson", R"({"type":"Polygon","coordinates":[[[60,7],[61,7],[61,8],[60,7]]]})");
    EXPECT_TRUE(mentions(warnings_of(remarks), {"far.geojson", "longitude 60 to 61", "longitude 7.0"}));
    const auto refusal = [&](const std::filesystem::path& path) {
        return error_from([&] { read_outline(path, model.frame, remarks); });
    };
    EXPECT_TRUE(mentions(refusal(folder / "far.geojson"), {"far.geojson", "misses", "longitude 60 to 61"}));
    EXPECT_TRUE(
        mentions(refusal(folder.write("dot.geojson", R"({"type":"Point","coordinates":[7.2,60.3]})")), {"no polygon"}));
    EXPECT_TRUE(mentions(refusal(folder.write("cut.geojson", R"({"type":"Polygon","coordinates":[[[7.1,)")),
                         {"cut.geojson", "damaged"}));
    EXPECT_TRUE(mentions(refusal(folder.write("a.txt", "words")), {"a.txt", "GeoJSON"}));
    EXPECT_TRUE(mentions(refusal(folder / "none.gpx"), {"none.gpx"}));
}

}  // namespace
}  // namespace terrabake::test
