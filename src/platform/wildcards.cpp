#include <algorithm>
#include <cwctype>
#include <string_view>

#include "platform/names.h"

namespace terrabake::platform {
namespace {

/// Removes one letter of UTF-8, whose bytes sort as the letters do.
std::string_view take_letter(std::string_view& text) {
    std::size_t size = std::min<std::size_t>(1, text.size());
    while (size < text.size() && (static_cast<unsigned char>(text[size]) & 0xC0) == 0x80) ++size;
    const std::string_view letter = text.substr(0, size);
    text.remove_prefix(size);
    return letter;
}

/// Removes a letter, a range or a class such as [:digit:] from a set, and says whether `letter` is in it.
bool take_member(std::string_view& set, std::string_view letter) {
    if (const std::size_t end = set.find(":]", 2); set.starts_with("[:") && end != std::string_view::npos) {
        const std::wctype_t kind = std::wctype(std::string(set.substr(2, end - 2)).c_str());
        set.remove_prefix(end + 2);
        return letter.size() == 1 && std::iswctype(static_cast<unsigned char>(letter[0]), kind) != 0;
    }
    const std::string_view first = take_letter(set);
    if (!set.starts_with('-') || set.starts_with("-]")) return letter == first;
    set.remove_prefix(1);
    const std::string_view last = take_letter(set);
    return first <= letter && letter <= last;
}

/// Removes what stands for one letter from a pattern, and says whether `letter` fits it.
bool take_match(std::string_view& pattern, std::string_view letter) {
    const std::string_view first = take_letter(pattern);
    if (first != "[") return first == "?" || first == letter;
    std::string_view set = pattern;
    const bool is_negated = set.starts_with('!') || set.starts_with('^');
    if (is_negated) set.remove_prefix(1);
    bool is_member = take_member(set, letter);
    while (!set.empty() && !set.starts_with(']')) is_member |= take_member(set, letter);
    if (set.empty()) return letter == "[";
    pattern = set.substr(1);
    return is_member != is_negated;
}

}  // namespace

bool matches_wildcards(const std::string& pattern, const std::string& name) {
    if (name.starts_with('.') && !pattern.starts_with('.')) return false;
    std::string_view wanted = pattern;
    std::string_view rest = name;
    // After a mismatch only the last star need take one more letter.
    bool has_star = false;
    std::string_view wanted_after_star;
    std::string_view rest_after_star;
    while (!rest.empty()) {
        if (wanted.starts_with('*')) {
            has_star = true;
            wanted = wanted_after_star = wanted.substr(1);
            rest_after_star = rest;
        } else if (!take_match(wanted, take_letter(rest))) {
            if (!has_star) return false;
            take_letter(rest_after_star);
            wanted = wanted_after_star;
            rest = rest_after_star;
        }
    }
    return wanted.find_first_not_of('*') == std::string_view::npos;
}

}  // namespace terrabake::platform
