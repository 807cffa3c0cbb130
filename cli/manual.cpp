#include "manual.h"

#include <fmt/format.h>

#include "help.h"
#include "terrabake/bake.h"

namespace terrabake::cli {
namespace {

/// One line of plain text. The leading \& keeps a full stop at its start from being a request.
std::string roff(std::string_view text) {
    std::string line = "\\&";
    for (const char letter : text) {
        if (letter == '-' || letter == '\\') line += '\\';
        line += letter;
    }
    return line;
}

std::string manual_section(const Command& command) {
    std::string text = fmt::format(".SH \"terrabake {}\"\n{}\n", command.name, roff(command.description));
    for (const std::string& group : groups_of(command)) {
        text += fmt::format(".SS \"{}\"\n", group);
        for (const Flag& flag : command.flags) {
            if (flag.group != group) continue;
            text += fmt::format(".TP\n\\fB{}\\fR \\fI{}\\fR\n{}\n", roff(spelling_of(flag)), roff(flag.value),
                                roff(flag.help));
        }
    }
    if (!command.examples.empty()) text += ".SS Examples\n";
    for (const Example& example : command.examples) {
        text += fmt::format(".TP\n{}:\n\\fB{}\\fR\n", roff(example.purpose), roff("terrabake " + example.command));
    }
    return text;
}

}  // namespace

std::string manual_page(const std::vector<Command>& commands) {
    std::string text = fmt::format(R"(.TH TERRABAKE 1 "" "terrabake {}" "User Commands"
.nh
.ad l
.SH NAME
terrabake \- bake heightmaps and OBJ terrains into compact GPU-ready files
.SH SYNOPSIS
)",
                                   version());
    for (const Command& command : commands) {
        text += fmt::format(".TP\n\\fB{}\\fR\n{}.\n", roff(usage_of(command)), roff(command.summary));
    }
    text += R"(.SH DESCRIPTION
terrabake turns a heightmap or an OBJ terrain into indexed strips, normals, triplanar materials and grass, in one
\&.tbk file that its HoloLens viewer draws with no further work.
The same input, options and version give the same bytes.
.PP
Results go to standard output; progress, warnings and errors to standard error.
An output appears whole or not at all, and never replaces an input.
)";
    for (const Command& command : commands) text += manual_section(command);
    return text + R"(.SH "EXIT STATUS"
.TP
0
Done.
.TP
1
Bad input, a failure to read or write, or an unmet limit.
.TP
2
Bad usage.
)";
}

}  // namespace terrabake::cli
