#include "formats/text.h"

#include <fast_float/fast_float.h>

#include <algorithm>

#include "core/cancel.h"

namespace rumple {
namespace {

/// The bytes of white space that `text` starts with. Text pasted from a page or a document also
/// has no-break spaces, and files that were joined have byte order marks inside.
std::size_t leading_space(std::string_view text) {
    const char first = text.front();
    if (first == ' ' || (first >= '\t' && first <= '\r')) return 1;
    if (static_cast<unsigned char>(first) < 0x80) return 0;
    if (text.starts_with("\xC2\xA0")) return 2;
    return text.starts_with("\xEF\xBB\xBF") ? 3 : 0;
}

/// Within a word. Old Windows programs print what is not a number as 1.#QNAN or -1.#IND, which
/// must not pass for 1.
bool starts_comment(std::string_view line, std::size_t at) {
    return line[at] == '#' && !(line.substr(0, at).ends_with("1.") && at + 1 < line.size() &&
                                line[at + 1] >= 'A' && line[at + 1] <= 'Z');
}

template <class Number>
std::optional<Number> parse(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    Number value{};
    const char* const first = std::to_address(word.begin());
    const char* const last = std::to_address(word.end());
    const auto [end, error] = fast_float::from_chars(first, last, value);
    if (error != std::errc{} || end != last) return std::nullopt;
    return value;
}

}  // namespace

std::string lower_case(std::string_view text) {
    std::string lower(text);
    for (char& letter : lower) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return lower;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 60;
    return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::optional<double> parse_number(std::string_view word) {
    return parse<double>(word);
}

std::optional<std::int64_t> parse_integer(std::string_view word) {
    return parse<std::int64_t>(word);
}

void TextReader::take_line() {
    line_ = rest_.substr(0, rest_.find('\n'));
    rest_.remove_prefix(std::min(line_.size() + 1, rest_.size()));
    if (++line_number_ % 4096 == 0) check_cancelled();
}

bool TextReader::next_line() {
    while (!rest_.empty()) {
        take_line();
        if (!line_is_done()) return true;
    }
    line_ = {};
    return false;
}

bool TextReader::line_is_done() {
    while (!line_.empty()) {
        if (const std::size_t space = leading_space(line_)) {
            line_.remove_prefix(space);
        } else if (comments_ && line_.front() == '#') {
            line_ = {};
        } else if (comments_ && line_.front() == '\\' &&
                   line_.find_first_not_of(" \t", 1) == std::string_view::npos) {
            take_line();
        } else {
            return false;
        }
    }
    return true;
}

std::string_view TextReader::take_word(bool ends_at_comment) {
    if (line_is_done()) return {};
    std::size_t size = 1;
    while (size < line_.size() && leading_space(line_.substr(size)) == 0 &&
           !(ends_at_comment && starts_comment(line_, size)))
        ++size;
    if (comments_ && size == line_.size() && line_.back() == '\\') --size;
    const std::string_view found = line_.substr(0, size);
    line_.remove_prefix(size);
    return found;
}

std::string_view TextReader::rest_of_line() {
    if (line_is_done()) return {};
    const std::string_view found = line_.substr(0, line_.find_last_not_of(" \t") + 1);
    line_ = {};
    return found;
}

std::string_view TextReader::take_bytes(std::size_t count) {
    const std::string_view bytes = rest_.substr(0, count);
    rest_.remove_prefix(bytes.size());
    line_ = {};
    return bytes;
}

double TextReader::number() {
    const std::string_view found = word();
    const std::optional<double> value = parse_number(found);
    if (!value || !std::isfinite(*value)) refuse_number(found);
    return *value;
}

Vec3 TextReader::point() {
    return {number(), number(), number()};  // Braces evaluate from left to right.
}

void TextReader::refuse_number(std::string_view word) const {
    if (word.empty()) refuse("a number is missing. The file may be cut short: export it again");
    if (word.find(',') != std::string_view::npos) {
        refuse("{} has a comma. Write numbers with a decimal point, and spaces between them",
               excerpt(word));
    }
    refuse("{} is not a finite number. Correct it, or export the file again", excerpt(word));
}

std::string_view comma_advice(std::string_view text) {
    const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
    for (std::size_t k = 1; k + 1 < text.size(); ++k) {
        if (text[k] == ',' && is_digit(text[k - 1]) && is_digit(text[k + 1]))
            return "; if that is a decimal comma, write a point";
    }
    return {};
}

}  // namespace rumple
