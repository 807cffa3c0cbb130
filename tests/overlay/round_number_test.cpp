#include "overlay/round_number.h"

#include <gtest/gtest.h>

namespace terrabake {
namespace {

TEST(RoundNumber, IsTheLargestThatIsNotOver) {
    EXPECT_DOUBLE_EQ(round_number_below(4999), 2000);
    EXPECT_DOUBLE_EQ(round_number_below(5000), 5000);
    EXPECT_DOUBLE_EQ(round_number_below(0.001), 0.001);
    EXPECT_DOUBLE_EQ(round_number_below(0.03, {1, 2, 2.5, 5}), 0.025);
}

}  // namespace
}  // namespace terrabake
