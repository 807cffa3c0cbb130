// Text whose syntax the system defines.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace terrabake::platform {

/// `*`, `?` and `[a-z]`, as a shell takes them: none matches a leading dot. A backslash is only itself. It is the same
/// on every system, since they share manifests.
bool matches_wildcards(const std::string& pattern, const std::string& name);

/// Windows leaves that to each program.
bool shell_expands_wildcards();

/// Dotted decimal as a number, with its first part highest.
std::optional<std::uint32_t> parse_ipv4(const std::string& text);

}  // namespace terrabake::platform
