#include "gpu/routine.h"

#include <fmt/format.h>

#include <map>
#include <set>

#include "core/assert.h"

namespace rumple::gpu {
namespace {

/// No block has this number. One that is above it is where to go on after a pause.
constexpr std::uint32_t ended = 0x7fff, paused = ended + 1;

/// What comes before a block's own lines. Those of a later block follow without a turn of the loop.
Recording::Line block_after(const std::string& target, std::uint32_t next) {
    return {.pattern = fmt::format("place = {};\n}} if place == {}u {{", target, next),
            .starts_block = true};
}

/// Those from a line on that are used outside the block that defines them. That no longer declares
/// them.
std::vector<std::uint32_t> hoist_values(std::size_t first) {
    std::map<std::uint32_t, std::pair<Recording::Line*, int>> definitions;
    std::set<std::uint32_t> hoisted;
    int block = 0;
    for (Recording::Line& line : std::span(Recording::current().lines).subspan(first)) {
        for (const std::uint32_t operand : line.operands) {
            const auto found = definitions.find(operand);
            if (found == definitions.end() || found->second.second == block) continue;
            found->second.first->keyword = {};
            hoisted.insert(operand);
        }
        if (line.defined) definitions[*line.defined] = {&line, block};
        block += line.starts_block ? 1 : 0;
    }
    return {hoisted.begin(), hoisted.end()};
}

}  // namespace

std::uint32_t new_block() {
    return ++Recording::current().block_count;
}

void jump(std::uint32_t target, std::uint32_t next) {
    Recording::current().lines.push_back(block_after(literal(target), next));
}

void fork_at(std::size_t line, Truth condition, std::uint32_t end) {
    const std::uint32_t inner = new_block();
    Recording::Line& fork = Recording::current().lines[line];
    fork = block_after(fmt::format("select({}u, {}u, $)", end, inner), inner);
    fork.operands = {condition.id};
}

void enter_at(std::size_t line, std::uint32_t block) {
    Recording::current().lines[line] = block_after(literal(block), block);
}

void pause() {
    const std::uint32_t next = new_block();
    jump(paused + next, next);
}

void run_routine(const Records<Word>& memory, FunctionRef<void()> body, FunctionRef<void()> after) {
    Recording& recording = Recording::current();
    recording.say(fmt::format("var place = $ % {}u;", paused), {memory[0U].id});
    const std::string start = "loop { if place == 0u {";
    recording.say(start);
    body();
    recording.lines.push_back(
        {.pattern = fmt::format("place = {0}u;\n}} if place >= {0}u {{ break; }} }}", ended),
         .starts_block = true});
    after();
    memory.set(0U, Word::of("place"));

    recording.prune();
    const auto head = static_cast<std::size_t>(
        std::ranges::find(recording.lines, start, &Recording::Line::pattern) -
        recording.lines.begin());
    const std::vector<std::uint32_t> kept = hoist_values(head);
    RUMPLE_ASSERT(kept.size() < memory.size());
    for (std::uint32_t k = 0; k < kept.size(); ++k) memory.set(k + 1, to_bits(kept[k]));
    const std::size_t loads = recording.lines.size();
    for (std::uint32_t k = 0; k < kept.size(); ++k)
        recording.say("var $ = $;", {kept[k], from_bits(memory[k + 1], kept[k])});
    recording.move_back(loads, head);
}

}  // namespace rumple::gpu
