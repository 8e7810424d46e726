// Arrays that share a few buffers, as a kernel is sure of no more than eight.
#pragma once

#include <deque>

#include "core/blocks.h"
#include "core/lists.h"
#include "core/workers.h"
#include "gpu/compute.h"

namespace rumple::gpu {

/// All of its arrays are made first, and then it is allocated.
class Heap {
public:
    explicit Heap(Compute& compute) : gpu(compute) {}
    Heap(const Heap&) = delete;
    Heap& operator=(const Heap&) = delete;

    Compute& gpu;

    /// Each array starts as zeros, or as what has been written to it.
    void allocate();

private:
    friend class HeapArray;
    struct Page {
        bool holds_quads = false;
        std::size_t bytes = 0;
        Buffer buffer;
    };
    struct Early {
        const Page* page = nullptr;
        std::size_t offset = 0;
        std::vector<std::byte> bytes;
    };
    std::deque<Page> pages_;
    std::vector<Early> early_;
};

/// How an array's items lie in memory. In each, the host's own vectors lie the same way.
enum class Layout : std::uint8_t {
    quads,    ///< Each item is whole quads, which one instruction loads.
    records,  ///< Each is its words, one after another.
    lanes,    ///< Blocks of eight, field by field: see core/blocks.h.
};

class HeapArray {
public:
    [[nodiscard]] std::size_t size() const { return size_; }

    template <class Host>
    void write(const std::vector<Host>& items, Range range) const {
        write(upload(items, range));
    }
    template <class Host>
    void write(const std::vector<Host>& items) const {
        write(items, {0, items.size()});
    }
    /// For Compute::write. The `range` is of the host's items, each of which may be several of this
    /// array's.
    template <class Host>
    [[nodiscard]] Upload upload(const std::vector<Host>& items, Range range) const {
        return upload(range.begin * sizeof(Host),
                      std::as_bytes(std::span(items).subspan(range.begin, range.size())));
    }
    /// For Compute::read.
    template <class Host>
    [[nodiscard]] Download download(std::vector<Host>& items, Range range) const {
        return {&page_->buffer, offset_ + range.begin * sizeof(Host),
                std::as_writable_bytes(std::span(items).subspan(range.begin, range.size()))};
    }
    template <class Host>
    [[nodiscard]] Download download(std::vector<Host>& items) const {
        return download(items, {0, items.size()});
    }

protected:
    HeapArray(Heap& heap, std::size_t size, std::size_t fields, Layout layout);

    /// Each id is replaced by that field, as its own kind. `skipped` fields come before those.
    void load(Word index, std::span<std::uint32_t> ids, Word skipped = {}) const;
    void store(Word index, std::span<const std::uint32_t> ids) const;

private:
    [[nodiscard]] Upload upload(std::size_t offset, std::span<const std::byte> bytes) const;
    void write(const Upload& upload) const;
    /// The page's name, and an item's first place in it.
    [[nodiscard]] std::pair<std::uint32_t, Word> locate(Word index) const;
    [[nodiscard]] std::uint32_t field_stride() const;
    void note(std::size_t field, bool is_store) const;

    Heap* heap_;
    Heap::Page* page_ = nullptr;
    std::size_t size_, offset_ = 0, bytes_ = 0;
    std::size_t units_;           ///< Words or quads, in an item.
    std::size_t first_unit_ = 0;  ///< In the page.
    Layout layout_;
};

/// `Value` is a traced number, or a struct of them.
template <class Value, Layout layout>
class ArrayOf : public HeapArray {
public:
    ArrayOf(Heap& heap, std::size_t size) : HeapArray(heap, size, sizeof(Value) / 4, layout) {}
    /// As large as the host's, and the same.
    template <class Host>
    ArrayOf(Heap& heap, const std::vector<Host>& items)
        : ArrayOf(heap, items.size() * sizeof(Host) / sizeof(Value)) {
        static_assert(sizeof(Host) % (sizeof(Value) * (layout == Layout::lanes ? block_size : 1)) ==
                      0);
        write(items);
    }

    Value operator[](Word index) const { return part<Value>(index, {}); }
    void set(Word index, const Value& value) const { store(index, ids_of(value)); }

    /// What follows so many of an item's fields. An item of quads has no parts.
    template <class Part>
    [[nodiscard]] Part part(Word index, Word skipped) const {
        Ids<Part> ids = ids_of(Part{});
        load(index, ids, skipped);
        return std::bit_cast<Part>(ids);
    }
};

template <class Value>
using Quads = ArrayOf<Value, Layout::quads>;
template <class Value>
using Records = ArrayOf<Value, Layout::records>;
template <class Value>
using Lanes = ArrayOf<Value, Layout::lanes>;

class DeviceLists {
public:
    /// With room for so many of each.
    DeviceLists(Heap& heap, std::size_t lists, std::size_t items)
        : starts_(heap, lists + 1), items_(heap, items) {}
    DeviceLists(Heap& heap, const Lists& lists)
        : DeviceLists(heap, lists.size(), lists.items().size()) {
        write(lists);
    }

    void write(const Lists& lists) const;
    void for_items(Word list, FunctionRef<void(Word)> visit) const {
        if (items_.size() == 0) return;
        repeat(starts_[list], starts_[list + 1U], [&](Word place) { visit(items_[place]); });
    }
    /// Among all the items: where a list starts, and the one before it ends.
    [[nodiscard]] Word start(Word list) const { return starts_[list]; }
    [[nodiscard]] Word item(Word place) const { return items_[place]; }
    /// As sum_over.
    template <class Term>
    [[nodiscard]] auto sum(Word list, const Term& term, std::uint32_t at_once = 4) const {
        if (items_.size() == 0) return decltype(term(list)){};
        return sum_over(
            starts_[list], starts_[list + 1U], [&](Word place) { return term(items_[place]); },
            at_once);
    }

private:
    Records<Word> starts_, items_;
};

/// One struct that every thread reads, in a buffer of its own. A branch on it is one that all of a
/// group's threads take together, so barriers may follow.
class UniformBuffer {
protected:
    UniformBuffer(Compute& gpu, std::size_t fields);
    void write(std::span<const std::byte> bytes) const;
    void load(std::span<std::uint32_t> ids, bool is_uniform) const;
    void store(std::span<const std::uint32_t> ids) const;

private:
    [[nodiscard]] std::uint32_t bind(bool is_uniform) const;

    Compute* gpu_;
    std::size_t quads_;
    Buffer buffer_;
};

template <class Value>
class Uniform : UniformBuffer {
public:
    explicit Uniform(Compute& gpu) : UniformBuffer(gpu, sizeof(Value) / 4) {}

    template <class Host>
    void write(const Host& value) const {
        static_assert(sizeof(Host) == sizeof(Value));
        UniformBuffer::write(std::as_bytes(std::span(&value, 1)));
    }
    Value operator*() const { return read(true); }

    // For the one kernel that changes it.
    [[nodiscard]] Value before() const { return read(false); }
    void set(const Value& value) const { store(ids_of(value)); }

private:
    [[nodiscard]] Value read(bool is_uniform) const {
        Ids<Value> ids = ids_of(Value{});
        load(ids, is_uniform);
        return std::bit_cast<Value>(ids);
    }
};

}  // namespace rumple::gpu
