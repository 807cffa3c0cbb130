#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

namespace terrabake::platform {

/// Call before any thread starts or file opens. Makes a closed pipe and a file size limit into errors that can be
/// reported, where they would end the program, and has the heap keep what is freed.
void prepare_process();

/// What follows the program's name, in UTF-8 on Windows.
std::vector<std::string> program_arguments(int argc, char** argv);

/// After this, Ctrl-C or a request to end calls `last_act` on another thread, and ends the program once that returns.
/// Call before any thread starts.
void on_interrupt(std::function<void()> last_act);

/// The bytes that this machine, or this container, has.
std::uint64_t physical_memory();

/// Has the system supply the pages now that the first writes would wait for, if it can. Other threads may be writing.
void prefault(std::span<std::uint8_t> memory);

}  // namespace terrabake::platform
