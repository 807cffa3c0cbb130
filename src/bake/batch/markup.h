#pragma once

#include <string>

namespace terrabake {

/// Any bytes as text that is safe in an element or a quoted attribute, of XML and HTML alike.
std::string markup_text(const std::string& text);

}  // namespace terrabake
