#include "platform/process.h"

#include <fcntl.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <fstream>
#include <thread>
#include <utility>

namespace terrabake::platform {

void prepare_process() {
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    // An output file would take a closed stream's number, and our printing with it. Writing to this one fails.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
    }
#ifdef __GLIBC__
    // Each stage would give its pages back and the next fault them in again. glibc reaches these thresholds by itself,
    // but only after most of a bake.
    ::mallopt(M_MMAP_THRESHOLD, 32 << 20);
    ::mallopt(M_TRIM_THRESHOLD, 64 << 20);
    ::mallopt(M_TOP_PAD, 4 << 20);
#endif
}

std::vector<std::string> program_arguments(int argc, char** argv) {
    return {argv + std::min(argc, 1), argv + argc};
}

void on_interrupt(std::function<void()> last_act) {
    sigset_t signals;
    ::sigemptyset(&signals);
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action {};
        ::sigaction(number, nullptr, &action);
        if (action.sa_handler != SIG_IGN) ::sigaddset(&signals, number);
    }
    ::pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::thread([signals, act = std::move(last_act)] {
        int number = 0;
        ::sigwait(&signals, &number);
        act();
        // Dying of the signal itself tells a shell or Make to stop too.
        ::pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
        std::raise(number);
    }).detach();
}

std::uint64_t physical_memory() {
    const auto bytes =
        static_cast<std::uint64_t>(::sysconf(_SC_PHYS_PAGES)) * static_cast<std::uint64_t>(::sysconf(_SC_PAGESIZE));
    std::uint64_t container = 0;
    return std::ifstream("/sys/fs/cgroup/memory.max") >> container ? std::min(bytes, container) : bytes;
}

void prefault(std::span<std::uint8_t> memory) {
    // MADV_POPULATE_WRITE, which older C libraries do not declare.
    constexpr int populate_for_writing = 23;
    const std::size_t in_page = reinterpret_cast<std::uintptr_t>(memory.data()) % ::sysconf(_SC_PAGESIZE);
    ::madvise(memory.data() - in_page, memory.size() + in_page, populate_for_writing);
}

}  // namespace terrabake::platform
