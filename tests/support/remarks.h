// Questions that tests ask of what the library said.
#pragma once

#include <gtest/gtest.h>

#include <initializer_list>
#include <string>

#include "core/remarks.h"
#include "terrabake/error.h"

namespace terrabake::test {

/// "value (flag)", or nothing if no such inference was made.
inline std::string inferred(const Remarks& remarks, const std::string& key) {
    for (const Inference& inference : remarks.inferences) {
        if (inference.key == key) return inference.value + " (" + inference.flag + ")";
    }
    return "";
}

inline std::string warnings_of(const Remarks& remarks) {
    std::string text;
    for (const std::string& warning : remarks.warnings) text += warning + '\n';
    return text;
}

inline ::testing::AssertionResult mentions(const std::string& text, std::initializer_list<std::string> parts) {
    for (const std::string& part : parts) {
        if (text.find(part) == std::string::npos)
            return ::testing::AssertionFailure() << "no \"" << part << "\" in: " << text;
    }
    return ::testing::AssertionSuccess();
}

/// The message of the Error that `work` throws, after "usage: " or "failure: ". Empty if it throws none.
template <class Work>
std::string error_from(Work work) {
    try {
        work();
    } catch (const Error& error) {
        return (error.kind() == Error::Kind::usage ? "usage: " : "failure: ") + std::string(error.what());
    }
    return "";
}

}  // namespace terrabake::test
