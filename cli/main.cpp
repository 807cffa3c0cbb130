#include <fmt/format.h>

#include <algorithm>
#include <new>

#include "bake/threads.h"
#include "command.h"
#include "console.h"
#include "core/units.h"
#include "help.h"
#include "manual.h"
#include "parse.h"
#include "platform/process.h"
#include "terrabake/bake.h"

namespace terrabake::cli {
namespace {

std::vector<Command> all_commands() {
    return {bake_command(),   merge_command(),   info_command(),  locate_command(),
            export_command(), preview_command(), batch_command(), deploy_command()};
}

const Command& find_command(const std::vector<Command>& commands, const std::string& name) {
    const auto found = std::ranges::find(commands, name, &Command::name);
    if (found != commands.end()) return *found;
    std::vector<std::string_view> names(commands.size());
    std::ranges::transform(commands, names.begin(), [](const Command& each) { return std::string_view(each.name); });
    throw Error(
        fmt::format("\"{}\" is not a command; start with {}, or see terrabake --help", name, list_alternatives(names)),
        Error::Kind::usage);
}

int run_program(const std::vector<std::string>& words) {
    const std::vector<Command> commands = all_commands();
    if (words.empty())
        throw Error("give a command, as in: terrabake bake mountain.png; or see terrabake --help", Error::Kind::usage);

    const std::string& first = words.front();
    if (first == "--version" || first == "-V") {
        print_result(fmt::format("terrabake {}\n", version()));
    } else if (first == "--help" || first == "-h" || first == "help") {
        print_result(words.size() > 1 ? command_help(find_command(commands, words[1])) : program_help(commands));
    } else if (first == "--man-page") {
        print_result(manual_page(commands));
    } else if (first == "--completion") {
        print_result(completion_script(commands, words.size() > 1 ? words[1] : "bash"));
    } else {
        const Command& command = find_command(commands, first);
        const std::optional<Arguments> arguments = parse_arguments(command, {words.begin() + 1, words.end()});
        if (arguments) {
            print_warnings(arguments->warnings);
            return command.run(*arguments);
        }
        print_result(command_help(command));
    }
    return 0;
}

int run_and_report_errors(int argc, char** argv) {
    try {
        return run_program(platform::program_arguments(argc, argv));
    } catch (const Error& error) {
        print_error(error.what());
        return error.kind() == Error::Kind::usage ? 2 : 1;
    } catch (const std::bad_alloc&) {
        print_error("out of memory; free some, or use a smaller file");
    } catch (const std::exception& error) {
        print_error(error.what());
    }
    return 1;
}

}  // namespace
}  // namespace terrabake::cli

int main(int argc, char** argv) {
    terrabake::platform::prepare_process();
    const int status = terrabake::cli::run_and_report_errors(argc, argv);
    terrabake::end_threads();
    return status;
}
