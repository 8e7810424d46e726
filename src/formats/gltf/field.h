// A place in a JSON document, which knows its path for messages and checks its type when read.
#pragma once

#include <cstdint>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

namespace rumple::gltf {

class Field {
public:
    /// The root of `text`.
    Field(std::string file, std::string_view text);

    /// Whether the file has it. Reading one that is absent fails, unless there is a fallback.
    explicit operator bool() const { return value_ != nullptr; }

    Field operator[](std::string_view key) const;
    /// Of an array; none if it is absent.
    [[nodiscard]] std::vector<Field> items() const;
    /// Of an object; none if it is absent.
    [[nodiscard]] std::vector<std::string> keys() const;
    /// This whole number, checked to be an index into `list`.
    [[nodiscard]] std::uint32_t index_in(const Field& list) const;
    /// The entry of `list` that this index names.
    [[nodiscard]] Field pick_from(const Field& list) const;

    [[nodiscard]] std::string text(std::string_view fallback = {}) const;
    [[nodiscard]] bool is_true() const;
    [[nodiscard]] std::size_t whole() const;
    [[nodiscard]] std::size_t whole(std::size_t fallback) const {
        return *this ? whole() : fallback;
    }
    [[nodiscard]] double number(double fallback) const;
    [[nodiscard]] bool is_object() const;
    /// An array of exactly `count`.
    [[nodiscard]] std::vector<double> numbers(std::size_t count) const;

    [[noreturn]] void refuse(std::string_view cause) const;

private:
    struct Root;

    [[nodiscard]] Field at(const nlohmann::json* value, std::string path) const;
    void expect(bool is_right, std::string_view what) const;

    std::shared_ptr<const Root> root_;
    const nlohmann::json* value_ = nullptr;
    std::string path_;
};

}  // namespace rumple::gltf
