#include "viewer/xr/player.h"

#include <gtest/gtest.h>

#include "viewer/xr/outage.h"

namespace terrabake::xr {
namespace {

TEST(PlayerAddress, IsReadAsPeopleTypeAndPasteIt) {
    for (const auto& [typed, meant] : {std::pair{"192.0.2.7", "192.0.2.7:8265"},
                                       {" 192.0.2.7:9000\r\n", "192.0.2.7:9000"},
                                       {"HoloLens-AB12.local", "HoloLens-AB12.local:8265"},
                                       {"https://192.0.2.7:443/#Apps", "192.0.2.7:8265"},
                                       {"fe80::1%12", "[fe80::1%12]:8265"},
                                       {"[::1]:70", "[::1]:70"}}) {
        EXPECT_EQ(parse_player_address(typed).text(), meant);
    }
    for (const char* typed : {"", " ", ":80", "a:", "a:0", "a:65536", "a:8k", "[::1", "[::1]80", "a b", "Hill.TBK",
                              "C:\\terrains", "192,0,2,7"}) {
        EXPECT_THROW(parse_player_address(typed), Error) << typed;
    }
}

TEST(Outage, IsWaitedOutOnlyForAHeadsetThatHasWorkedAndEachCauseIsToldOnce) {
    std::string log;
    Outage outage(60, [&](std::string_view line) { log += std::string(line) + '|'; });
    EXPECT_THROW(Outage(outage).note_loss(Error("absent"), 0), Error);
    outage.note_working();
    for (const char* cause : {"lost", "refused", "refused"}) outage.note_loss(Error(cause), 100);
    outage.note_working();
    outage.note_working();
    outage.note_loss(Error("refused"), 1000);
    outage.note_loss(Error("refused"), 1059);
    EXPECT_EQ(log, "reconnecting: lost|reconnecting: refused|reconnected|reconnecting: refused|");
    EXPECT_THROW(outage.note_loss(Error("refused"), 1061), Error);
}

}  // namespace
}  // namespace terrabake::xr
