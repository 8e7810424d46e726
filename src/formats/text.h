// Words and numbers in text files, the same in every locale.
#pragma once

#include <fmt/format.h>

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/error.h"
#include "core/vector.h"

namespace rumple {

/// Of ASCII letters.
std::string lower_case(std::string_view text);

/// In quotes, cut short, and with control characters escaped: fit for a message.
std::string excerpt(std::string_view text);

/// The whole word must be the number. "nan" and "inf" are numbers here.
std::optional<double> parse_number(std::string_view word);
std::optional<std::int64_t> parse_integer(std::string_view word);

/// For the end of a message: advice if the text has a comma between two digits, and otherwise
/// nothing.
std::string_view comma_advice(std::string_view text);

/// Goes through decoded text, line by line and word by word, and knows the place for messages.
class TextReader {
public:
    /// With `comments`, a # ends a line, and a backslash at the end of a
    /// line joins the next one to it.
    TextReader(std::string_view file, std::string_view text, bool comments = false)
        : file_(file), rest_(text), comments_(comments) {}

    /// Moves to the next line that has a word. False at the end of the text.
    bool next_line();
    bool line_is_done();
    /// Empty at the end of the line.
    std::string_view word() { return take_word(comments_); }
    /// The same, but a # inside it is part of it, as in Material#25.
    std::string_view name() { return take_word(false); }
    /// Without white space at its ends.
    std::string_view rest_of_line();
    /// The bytes after this line, or after the last that were taken. Fewer at the end of the text.
    std::string_view take_bytes(std::size_t count);
    /// Fails unless the next word is a finite number.
    double number();
    Vec3 point();
    /// Fails with the reason why `word` is not a finite number.
    [[noreturn]] void refuse_number(std::string_view word) const;

    [[nodiscard]] std::size_t line_number() const { return line_number_; }

    template <class... Args>
    [[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) const {
        fail("{}:{}: {}", file_, line_number_, fmt::format(format, std::forward<Args>(args)...));
    }

private:
    void take_line();
    std::string_view take_word(bool ends_at_comment);

    std::string_view file_, rest_, line_;
    std::size_t line_number_ = 0;
    bool comments_;
};

}  // namespace rumple
