#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <array>
#include <cmath>
#include <map>
#include <string>

#include "core/ground.h"
#include "core/random.h"
#include "core/view.h"
#include "marked.h"
#include "overlay/marking/plane.h"
#include "overlay/marking/typesetter.h"
#include "overlay/markings.h"
#include "support/remarks.h"
#include "support/surfaces.h"

namespace terrabake::test {
namespace {

Overlays scattered_huts(int count, double spread) {
    Overlays overlays{.files = {{}}};
    for (int i = 0; i < count; ++i) {
        const glm::dvec2 position(random_unit(3, i) - 0.5, random_unit(4, i) - 0.5);
        overlays.files[0].points.push_back({spread * position, "Hut " + std::to_string(i)});
    }
    return overlays;
}

/// The offsets that each label spans, by the top of its stem.
std::map<std::array<float, 3>, marking::Box> label_plates(const Markings& markings) {
    std::map<std::array<float, 3>, marking::Box> plates;
    for (const MarkingVertex& vertex : markings.vertices) {
        // The stem, the pointer and the dot have other colours or lie lower.
        if (vertex.offset[1] > 0.003 && vertex.ink[0] == marking::charcoal[0])
            plates[vertex.position].add(marking::Point(vertex.offset[0], vertex.offset[1]));
    }
    return plates;
}

TEST(Labels, NeitherOverlapNorSinkAndTheRestAreCounted) {
    Terrain terrain = unmarked(hills(65, 65));
    Remarks remarks;
    terrain.markings = make_markings(scattered_huts(60, 0.15), terrain, remarks);
    const auto plates = label_plates(terrain.markings);
    EXPECT_GT(plates.size(), 10U);
    EXPECT_TRUE(mentions(warnings_of(remarks), {"room for " + std::to_string(plates.size()) + " of the 60 labels"}));

    const glm::mat4 view = frame_view(terrain, {}).view;
    const Ground ground(terrain.geometry);
    std::vector<marking::Box> seen;
    for (const auto& [top, plate] : plates) {
        const glm::dvec4 from_eye = view * glm::vec4(top[0], top[1], top[2], 1);
        const marking::Box moved = plate.moved(from_eye);
        const marking::Box box{moved.low / -from_eye.z, moved.high / -from_eye.z};
        for (const marking::Box& other : seen) ASSERT_FALSE(box.meets(other));
        seen.push_back(box);
        for (const marking::Point& way : marking::compass(3)) {
            for (const double reach : {plate.low.x, plate.high.x / 2, plate.high.x}) {
                ASSERT_LT(ground.at(top[0] + reach * way.x, top[2] + reach * way.y).value().height, top[1]);
            }
        }
    }
}

TEST(Labels, CapitalsSpanHalfADegreeAtArmsLength) {
    const marking::TextLine capital = marking::Typesetter({}).set("H").lines.at(0);
    marking::Box ink;
    for (const marking::Point& point : capital.clusters.at(0).rings.at(0)) ink.add(point);
    for (const double side : {0.15, 0.3, 1.0}) {
        Terrain terrain;
        terrain.size = {side, 0.02, side};
        const double height = ink.size().y * marking::em_size({}, terrain, marking::least_shown_em);
        EXPECT_GE(glm::degrees(std::atan(height / 0.6)), 0.5) << side;
    }
}

TEST(Labels, ThoseOffTheModelAreNamed) {
    Overlays overlays = scattered_huts(2, 0.5);
    overlays.files[0].points.push_back({{2, 0}, "Far Away"});
    Remarks remarks;
    EXPECT_EQ(label_plates(make_markings(overlays, unmarked(hills(17, 17)), remarks)).size(), 2U);
    EXPECT_TRUE(mentions(warnings_of(remarks), {"\"Far Away\" is off the model"}));
}

TEST(Labels, DoNotDependOnThreads) {
    const Terrain terrain = unmarked(hills(17, 17));
    const auto mark_with = [&](int threads) {
        Remarks remarks;
        return tbb::task_arena(threads).execute(
            [&] { return make_markings(scattered_huts(8, 0.8), terrain, remarks); });
    };
    EXPECT_TRUE(mark_with(1) == mark_with(4));
}

}  // namespace
}  // namespace terrabake::test
