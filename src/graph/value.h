// A JSON value that remembers its line, and keeps an object's members in the order written.
#pragma once

#include <rumple/core.h>

#include <string>
#include <string_view>
#include <variant>
#include <vector>

namespace rumple::graph {

struct Member;

struct Value {
    using List = std::vector<Value>;
    using Members = std::vector<Member>;

    std::variant<std::monostate, bool, double, std::string, List, Members> data;
    int line = 0;  ///< 0 for a value that came from no file.

    /// Null unless the value is of this type.
    template <class Type>
    [[nodiscard]] const Type* as() const {
        return std::get_if<Type>(&data);
    }
    [[nodiscard]] bool is_null() const { return data.index() == 0; }

    /// Lines do not count.
    bool operator==(const Value& other) const;
};

struct Member {
    std::string key;
    Value value;
    bool operator==(const Member&) const = default;
};

inline bool Value::operator==(const Value& other) const {
    return data == other.data;
}

/// Reads JSON with comments and trailing commas. Fails with "source:line: cause" on a syntax
/// error or a repeated key. Without a `source`, neither messages nor values have lines.
Value parse_json(std::string_view text, std::string_view source = {});

/// On one line. A number that is not finite becomes null, as JSON has no other word for it.
std::string to_json(const Value& value);

/// [x, y, z].
Value value_of(const Vec3& vector);

/// A JSON string, which is also how messages show a user's text.
std::string quote(std::string_view text);

/// The start of a value's JSON, for a message.
std::string abridged(const Value& value);

/// "source:line", or "source" alone for line 0.
std::string place_in(std::string_view source, int line);

}  // namespace rumple::graph
