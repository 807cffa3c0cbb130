#include "precoded/precoded.h"

#include <gtest/gtest.h>

#include "tbk/stored_form.h"

namespace terrabake {
namespace {

TEST(PrecodedPatterns, AreWhatABakeWouldCode) {
    const MaterialSet set = load_material_set("alpine");
    for (const MaterialLayer& coded : set.layers) {
        MaterialLayer ready{.pattern = coded.pattern, .bump = coded.bump};
        ASSERT_TRUE(take_precoded_pattern(ready));
        EXPECT_TRUE(ready.layer.colour == coded.layer.colour && ready.layer.normal == coded.layer.normal);
        ASSERT_NE(tbk::current_form(ready.layer.colour.stored, {&ready.layer.colour}), nullptr);
        EXPECT_TRUE(ready.layer.colour.stored.content->picture == coded.layer.colour.stored.content->picture);
        ready.bump = 3;
        EXPECT_FALSE(take_precoded_pattern(ready));
    }
}

}  // namespace
}  // namespace terrabake
