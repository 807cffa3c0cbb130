#pragma once

#include <stdexcept>
#include <string>

namespace terrabake {

/// The one exception type of the library. Its message is one line: the file, the cause and the remedy.
class Error : public std::runtime_error {
public:
    enum class Kind {
        failure,  ///< Bad input, I/O or an unmet limit. The program exits with 1.
        usage,    ///< A bad option or combination of options. The program exits with 2.
    };

    explicit Error(const std::string& message, Kind kind = Kind::failure) : std::runtime_error(message), kind_(kind) {}

    Kind kind() const noexcept { return kind_; }

private:
    Kind kind_;
};

}  // namespace terrabake
