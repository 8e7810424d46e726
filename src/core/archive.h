// Saves and loads state through one list of fields, so that the two cannot differ. Plain structs go
// as the bytes that they are, which only the build that wrote them can read back.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace rumple {

/// A type takes part if it is plain bytes without pointers, if it has `void transfer(Archive&)`, or
/// if it is a string, or a vector, an array or an optional of those.
class Archive {
public:
    /// Saves.
    Archive() = default;
    /// Loads. It fails if it is asked for more than there is.
    explicit Archive(std::string_view bytes) : rest_(bytes) {}

    [[nodiscard]] bool is_loading() const { return rest_.has_value(); }
    [[nodiscard]] std::string saved() && { return std::move(saved_); }

    template <class... Items>
    void operator()(Items&... items) {
        (transfer(items), ...);
    }

    /// Returns the value that is saved, or the one that is loaded in its place.
    template <class Item>
    Item pass(Item value) {
        transfer(value);
        return value;
    }

    /// The count, and then whatever visit(item) transfers of each.
    template <class Items, class Visit>
    void list(Items& items, const Visit& visit) {
        items.resize(count(items.size(), 1));
        for (auto& item : items) visit(item);
    }

private:
    template <class Item>
    static constexpr bool is_plain = std::is_trivially_copyable_v<Item> && !std::is_pointer_v<Item>;

    void copy(void* bytes, std::size_t size);
    std::size_t count(std::uint64_t size, std::size_t least_bytes_each);

    template <class Item>
    void transfer(Item& item) {
        if constexpr (is_plain<Item>) {
            copy(&item, sizeof(Item));
        } else {
            item.transfer(*this);
        }
    }
    template <class Item, std::size_t size>
    void transfer(std::array<Item, size>& items) {
        for (Item& item : items) transfer(item);
    }
    template <class Item>
    void transfer(std::optional<Item>& item) {
        if (!pass(item.has_value())) return item.reset();
        Item value = item.value_or(Item{});
        transfer(value);
        item = std::move(value);
    }
    template <class Item>
    void transfer(std::vector<Item>& items) {
        if constexpr (is_plain<Item>) {
            items.resize(count(items.size(), sizeof(Item)));
            copy(items.data(), items.size() * sizeof(Item));
        } else {
            list(items, [this](Item& item) { this->transfer(item); });
        }
    }
    void transfer(bool& flag);
    void transfer(std::vector<bool>& flags);
    void transfer(std::string& text);

    std::string saved_;
    std::optional<std::string_view> rest_;
};

}  // namespace rumple
