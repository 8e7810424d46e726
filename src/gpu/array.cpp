#include "gpu/array.h"

#include <fmt/format.h>

namespace rumple::gpu {

Planes::Planes(Compute& compute, std::size_t size, std::size_t fields, bool whole)
    : compute_(&compute),
      size_(size),
      fields_(fields),
      width_(fields % 4 == 0 ? 4 : 1),
      kind_(whole ? Kind::word : Kind::real),
      buffer_(compute.make_storage(4 * fields * room())) {}

// The size is not written into the kernel, so that the driver's cache serves every scene.
std::pair<std::uint32_t, Word> Planes::locate(Word index, std::size_t plane) const {
    Recording& recording = Recording::current();
    const std::uint32_t name = recording.bind(
        {buffer_.get()}, fmt::format(fmt::runtime(width_ == 4 ? "array<vec4<{}>>" : "array<{}>"),
                                     kind_ == Kind::word ? "u32" : "f32"));
    if (plane == 0) return {name, index};
    return {name, Word::of(fmt::format("$ + arrayLength(&$) / {}u * {}u", fields_ / width_, plane),
                           {index.id, name})};
}

void Planes::note(std::size_t plane, bool is_store) const {
    const auto bytes = static_cast<double>(4 * width_);
    Recording::current().note({this, plane, is_store, bytes, bytes * static_cast<double>(size_)});
}

void Planes::load(Word index, std::span<std::uint32_t> ids) const {
    for (std::size_t first = 0; first < fields_; first += width_) {
        const auto [name, place] = locate(index, first / width_);
        const std::uint32_t loaded = ids[first] =
            Recording::current().define(kind_, "$[$]", {name, place.id});
        note(first, false);
        for (std::size_t k = 0; width_ == 4 && k < 4; ++k)
            ids[first + k] = Recording::current().define(kind_, fmt::format("$[{}]", k), {loaded});
    }
}

void Planes::store(Word index, std::span<const std::uint32_t> ids) const {
    for (std::size_t first = 0; first < fields_; first += width_) {
        const auto [name, place] = locate(index, first / width_);
        if (width_ == 1) {
            Recording::current().say("$[$] = $;", {name, place.id, ids[first]});
        } else {
            Recording::current().say(
                "$[$] = vec4($, $, $, $);",
                {name, place.id, ids[first], ids[first + 1], ids[first + 2], ids[first + 3]});
        }
        note(first, true);
    }
}

void Planes::upload(const void* items, std::size_t count) const {
    std::vector<std::uint32_t> words(fields_ * room());
    for (std::size_t first = 0; first < fields_; first += width_) {
        for (std::size_t k = 0; k < count; ++k)
            std::memcpy(&words[first * room() + k * width_],
                        static_cast<const char*>(items) + 4 * (k * fields_ + first), 4 * width_);
    }
    compute_->write(buffer_, std::as_bytes(std::span(words)));
}

void Planes::download(void* items, std::size_t count) const {
    const std::vector<std::uint32_t> words = compute_->read(buffer_);
    for (std::size_t first = 0; first < fields_; first += width_) {
        for (std::size_t k = 0; k < count; ++k)
            std::memcpy(static_cast<char*>(items) + 4 * (k * fields_ + first),
                        &words[first * room() + k * width_], 4 * width_);
    }
}

}  // namespace rumple::gpu
