#include <fmt/format.h>
#include <gtest/gtest.h>

#include "read/settings_file.h"
#include "support/remarks.h"

namespace terrabake::test {
namespace {

std::string repeated(const std::string& part, int count) {
    std::string text;
    for (int i = 0; i < count; ++i) text += part;
    return text;
}

SettingsTable parse_toml(const std::string& text) {
    return parse_settings("a.toml", text, {{"name"}, {"list"}});
}

TEST(SettingsFile, RefusesEveryKindOfNestingPastTheLimit) {
    const std::string name = repeated("a.", 100'000) + "a";
    for (const std::string& line :
         {name + " = 1", '[' + name + ']', "[[" + name + "]]", "x = {" + name + " = 1}",
          repeated("\"a\" . ", 40) + "a = 1", repeated("'='.", 40) + "a = 1", "x = " + repeated("[", 40),
          "x = " + repeated("{a = ", 40), R"(x = {y = """a\"""b""""", z = '\', )" + name + " = 1}"}) {
        EXPECT_TRUE(mentions(error_from([&] { parse_toml("# It's\n" + line); }), {"a.toml:2", "limit of 32"}))
            << line.substr(0, 40);
    }
    EXPECT_TRUE(mentions(error_from([&] { parse_toml(repeated("a.", 31) + "a = 1"); }), {"unknown key"}));
}

TEST(SettingsFile, CountsNoDotsOrBracketsInTextCommentsOrNumbers) {
    const std::string marks = repeated(".[", 40);
    for (const std::string quote : {"\"", "'", "\"\"\"", "'''"}) {
        EXPECT_EQ(parse_toml(fmt::format("name = {0}{1}{0} # {1}", quote, marks)).settings.at("name").text, marks);
    }
    EXPECT_EQ(parse_toml("list = [" + repeated("[1.5, 2.5], ", 40) + "]").lists.at("list").size(), 40U);
    EXPECT_EQ(parse_toml("name = [-1.5, 2, 3, 4]").settings.at("name").text, "-1.5:2:3:4");
}

}  // namespace
}  // namespace terrabake::test
