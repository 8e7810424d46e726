// Room on disk for what must not grow in memory. It has no name, so nothing is ever left behind.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <span>
#include <string>

namespace rumple {

class TemporaryFile {
public:
    TemporaryFile();

    [[nodiscard]] std::uint64_t size() const { return size_; }

    template <class Item>
    void append(std::span<const Item> items) {
        static_assert(std::is_trivially_copyable_v<Item>);
        write({reinterpret_cast<const char*>(items.data()), items.size_bytes()});
    }
    void write(std::string_view bytes);

    template <class Item>
    void read(std::uint64_t offset, std::span<Item> items) {
        read_bytes(offset, items.data(), items.size_bytes());
    }
    /// In a file of nothing but these.
    template <class Item>
    Item item(std::uint64_t index) {
        Item found{};
        read_bytes(index * sizeof(Item), &found, sizeof(Item));
        return found;
    }

    /// Of an OutputFile, or of another of these.
    template <class File>
    void copy_to(File& file) {
        constexpr std::uint64_t block_size = 1U << 16U;
        std::string block;
        for (std::uint64_t offset = 0; offset < size_; offset += block_size) {
            block.resize(std::min(block_size, size_ - offset));
            read(offset, std::span(block));
            file.write(std::string_view(block));
        }
    }

private:
    void read_bytes(std::uint64_t offset, void* bytes, std::size_t count);
    void seek(std::uint64_t offset);

    struct Closer {
        void operator()(std::FILE* file) const { std::fclose(file); }
    };
    std::unique_ptr<std::FILE, Closer> file_;
    std::uint64_t size_ = 0, position_ = 0;
    bool is_reading_ = false;
};

}  // namespace rumple
