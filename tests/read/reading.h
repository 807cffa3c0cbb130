#pragma once

#include <gtest/gtest.h>

#include <cmath>
#include <string>
#include <vector>

#include "read/read.h"
#include "support/remarks.h"
#include "support/scratch_folder.h"

namespace terrabake::test {

using Heights = std::vector<float>;

/// Stands for a void in `heights_of`, since NaN equals nothing.
inline constexpr float hole = -1.5e9F;

inline Heights heights_of(const Source& source) {
    Heights heights = source.field.heights;
    for (float& height : heights) height = std::isnan(height) ? hole : height;
    return heights;
}

/// Writes files and reads them back. `remarks` is of the last reading.
class Reading : public ::testing::Test {
protected:
    Source read(const std::string& name, const std::string& content, const ReadOptions& options = {}) {
        remarks = {};
        // Some file systems flush to disk when a file is written over.
        std::filesystem::remove(folder / name);
        return read_source(folder.write(name, content), options, remarks);
    }

    Heights heights(const std::string& name, const std::string& content, const ReadOptions& options = {}) {
        return heights_of(read(name, content, options));
    }

    /// Checks that the reading fails with one line that names the file, and returns that line.
    std::string refusal(const std::string& name, const std::string& content, const ReadOptions& options = {}) {
        std::string message = error_from([&] { read(name, content, options); });
        EXPECT_TRUE(message.starts_with("failure: " + (folder / name).string() + ": "))
            << name << " of " << content.size() << " bytes: " << message;
        EXPECT_EQ(message.find('\n'), std::string::npos) << message;
        return message;
    }

    /// Cuts the file at every length from `first`, or at as many as is quick.
    void expect_cuts_refused(const std::string& name, const std::string& content, std::size_t first = 0) {
        for (std::size_t cut = 1; cut <= content.size() - first; cut += 1 + cut / 16) {
            refusal(name, content.substr(0, content.size() - cut));
        }
    }

    ScratchFolder folder;
    Remarks remarks;
};

}  // namespace terrabake::test
