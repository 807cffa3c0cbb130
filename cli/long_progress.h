#pragma once

#include <string_view>

#include "bake/stopwatch.h"
#include "console.h"

namespace terrabake::cli {

/// A `ProgressLine` for work that may take hours. Where standard error is a log, it gets a line now and then.
class LongProgress {
public:
    explicit LongProgress(bool wanted);

    void operator()(std::string_view activity, double fraction);

private:
    ProgressLine line_;
    bool logs_;
    Stopwatch clock_;
    double elapsed_ = 0;
    double next_line_;
};

}  // namespace terrabake::cli
