// Lines, words and numbers of the text formats, with the line number for errors.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/remarks.h"
#include "read/bytes.h"

namespace terrabake {

/// Lines may end in LF, CRLF or CR. A UTF-8 byte-order mark is skipped.
class TextLines {
public:
    explicit TextLines(Bytes file);

    std::optional<std::string_view> next();

    /// Of the line that `next` gave last, from 1.
    std::size_t number() const { return number_; }

    /// `word` as a number, which may be infinite or NaN. Anything else is an Error on the current line.
    double to_number(std::string_view word) const;

    [[noreturn]] void refuse(std::string_view cause_and_remedy) const;

private:
    std::string_view rest_;
    std::size_t number_ = 0;
};

/// Reads a file's numbers with a decimal point or a decimal comma, but not with both.
class DecimalMarks {
public:
    /// As `TextLines::to_number`.
    double to_number(std::string_view word, const TextLines& lines);

    /// Takes a number that is read elsewhere as evidence of what a comma means.
    void note(std::string_view word);

    /// Where every comma stood as it would between thousands.
    void warn_if_unsure(Remarks& remarks) const;

private:
    bool has_point_ = false;
    bool is_sure_ = false;
    std::string first_with_comma_;
};

[[noreturn]] void refuse_line(std::size_t number, std::string_view cause_and_remedy);

/// A whole word as a number, with a decimal point or a decimal comma. It may be infinite or NaN.
std::optional<double> parse_decimal(std::string_view word);

/// Without blanks at either end.
std::string_view trimmed(std::string_view text);

/// Takes the next run of characters other than blanks off the front of `text`. Empty at the end.
std::string_view take_word(std::string_view& text);

/// Text from a file or a library, cut to a length and to the one line that a message may have.
std::string one_line(std::string_view text);

/// Part of a file in quotes, short and printable enough for a message.
std::string quoted_word(std::string_view word);

}  // namespace terrabake
