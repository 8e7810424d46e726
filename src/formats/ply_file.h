// The layout of a PLY file, and its values one by one, whether it is text or binary.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "formats/binary.h"
#include "formats/text.h"

namespace rumple {

struct PlyProperty {
    std::string name;
    NumberType type;
    std::optional<NumberType> length_type;  ///< Of a list.
};

struct PlyElement {
    std::string name;
    std::size_t count = 0;  ///< No more than the file has room for.
    std::vector<PlyProperty> properties;
};

class PlyFile {
public:
    explicit PlyFile(const std::filesystem::path& path);
    PlyFile(const PlyFile&) = delete;
    PlyFile& operator=(const PlyFile&) = delete;

    [[nodiscard]] const std::vector<PlyElement>& elements() const { return elements_; }

    /// The next record, which is of this element: the values of each property. They may not be
    /// finite.
    const std::vector<std::vector<double>>& read_record(const PlyElement& element);

    /// Fails if there is more than the header announced.
    void expect_end();

    /// Fails, naming the place of the last record.
    [[noreturn]] void refuse(std::string_view cause) const;

private:
    void read_header();
    void read_format();
    NumberType read_type(std::string_view word) const;
    void check_counts() const;
    double read_value(const NumberType& type);

    std::string name_, bytes_;
    std::string decoded_;  ///< The whole file if it is text, and otherwise its header.
    TextReader text_;
    std::optional<std::endian> order_;  ///< Of a binary file.
    std::size_t offset_ = 0, record_offset_ = 0;
    std::vector<PlyElement> elements_;
    std::vector<std::vector<double>> record_;
};

}  // namespace rumple
