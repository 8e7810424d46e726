#include "graph/value.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <sstream>
#include <unordered_map>

#include "core/error.h"
#include "formats/text.h"

namespace rumple::graph {
namespace {

using Json = nlohmann::json;

constexpr std::size_t max_depth = 64;
constexpr std::string_view white_space = " \t\r\n";

/// Just past the string that opens at `start`.
std::size_t end_of_string(std::string_view text, std::size_t start) {
    std::size_t at = start + 1;
    while (at < text.size() && text[at] != '"') at += text[at] == '\\' ? 2 : 1;
    return std::min(at + 1, text.size());
}

/// Just past the comment that opens at `start`, or `start` if no whole comment is there.
std::size_t end_of_comment(std::string_view text, std::size_t start) {
    if (text.substr(start, 2) == "//") {
        return std::min(text.find_first_of("\r\n", start), text.size());
    }
    if (text.substr(start, 2) != "/*") return start;
    const std::size_t close = text.find("*/", start + 2);
    return close == std::string_view::npos ? start : close + 2;
}

/// Blanks comments and trailing commas, so that all else stays on its line.
std::string strict_json(std::string_view text) {
    std::string strict(text);
    std::size_t comma = std::string::npos;  // One that follows a value, with only blanks since.
    char previous = ',';
    for (std::size_t at = 0; at < text.size();) {
        const char letter = text[at];
        if (const std::size_t end = end_of_comment(text, at); end > at) {
            for (; at < end; ++at) strict[at] = text[at] == '\n' ? '\n' : ' ';
        } else if (white_space.find(letter) != std::string_view::npos) {
            ++at;
        } else {
            if ((letter == ']' || letter == '}') && comma != std::string::npos) strict[comma] = ' ';
            const bool follows_value = previous != ',' && previous != '[' && previous != '{';
            comma = letter == ',' && follows_value ? at : std::string::npos;
            previous = letter;
            at = letter == '"' ? end_of_string(text, at) : at + 1;
        }
    }
    return strict;
}

/// What nlohmann's message says of the cause, without its error number and position.
std::string_view cause_of(std::string_view message) {
    for (const std::string_view lead : {" - ", "] "}) {
        if (const auto at = message.find(lead); at != std::string_view::npos) {
            return message.substr(at + lead.size(), 200);
        }
    }
    return message;
}

/// Builds a Value from the parser's events.
class Builder final : public Json::json_sax_t {
public:
    Builder(std::string_view text, std::string_view source)
        : stream_(strict_json(text)), source_(source) {}

    Value build() {
        Json::sax_parse(stream_, this);
        return std::move(root_);
    }

    bool null() override { return add({}); }
    bool boolean(bool flag) override { return add({flag}); }
    bool number_integer(number_integer_t n) override { return add({static_cast<double>(n)}); }
    bool number_unsigned(number_unsigned_t n) override { return add({static_cast<double>(n)}); }
    bool number_float(double number, const std::string&) override { return add({number}); }
    bool string(std::string& text) override { return add({std::move(text)}); }
    bool binary(binary_t&) override { return false; }
    bool start_object(std::size_t) override { return open({Value::Members{}}); }
    bool start_array(std::size_t) override { return open({Value::List{}}); }
    bool end_object() override { return close(); }
    bool end_array() override { return close(); }

    bool key(std::string& key) override {
        Open& object = open_.back();
        if (const auto [first, is_new] = object.key_lines.emplace(key, line()); !is_new) {
            refuse(
                fmt::format("the key {} is given twice{}; remove or rename one", quote(key),
                            first->second ? fmt::format(", first on line {}", first->second) : ""));
        }
        std::get<Value::Members>(object.value.data).push_back({std::move(key), {}});
        return true;
    }

    bool parse_error(std::size_t end, const std::string& token,
                     const Json::exception& error) override {
        // After a decimal comma, the digits are where a key should be.
        const std::string_view read = stream_.view().substr(0, end);
        const std::string_view near =
            read.substr(read.size() - std::min(read.size(), token.size() + 3));
        refuse(fmt::format("not valid JSON: {}{}", cause_of(error.what()), comma_advice(near)));
    }

private:
    struct Open {
        Value value;
        std::unordered_map<std::string, int> key_lines;
    };

    /// The last letter read is left out, as the parser reads one past the end of a number.
    int line() {
        if (source_.empty()) return 0;
        const std::string_view text = stream_.view();
        const auto read = stream_.rdbuf()->pubseekoff(0, std::ios::cur, std::ios::in);
        for (; counted_ + 1 < read; ++counted_) line_ += text[counted_] == '\n';
        return line_;
    }

    [[noreturn]] void refuse(const std::string& cause) {
        if (source_.empty()) fail("{}", cause);
        fail("{}: {}", place_in(source_, line()), cause);
    }

    bool add(Value value) {
        if (value.line == 0) value.line = line();
        if (open_.empty()) {
            root_ = std::move(value);
        } else if (auto* list = std::get_if<Value::List>(&open_.back().value.data)) {
            list->push_back(std::move(value));
        } else {
            std::get<Value::Members>(open_.back().value.data).back().value = std::move(value);
        }
        return true;
    }

    bool open(Value value) {
        if (open_.size() == max_depth) {
            refuse(fmt::format("brackets nest more than {} deep", max_depth));
        }
        value.line = line();
        open_.push_back({std::move(value), {}});
        return true;
    }

    bool close() {
        Value value = std::move(open_.back().value);
        open_.pop_back();
        return add(std::move(value));
    }

    std::istringstream stream_;
    std::string_view source_;
    std::streamoff counted_ = 0;
    int line_ = 1;
    std::vector<Open> open_;
    Value root_;
};

}  // namespace

Value parse_json(std::string_view text, std::string_view source) {
    return Builder(text, source).build();
}

std::string to_json(const Value& value) {
    if (const auto* flag = value.as<bool>()) return *flag ? "true" : "false";
    if (const auto* text = value.as<std::string>()) return quote(*text);
    if (const auto* number = value.as<double>(); number && std::isfinite(*number)) {
        return fmt::format("{}", *number);
    }
    std::string items;
    if (const auto* list = value.as<Value::List>()) {
        for (const Value& item : *list) items += (items.empty() ? "" : ", ") + to_json(item);
        return "[" + items + "]";
    }
    if (const auto* members = value.as<Value::Members>()) {
        for (const auto& [key, item] : *members) {
            items += (items.empty() ? "" : ", ") + quote(key) + ": " + to_json(item);
        }
        return "{" + items + "}";
    }
    return "null";
}

Value value_of(const Vec3& vector) {
    return {Value::List{{vector.x}, {vector.y}, {vector.z}}};
}

std::string quote(std::string_view text) {
    return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string abridged(const Value& value) {
    std::string text = to_json(value);
    constexpr std::size_t longest = 60;
    if (text.size() <= longest) return text;
    std::size_t end = longest;
    while ((text[end] & 0xC0) == 0x80) --end;  // Such a byte goes on with a character of UTF-8.
    return text.substr(0, end) + "...";
}

std::string place_in(std::string_view source, int line) {
    return line > 0 ? fmt::format("{}:{}", source, line) : std::string(source);
}

}  // namespace rumple::graph
