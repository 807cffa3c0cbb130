// These only read text; none opens a connection.
#include "deploy/device.h"

#include <gtest/gtest.h>

#include "core/base64.h"
#include "deploy/deploy.h"
#include "terrabake/error.h"

namespace terrabake {
namespace {

std::string origin_refusal(std::string_view typed) {
    try {
        return "accepted as " + device_origin(typed);
    } catch (const Error& error) {
        EXPECT_EQ(error.kind(), Error::Kind::usage);
        return error.what();
    }
}

TEST(DeviceOrigin, ABareNameMeansHttps) {
    EXPECT_EQ(device_origin("hololens.invalid"), "https://hololens.invalid");
    EXPECT_EQ(device_origin("127.0.0.1:50443"), "https://127.0.0.1:50443");
    EXPECT_EQ(device_origin("::1"), "https://[::1]");
    EXPECT_EQ(device_origin("[::1]:443"), "https://[::1]:443");
}

TEST(DeviceOrigin, TakesAUrlCopiedFromABrowser) {
    EXPECT_EQ(device_origin("HTTPS://HoloLens.invalid/default.htm?a=b#Apps"), "https://hololens.invalid");
}

TEST(DeviceOrigin, PlainHttpIsForLoopbackOnly) {
    for (const char* url : {"http://127.0.0.1:10080", "http://localhost", "http://[::1]:80", "http://127.8.9.10"}) {
        EXPECT_EQ(device_origin(url), url);
    }
    for (const char* url : {"http://hololens.invalid", "http://127.0.0.1.invalid", "http://localhost.invalid"}) {
        EXPECT_NE(origin_refusal(url).find("loopback only"), std::string::npos) << url;
    }
}

TEST(DeviceOrigin, RefusesWhatIsNoWebAddress) {
    for (const char* typed : {"", "ftp://localhost", "file:///terrain", "two words", "localhost:port"}) {
        EXPECT_NE(origin_refusal(typed).find("not a host name"), std::string::npos) << typed;
    }
}

TEST(DeviceOrigin, RefusesAPasswordWithoutRepeatingIt) {
    const std::string message = origin_refusal("https://me:secret@localhost");
    EXPECT_NE(message.find("TERRABAKE_DEVICE_PASSWORD"), std::string::npos);
    EXPECT_EQ(message.find("secret"), std::string::npos);
}

TEST(Base64, GivesTheAnswersOfRfc4648) {
    EXPECT_EQ(base64(""), "");
    EXPECT_EQ(base64("f"), "Zg==");
    EXPECT_EQ(base64("fo"), "Zm8=");
    EXPECT_EQ(base64("foobar"), "Zm9vYmFy");
    EXPECT_EQ(base64("\xFB\xFF\xFE"), "+//+");
}

TEST(NameOnDevice, IsOneThatWindowsAllowsAndTheViewerFinds) {
    EXPECT_EQ(name_on_device("out/Mont Blanc.TBK"), "Mont Blanc.TBK");
    EXPECT_EQ(name_on_device("a:b\\c\"d?\n.tbk"), "a_b_c_d__.tbk");
    EXPECT_EQ(name_on_device("terrain.bin"), "terrain.bin.tbk");
}

}  // namespace
}  // namespace terrabake
