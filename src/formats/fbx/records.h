// An FBX file, binary or text, as the tree of records that it is.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "formats/binary.h"

namespace rumple::fbx {

struct Property {
    /// A string, or a number as text; or the bytes of a binary number or array.
    std::string_view bytes;
    const NumberType* type = nullptr;  ///< Of binary numbers.
    std::size_t count = 1;             ///< Of binary numbers, as the file claims.
    bool is_deflated = false;
};

/// It refers to the file's bytes.
struct Record {
    std::string_view name;
    std::vector<Property> properties;
    std::vector<Record> children;

    /// Null if it has none of that name.
    [[nodiscard]] const Record* child(std::string_view wanted) const;

    /// Empty if it has no such property.
    [[nodiscard]] std::string_view text(std::size_t index) const;

    /// How many `numbers` would give, before any memory is taken.
    [[nodiscard]] std::size_t number_count() const;

    /// Its array, or its one number. `file` is for messages.
    [[nodiscard]] std::vector<double> numbers(std::string_view file) const;
};

bool is_binary(std::string_view bytes);

/// The root, whose children are the file's sections. Text must have been decoded.
Record read_records(std::string_view bytes, std::string_view file);

}  // namespace rumple::fbx
