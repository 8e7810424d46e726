#include "studio/editing/layout.h"

#include <algorithm>
#include <map>
#include <unordered_map>

namespace rumple::studio {
namespace {

struct Slot {
    graph::SceneNode* node = nullptr;
    std::vector<std::size_t> sources;
    bool is_used = false, is_seen = false;
    int column = 0;  ///< From the right.
    double row = 0;
};

std::vector<Slot> slots_of(graph::Scene& scene) {
    std::vector<Slot> slots;
    std::unordered_map<std::string_view, std::size_t> index;
    for (graph::SceneNode& node : scene.nodes) {
        if (node.layout) continue;
        index[node.name] = slots.size();
        slots.push_back({&node});
    }
    for (Slot& slot : slots) {
        for (const std::vector<std::string>& names :
             {slot.node->inputs, references_of(*slot.node)}) {
            for (const std::string& name : names) {
                const auto found = index.find(name);
                if (found == index.end()) continue;
                slot.sources.push_back(found->second);
                slots[found->second].is_used = true;
            }
        }
    }
    return slots;
}

/// Depth first from each last node. A node that starts a branch takes a new row, and any other
/// lies level with the middle of those that it brought in. Returns them with sources first.
std::vector<std::size_t> assign_rows(std::vector<Slot>& slots) {
    struct Visit {
        std::size_t slot = 0, next = 0;
        double sum = 0, count = 0;
    };
    std::vector<std::size_t> order;
    double next_row = 0;
    // The second round finds nodes on a cycle.
    for (std::size_t start = 0; start < 2 * slots.size(); ++start) {
        Slot& first = slots[start % slots.size()];
        if ((first.is_used && start < slots.size()) || std::exchange(first.is_seen, true)) continue;
        for (std::vector<Visit> path{{start % slots.size()}}; !path.empty();) {
            Visit& visit = path.back();
            Slot& slot = slots[visit.slot];
            if (visit.next < slot.sources.size()) {
                const std::size_t source = slot.sources[visit.next++];
                if (!std::exchange(slots[source].is_seen, true)) path.push_back({source});
                continue;
            }
            slot.row = visit.count > 0 ? visit.sum / visit.count : next_row++;
            order.push_back(visit.slot);
            path.pop_back();
            if (path.empty()) continue;
            path.back().sum += slot.row;
            ++path.back().count;
        }
    }
    return order;
}

/// Those that lie in a note. With a `slack` of 0 they do so wholly, and with 1 they touch it.
Names nodes_in(const graph::Scene& scene, const graph::Note& note, double slack) {
    constexpr std::array size{node_width, node_height};
    Names names;
    for (const graph::SceneNode& node : scene.nodes) {
        const auto is_in = [&](std::size_t axis) {
            const double from = (*node.layout)[axis] - note.layout[axis], room = slack * size[axis];
            return from >= -room && from + size[axis] <= note.size[axis] + room;
        };
        if (node.layout && is_in(0) && is_in(1)) names.insert(node.name);
    }
    return names;
}

}  // namespace

void place_new_nodes(graph::Scene& scene) {
    double left = HUGE_VAL, top = -HUGE_VAL;
    for (const graph::SceneNode& node : scene.nodes) {
        if (!node.layout) continue;
        left = std::min(left, (*node.layout)[0]);
        top = std::max(top, (*node.layout)[1] + row_pitch);
    }
    if (left == HUGE_VAL) left = top = 0;

    std::vector<Slot> slots = slots_of(scene);
    const std::vector<std::size_t> order = assign_rows(slots);
    int columns = 0;
    for (std::size_t k = order.size(); k-- > 0;) {
        const Slot& slot = slots[order[k]];
        for (const std::size_t source : slot.sources)
            slots[source].column = std::max(slots[source].column, slot.column + 1);
    }
    for (const Slot& slot : slots) columns = std::max(columns, slot.column);
    std::ranges::stable_sort(slots, {}, &Slot::row);
    std::map<int, double> free_row;  // Of each column.
    for (const Slot& slot : slots) {
        const double row = std::max(slot.row, free_row[slot.column]);
        free_row[slot.column] = row + 1;
        slot.node->layout = {left + (columns - slot.column) * column_pitch,
                             std::round(top + row * row_pitch)};
    }
}

void fit_frame(graph::Note& frame, const graph::Scene& scene, const Names& nodes) {
    constexpr double margin = 10, title = 16;
    Bounds box;
    for (const graph::SceneNode& node : scene.nodes) {
        if (node.layout && nodes.contains(node.name))
            box.grow({(*node.layout)[0], (*node.layout)[1], 0});
    }
    if (box.empty()) return;
    frame.layout = {box.low.x - margin, box.low.y - margin - title};
    frame.size = {box.size().x + node_width + 2 * margin,
                  box.size().y + node_height + 2 * margin + title};
}

void lay_out_all(graph::Scene& scene) {
    std::vector<Names> framed;
    framed.reserve(scene.notes.size());
    for (const graph::Note& note : scene.notes)
        framed.push_back(note.is_frame ? nodes_in(scene, note, 0) : Names());
    for (graph::SceneNode& node : scene.nodes) node.layout.reset();
    place_new_nodes(scene);
    double below = 0;
    for (const graph::SceneNode& node : scene.nodes)
        below = std::max(below, (*node.layout)[1] + row_pitch);
    for (const graph::Note& note : scene.notes) {
        if (!note.is_frame && nodes_in(scene, note, 1).empty())
            below = std::max(below, note.layout[1] + note.size[1] + row_pitch - node_height);
    }
    for (std::size_t k = 0; k < framed.size(); ++k) {
        graph::Note& note = scene.notes[k];
        fit_frame(note, scene, framed[k]);
        if (!framed[k].empty() || nodes_in(scene, note, 1).empty()) continue;
        note.layout = {0, below};
        below += note.size[1] + row_pitch - node_height;
    }
}

}  // namespace rumple::studio
