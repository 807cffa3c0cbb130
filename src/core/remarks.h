#pragma once

#include <string>
#include <vector>

namespace terrabake {

/// Something that a stage worked out because no option said it.
struct Inference {
    std::string key;    ///< The JSON key, such as "up_axis".
    std::string value;  ///< Such as "z".
    std::string text;   ///< For the summary, such as "Z is up, by the way its faces look".
    std::string flag;   ///< What overrides it, such as "--up".
};

/// What the stages have to tell the user. The library never prints.
struct Remarks {
    std::vector<std::string> warnings;
    std::vector<Inference> inferences;
};

}  // namespace terrabake
