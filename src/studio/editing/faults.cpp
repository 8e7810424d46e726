#include "studio/editing/faults.h"

#include <algorithm>
#include <unordered_map>

#include "graph/arguments.h"
#include "studio/editing/nodes.h"

namespace rumple::studio {
namespace {

using graph::Scene, graph::SceneNode;

bool same_work(const SceneNode& a, const SceneNode& b) {
    return a.name == b.name && a.type == b.type && a.inputs == b.inputs && a.bypass == b.bypass &&
           a.parameters == b.parameters;
}

bool same_settings(const Scene& a, const Scene& b) {
    return a.fps == b.fps && a.folder == b.folder && a.controls.all == b.controls.all;
}

/// The simulations that lead to the output, and all that they use.
std::vector<const SceneNode*> simulated_nodes(const Scene& scene) {
    const Names shown = with_sources(scene, {scene.output.begin(), scene.output.end()});
    Names simulations;
    for (const SceneNode& node : scene.nodes) {
        const graph::NodeType* type = type_of(node);
        if (type && type->timing == graph::Timing::every_step &&
            (shown.empty() || shown.contains(node.name)))
            simulations.insert(node.name);
    }
    const Names used = with_sources(scene, simulations);
    std::vector<const SceneNode*> nodes;
    for (const SceneNode& node : scene.nodes) {
        if (used.contains(node.name)) nodes.push_back(&node);
    }
    return nodes;
}

}  // namespace

Scene working_part(Scene scene, Faults& faults) {
    struct Need {
        std::size_t sources = 0;  ///< That are not yet known to work.
        std::vector<std::size_t> users;
    };
    std::unordered_map<std::string, std::size_t> index;
    for (const SceneNode& node : scene.nodes) index.emplace(node.name, index.size());
    std::vector<Need> needs(scene.nodes.size());
    std::vector<std::size_t> working;
    const std::size_t known_faults = faults.size();
    for (std::size_t k = 0; k < needs.size(); ++k) {
        const SceneNode& node = scene.nodes[k];
        const Result<void> checked = attempt([&] {
            const graph::Arguments arguments(scene, node);
            for (const auto& names :
                 {node.inputs, node.bypass ? std::vector<std::string>() : references_of(node)}) {
                for (const std::string& name : names) {
                    if (!index.contains(name))
                        fail("there is no node called {}", graph::quote(name));
                    needs[index[name]].users.push_back(k);
                    ++needs[k].sources;
                }
            }
        });
        if (!checked) {
            faults[node.name] = is_loose(node) ? "it needs an input; wire one to it"
                                               : without_source(checked.error().message, scene);
            ++needs[k].sources;
        }
        if (needs[k].sources == 0) working.push_back(k);
    }
    for (std::size_t next = 0; next < working.size(); ++next) {
        for (const std::size_t user : needs[working[next]].users) {
            if (--needs[user].sources == 0) working.push_back(user);
        }
    }
    const auto is_out = [&](const std::string& name) {
        return !index.contains(name) || needs[index[name]].sources > 0;
    };
    // With no other fault to blame, what is left out is on a cycle, or after one.
    if (faults.size() == known_faults) {
        for (const SceneNode& node : scene.nodes) {
            if (is_out(node.name))
                faults[node.name] = "it depends on a cycle of wires; remove one of them";
        }
    }
    for (const std::string& name : scene.output) {
        if (!index.contains(name))
            faults[""] = "the output " + graph::quote(name) + " is no node; display one";
    }
    std::erase_if(scene.output, is_out);
    std::erase_if(scene.nodes, [&](const SceneNode& node) { return is_out(node.name); });
    return scene;
}

std::string without_source(std::string message, const Scene& scene) {
    const std::size_t end = message.find(": ", scene.source.size());
    if (message.starts_with(scene.source + ":") && end != std::string::npos)
        message.erase(0, end + 2);
    return message;
}

bool changes_simulation(const Scene& before, const Scene& after) {
    const auto old_nodes = simulated_nodes(before), new_nodes = simulated_nodes(after);
    return (!old_nodes.empty() && !same_settings(before, after)) ||
           !std::ranges::equal(old_nodes, new_nodes, [](const SceneNode* a, const SceneNode* b) {
               return same_work(*a, *b);
           });
}

bool cook_alike(const Scene& a, const Scene& b) {
    return same_settings(a, b) && a.output == b.output &&
           std::ranges::equal(a.nodes, b.nodes, same_work);
}

}  // namespace rumple::studio
