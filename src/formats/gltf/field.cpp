#include "formats/gltf/field.h"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "formats/text.h"

namespace rumple::gltf {

struct Field::Root {
    std::string file;
    nlohmann::json json;
};

Field::Field(std::string file, std::string_view text) {
    nlohmann::json json;
    try {
        json = nlohmann::json::parse(text, nullptr, true, true);
    } catch (const nlohmann::json::exception& error) {
        // After its "[json.exception...] " tag, the message gives the line and the column.
        const std::string_view message = error.what();
        fail("{}: is not glTF: {:.200}. Export it again", file,
             message.substr(message.find(' ') + 1));
    }
    root_ = std::make_shared<Root>(Root{std::move(file), std::move(json)});
    value_ = &root_->json;
}

Field Field::at(const nlohmann::json* value, std::string path) const {
    Field field = *this;
    field.value_ = value != nullptr && value->is_null() ? nullptr : value;
    field.path_ = std::move(path);
    return field;
}

void Field::refuse(std::string_view cause) const {
    fail("{}: {}: {}", root_->file, path_.empty() ? "the top level" : path_, cause);
}

void Field::expect(bool is_right, std::string_view what) const {
    if (is_right) return;
    refuse(fmt::format("{}should be {}. Export the file again", *this ? "" : "is missing, and ",
                       what));
}

Field Field::operator[](std::string_view key) const {
    expect(!*this || value_->is_object(), "an object");
    return at(*this && value_->contains(key) ? &value_->at(key) : nullptr,
              fmt::format("{}{}{}", path_, path_.empty() ? "" : ".", key));
}

std::vector<Field> Field::items() const {
    expect(!*this || value_->is_array(), "an array");
    std::vector<Field> fields;
    for (std::size_t k = 0; *this && k < value_->size(); ++k) {
        fields.push_back(at(&(*value_)[k], fmt::format("{}[{}]", path_, k)));
    }
    return fields;
}

std::vector<std::string> Field::keys() const {
    std::vector<std::string> names;
    if (!*this) return names;
    expect(value_->is_object(), "an object");
    for (const auto& item : value_->items()) names.push_back(item.key());
    return names;
}

std::uint32_t Field::index_in(const Field& list) const {
    const std::size_t index = whole();
    const std::size_t count = list && list.value_->is_array() ? list.value_->size() : 0;
    if (index >= count) {
        refuse(fmt::format("is {}, but there are {} {}, counted from 0. Export the file again",
                           index, count, list.path_));
    }
    return static_cast<std::uint32_t>(index);
}

Field Field::pick_from(const Field& list) const {
    const std::uint32_t index = index_in(list);
    return at(&(*list.value_)[index], fmt::format("{}[{}]", list.path_, index));
}

std::string Field::text(std::string_view fallback) const {
    expect(!*this || value_->is_string(), "text");
    return *this ? value_->get<std::string>() : std::string(fallback);
}

bool Field::is_true() const {
    expect(!*this || value_->is_boolean(), "true or false");
    return *this && value_->get<bool>();
}

std::size_t Field::whole() const {
    const double number = *this && value_->is_number() ? value_->get<double>() : -1;
    expect(number >= 0 && number <= UINT32_MAX && number == std::floor(number),
           "a whole number from 0 to 4294967295");
    return static_cast<std::size_t>(number);
}

double Field::number(double fallback) const {
    expect(!*this || value_->is_number(), "a number");
    return *this ? value_->get<double>() : fallback;
}

bool Field::is_object() const {
    return *this && value_->is_object();
}

std::vector<double> Field::numbers(std::size_t count) const {
    expect(*this && value_->is_array() && value_->size() == count &&
               std::ranges::all_of(*value_, &nlohmann::json::is_number),
           fmt::format("{} numbers", count));
    return value_->get<std::vector<double>>();
}

}  // namespace rumple::gltf
