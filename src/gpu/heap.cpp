#include "gpu/heap.h"

#include <fmt/format.h>

#include "core/assert.h"

namespace rumple::gpu {
namespace {

/// Bytes. Arrays start on a line of the cache.
constexpr std::size_t alignment = 128;

/// Sets up to four ids from a vector of words.
void unpack(std::uint32_t quad, std::span<std::uint32_t> ids) {
    for (std::size_t k = 0; k < std::min<std::size_t>(ids.size(), 4); ++k)
        ids[k] = from_bits(Word::of(fmt::format("$[{}]", k), {quad}), ids[k]);
}

void store_quad(std::uint32_t name, Word place, std::span<const std::uint32_t> ids) {
    Words<4> words;
    for (std::size_t k = 0; k < std::min<std::size_t>(ids.size(), 4); ++k)
        words[k] = to_bits(ids[k]);
    Recording::current().say("$[$] = vec4u($, $, $, $);",
                             {name, place.id, words[0].id, words[1].id, words[2].id, words[3].id});
}

}  // namespace

void Heap::allocate() {
    for (Page& page : pages_) page.buffer = gpu.make_storage(page.bytes);
    for (const auto& [page, offset, bytes] : std::exchange(early_, {}))
        gpu.write(page->buffer, bytes, offset);
}

HeapArray::HeapArray(Heap& heap, std::size_t size, std::size_t fields, Layout layout)
    : heap_(&heap),
      size_(size),
      units_(layout == Layout::quads ? blocks_for(fields, 4) : fields),
      layout_(layout) {
    const bool quads = layout == Layout::quads;
    const std::size_t items = block_size * blocks_for(std::max<std::size_t>(size, 1));
    bytes_ = alignment * blocks_for(items * units_ * (quads ? 16 : 4), alignment);
    const auto fits = std::ranges::find_if(heap.pages_, [&](const Heap::Page& page) {
        return page.holds_quads == quads && page.bytes + bytes_ <= heap.gpu.largest_storage();
    });
    page_ = fits != heap.pages_.end() ? &*fits : &heap.pages_.emplace_back(Heap::Page{quads});
    RUMPLE_ASSERT(!page_->buffer);
    offset_ = std::exchange(page_->bytes, page_->bytes + bytes_);
    first_unit_ = offset_ / (quads ? 16 : 4);
}

Upload HeapArray::upload(std::size_t offset, std::span<const std::byte> bytes) const {
    RUMPLE_ASSERT(offset + bytes.size() <= bytes_);
    return {&page_->buffer, offset_ + offset, bytes};
}

void HeapArray::write(const Upload& upload) const {
    const auto& [buffer, offset, bytes] = upload;
    if (*buffer) return heap_->gpu.write(*buffer, bytes, offset);
    heap_->early_.push_back({page_, offset, {bytes.begin(), bytes.end()}});
}

std::uint32_t HeapArray::field_stride() const {
    return layout_ == Layout::lanes ? block_size : 1;
}

std::pair<std::uint32_t, Word> HeapArray::locate(Word index) const {
    Recording& recording = Recording::current();
    const bool quads = layout_ == Layout::quads;
    const auto units = static_cast<std::uint32_t>(units_);
    const Word within =
        layout_ == Layout::lanes ? (index >> 3U) * (8 * units) + (index & 7U) : index * units;
    return {recording.bind({page_->buffer.get()}, quads ? "array<vec4u>" : "array<u32>"),
            constant(first_unit_) + within};
}

void HeapArray::note(std::size_t field, bool is_store) const {
    const double bytes = layout_ == Layout::quads ? 16 : 4;
    Recording::current().note({this, field, is_store, bytes, bytes * static_cast<double>(size_)});
}

void HeapArray::load(Word index, std::span<std::uint32_t> ids, Word skipped) const {
    Recording& recording = Recording::current();
    const auto [name, start] = locate(index);
    const Word first = start + skipped * field_stride();
    const std::size_t width = layout_ == Layout::quads ? 4 : 1;
    for (std::uint32_t unit = 0; unit * width < ids.size(); ++unit) {
        const std::uint32_t loaded =
            recording.define(Kind::word, "$[$]", {name, (first + unit * field_stride()).id});
        note(unit, false);
        if (width == 1) ids[unit] = from_bits(std::bit_cast<Word>(loaded), ids[unit]);
        if (width == 4) unpack(loaded, ids.subspan(unit * width));
    }
}

void HeapArray::store(Word index, std::span<const std::uint32_t> ids) const {
    const auto [name, first] = locate(index);
    for (std::uint32_t unit = 0; unit < units_; ++unit) {
        const Word place = first + unit * field_stride();
        if (layout_ == Layout::quads) {
            store_quad(name, place, ids.subspan(4 * std::size_t{unit}));
        } else {
            Recording::current().say("$[$] = $;", {name, place.id, to_bits(ids[unit]).id});
        }
        note(unit, true);
    }
}

void DeviceLists::write(const Lists& lists) const {
    std::vector<std::uint32_t> starts{0};
    starts.reserve(lists.size() + 1);
    for (std::size_t k = 0; k < lists.size(); ++k)
        starts.push_back(starts.back() + static_cast<std::uint32_t>(lists[k].size()));
    starts_.write(starts);
    items_.write(std::vector(lists.items().begin(), lists.items().end()));
}

UniformBuffer::UniformBuffer(Compute& gpu, std::size_t fields)
    : gpu_(&gpu),
      quads_(blocks_for(fields, 4)),
      buffer_(gpu.device.make_buffer(
          WGPUBufferUsage_Uniform | WGPUBufferUsage_Storage | WGPUBufferUsage_CopyDst,
          16 * quads_)) {}

void UniformBuffer::write(std::span<const std::byte> bytes) const {
    gpu_->write(buffer_, bytes);
}

std::uint32_t UniformBuffer::bind(bool is_uniform) const {
    return Recording::current().bind({buffer_.get(), is_uniform},
                                     fmt::format("array<vec4u, {}>", quads_));
}

void UniformBuffer::load(std::span<std::uint32_t> ids, bool is_uniform) const {
    for (std::size_t k = 0; k < quads_; ++k) {
        unpack(
            Recording::current().define(Kind::other, fmt::format("$[{}]", k), {bind(is_uniform)}),
            ids.subspan(4 * k));
    }
}

void UniformBuffer::store(std::span<const std::uint32_t> ids) const {
    for (std::uint32_t k = 0; k < quads_; ++k)
        store_quad(bind(false), k, ids.subspan(4 * std::size_t{k}));
}

}  // namespace rumple::gpu
