#pragma once

#include <cstdint>
#include <functional>

namespace terrabake::platform {

/// Call before any thread starts or file opens. Makes a closed pipe and a file size limit into errors that can be
/// reported, where they would end the program.
void prepare_process();

/// After this, Ctrl-C or a request to end calls `last_act` on another thread, and ends the program once that returns.
/// Call before any thread starts.
void on_interrupt(std::function<void()> last_act);

/// The bytes that this machine, or this container, has.
std::uint64_t physical_memory();

}  // namespace terrabake::platform
