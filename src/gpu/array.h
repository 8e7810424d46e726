// Arrays that each have a buffer of their own, so that they can come and go, or be drawn. The
// layout of each comes from its struct.
#pragma once

#include "core/lists.h"
#include "core/vector.h"
#include "gpu/compute.h"

namespace rumple::gpu {

/// The fields lie in planes, so that neighbouring threads read neighbouring memory. A plane has
/// four fields where their count allows, and otherwise one.
class Planes {
public:
    Planes(Compute& compute, std::size_t size, std::size_t fields, bool whole);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] const Buffer& buffer() const { return buffer_; }
    /// For Compute::read: one whole plane.
    [[nodiscard]] Download plane(std::size_t index, std::span<float> place) const {
        return {&buffer_, 4 * index * width_ * room(), std::as_writable_bytes(place)};
    }

protected:
    void load(Word index, std::span<std::uint32_t> ids) const;
    void store(Word index, std::span<const std::uint32_t> ids) const;
    void upload(const void* items, std::size_t count) const;
    void download(void* items, std::size_t count) const;

private:
    /// The buffer's name, and the place in it.
    [[nodiscard]] std::pair<std::uint32_t, Word> locate(Word index, std::size_t plane) const;
    void note(std::size_t plane, bool is_store) const;
    [[nodiscard]] std::size_t room() const { return std::max<std::size_t>(size_, 1); }

    Compute* compute_;
    std::size_t size_, fields_, width_;
    Kind kind_;
    Buffer buffer_;
};

/// `Value` is Word, Words<N>, or a struct of Reals. The host's items have the same fields.
template <class Value>
class Array : public Planes {
    static constexpr std::size_t fields = sizeof(Value) / 4;

public:
    /// Of zeros.
    Array(Compute& compute, std::size_t size)
        : Planes(compute, size, fields,
                 std::is_same_v<Value, Word> || std::is_same_v<Value, Words<fields>>) {}
    template <class Host>
    Array(Compute& compute, const std::vector<Host>& items) : Array(compute, items.size()) {
        write(items);
    }

    Value operator[](Word index) const {
        Ids<Value> ids{};
        load(index, ids);
        return std::bit_cast<Value>(ids);
    }
    void set(Word index, const Value& value) const {
        store(index, std::bit_cast<Ids<Value>>(value));
    }

    /// Those after the last item become zero.
    template <class Host>
    void write(const std::vector<Host>& items) const {
        static_assert(sizeof(Host) == sizeof(Value));
        upload(items.data(), items.size());
    }
    /// As many as `items` has.
    template <class Host>
    void read(std::vector<Host>& items) const {
        static_assert(sizeof(Host) == sizeof(Value));
        download(items.data(), items.size());
    }
};

/// Words that many threads may change at once. The order of their changes is not fixed.
class Counters {
public:
    Counters(Compute& compute, std::size_t size)
        : compute_(&compute), size_(size), buffer_(compute.make_storage(4 * size)) {}

    /// To this value, if that is greater.
    void raise(Word index, Word value) const {
        const std::uint32_t name = Recording::current().bind({buffer_.get()}, "array<atomic<u32>>");
        when(Word::of("atomicLoad(&$[$])", {name, index.id}) < value,
             [&] { Recording::current().say("atomicMax(&$[$], $);", {name, index.id, value.id}); });
    }

    void clear() const {
        const std::vector<std::uint32_t> zeros(size_);
        compute_->write(buffer_, std::as_bytes(std::span(zeros)));
    }
    [[nodiscard]] std::vector<std::uint32_t> read() const { return compute_->read(buffer_); }

private:
    Compute* compute_;
    std::size_t size_;
    Buffer buffer_;
};

}  // namespace rumple::gpu
