#include "gpu/group.h"

#include <fmt/format.h>

namespace rumple::gpu {

void barrier() {
    Recording::current().say("workgroupBarrier();");
}

void storage_barrier() {
    Recording::current().say("storageBarrier();");
}

Word first_threads(Word thread, Word value) {
    Recording& recording = Recording::current();
    const std::string name = fmt::format("s{}", recording.declarations.size());
    recording.declarations += fmt::format("var<workgroup> {}: u32;\n", name);
    when(equal(thread, 0U), [&] { recording.say(name + " = $;", {value.id}); });
    return Word::of(fmt::format("workgroupUniformLoad(&{})", name));
}

Shared::Shared(std::uint32_t count) {
    Recording& recording = Recording::current();
    const std::string name = fmt::format("s{}", recording.declarations.size());
    recording.declarations += fmt::format("var<workgroup> {}: array<vec4f, {}>;\n", name, count);
    id_ = recording.name(name);
}

Real4 Shared::operator[](Word index) const {
    const std::uint32_t quad = Recording::current().define(Kind::other, "$[$]", {id_, index.id});
    return {{Real::of("$.x", {quad}), Real::of("$.y", {quad}), Real::of("$.z", {quad})},
            Real::of("$.w", {quad})};
}

void Shared::set(Word index, const Real4& value) const {
    Recording::current().say(
        "$[$] = vec4f($, $, $, $);",
        {id_, index.id, value.xyz.x.id, value.xyz.y.id, value.xyz.z.id, value.w.id});
}

// Some threads each sum up to 16 values, and then fewer sum up to 16 of those sums. A gap after
// every 16 puts what neighbouring threads read in different banks of the memory.
void GroupSums::add(std::span<const Real4> values, Word level, Keep keep) const {
    const Word first_bits = min(level, 2U) * 2U, all_bits = level * 2U;
    const auto spaced = [](Word item) { return item + (item >> 4U); };
    for (std::uint32_t first = 0; first < values.size(); first += at_once) {
        const auto count = std::min(at_once, static_cast<std::uint32_t>(values.size()) - first);
        const auto add_runs = [&](std::uint32_t from, Word bits, Word runs, const auto& take) {
            barrier();
            when(thread_ < runs, [&] {
                const Word begin = spaced(thread_ << bits) + from;
                const auto read = [&](Word item) {
                    std::array<Real4, at_once> quads;
                    for (std::uint32_t k = 0; k < count; ++k) quads[k] = shared_[item + k * room];
                    return quads;
                };
                const auto sums = sum_over(begin, begin + (Word(1U) << bits), read);
                for (std::uint32_t k = 0; k < count; ++k) take(k, sums[k]);
            });
        };
        for (std::uint32_t k = 0; k < count; ++k)
            shared_.set(spaced(thread_) + k * room, values[first + k]);
        add_runs(0, first_bits, Word(group_size) >> first_bits,
                 [&](std::uint32_t k, const Real4& sum) {
                     shared_.set(spaced(thread_) + (k * room + first_room), sum);
                 });
        add_runs(first_room, all_bits - first_bits, Word(group_size) >> all_bits,
                 [&](std::uint32_t k, const Real4& sum) { keep(thread_, first + k, sum); });
    }
}

}  // namespace rumple::gpu
