#include "gpu/trace.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "gpu/routine.h"

namespace rumple::gpu {

std::string literal(float value) {
    return fmt::format("({:.8e}f)", value);
}
std::string literal(std::uint32_t value) {
    return fmt::format("{}u", value);
}
std::string literal(bool value) {
    return fmt::to_string(value);
}
std::string literal(int value) {
    return fmt::format("({}i)", value);
}

Word to_bits(std::uint32_t id) {
    const bool is_truth = Recording::current().kind_of(id) == Kind::truth;
    return Word::of(is_truth ? "u32($)" : "bitcast<u32>($)", {id});
}

std::uint32_t from_bits(Word bits, std::uint32_t like) {
    const Kind kind = Recording::current().kind_of(like);
    constexpr std::array<std::string_view, 4> patterns{"bitcast<f32>($)", "$", "($ & 255u) != 0u",
                                                       "bitcast<i32>($)"};
    return Recording::current().define(kind, patterns.at(static_cast<std::size_t>(kind)),
                                       {bits.id});
}

// In a routine, a branch or a loop whose body has paused becomes jumps between blocks.

void when(Truth condition, FunctionRef<void()> body) {
    Recording& recording = Recording::current();
    const std::size_t head = recording.lines.size();
    const std::uint32_t blocks = recording.block_count;
    recording.say("if $ {", {condition.id});
    body();
    if (recording.block_count == blocks) return recording.say("}");
    const std::uint32_t end = new_block();
    jump(end, end);
    fork_at(head, condition, end);
}

void when_else(Truth condition, FunctionRef<void()> yes, FunctionRef<void()> no) {
    when(condition, yes);
    when(!condition, no);
}

void when_changing(Truth condition, FunctionRef<void()> body,
                   std::initializer_list<std::span<std::byte>> changed) {
    Recording& recording = Recording::current();
    const auto for_ids = [&](FunctionRef<void(std::uint32_t&)> visit) {
        for (const std::span<std::byte> bytes : changed) {
            for (std::size_t place = 0; place < bytes.size(); place += 4) {
                std::uint32_t id = 0;
                std::memcpy(&id, &bytes[place], 4);
                visit(id);
                std::memcpy(&bytes[place], &id, 4);
            }
        }
    };
    std::vector<std::uint32_t> before;
    for_ids([&](const std::uint32_t& id) { before.push_back(id); });
    std::size_t head = recording.lines.size(), next = 0;
    std::vector<std::uint32_t> variables = before;
    recording.say("if $ {", {condition.id});
    body();
    for_ids([&](const std::uint32_t& id) {
        const std::span variable(&variables[next++], 1);
        if (id == variable[0]) return;
        declare_variables(variable);
        recording.move_back(recording.lines.size() - 1, head++);
        assign_variables(variable, {&id, 1});
    });
    recording.say("}");
    // Nothing sets those again, so they serve as plain values.
    next = 0;
    for_ids([&](std::uint32_t& id) { id = variables[next++]; });
}

void repeat_while(FunctionRef<Truth()> condition, FunctionRef<void()> body) {
    Recording& recording = Recording::current();
    const std::size_t head = recording.lines.size();
    const std::uint32_t blocks = recording.block_count;
    ++recording.loop_depth;
    recording.say("loop {");
    const Truth goes_on = condition();
    const std::size_t test = recording.lines.size();
    recording.say("if !$ { break; }", {goes_on.id});
    body();
    --recording.loop_depth;
    if (recording.block_count == blocks) return recording.say("}");
    const std::uint32_t again = new_block(), end = new_block();
    jump(again, end);
    fork_at(test, goes_on, end);
    enter_at(head, again);
}

void repeat(Word begin, Word end, FunctionRef<void(Word)> body, std::uint32_t stride) {
    Var<Word> index(begin);
    repeat_while([&] { return index < end; },
                 [&] {
                     body(index);
                     index += stride;
                 });
}

void stop_if(Truth condition) {
    Recording::current().say("if $ { return; }", {condition.id});
}

void declare_variables(std::span<std::uint32_t> ids) {
    Recording& recording = Recording::current();
    for (std::uint32_t& id : ids) id = recording.define(recording.kind_of(id), "$", {id}, "var");
}

void copy_values(std::span<std::uint32_t> ids) {
    Recording& recording = Recording::current();
    for (std::uint32_t& id : ids) id = recording.define(recording.kind_of(id), "$", {id});
}

void assign_variables(std::span<const std::uint32_t> variables,
                      std::span<const std::uint32_t> ids) {
    for (std::size_t k = 0; k < ids.size(); ++k)
        Recording::current().say("$ = $;", {variables[k], ids[k]});
}

}  // namespace rumple::gpu
