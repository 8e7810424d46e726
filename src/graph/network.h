// A scene's wired nodes, and what each of them last made. It cooks them for any clock that it is
// given. Which frame comes next is the timeline's business.
#pragma once

#include <set>

#include "graph/cook.h"
#include "graph/wiring.h"

namespace rumple::graph {

class Network {
public:
    Warnings warnings;
    std::atomic<bool> cancelled = false;
    std::shared_ptr<UnitMeshes> unit_meshes;

    Network(int threads, Device device) : threads_(threads), device_(device) {}

    /// Keeps all that the edit does not reach. Returns whether frame 0 must be seen again.
    bool update(Scene edited);

    [[nodiscard]] const Scene& scene() const { return scene_; }
    [[nodiscard]] const Wiring& wiring() const { return wiring_; }
    [[nodiscard]] int threads() const { return threads_; }
    /// Like every index here, these are of the wiring's nodes.
    [[nodiscard]] const std::vector<std::size_t>& simulations() const { return simulations_; }

    struct Cache {
        std::optional<Stream> output;
        double time = 0;  ///< s: when `output` is from.
        bool moves = false;
        bool feeds_moving = false;  ///< Whether a node that moves uses it.
        std::unique_ptr<NodeState> state;
        Offers offers;
        std::size_t cook_count = 0;
        double cook_ms = 0;

        void forget() { *this = {.cook_count = cook_count}; }
    };
    [[nodiscard]] const Cache& cache(std::size_t index) const { return caches_[index]; }
    /// The node that is at work, or at which the last cook failed.
    [[nodiscard]] const std::string& cooking() const { return cooking_; }
    void forget_failure() { cooking_.clear(); }

    /// Brings `wanted` up to the clock, with their points on the host.
    void cook(std::span<const std::size_t> wanted, const Clock& clock, bool skips_preroll = false);
    /// Does so for a node of Timing::before_preroll, if it needs that.
    void cook_before_preroll(std::size_t index, const Clock& clock);
    /// Warns of what the outputs that there are tell about the scene's files, once for each thing.
    void add_hints();
    Warnings take_warnings();

    // These concern the simulations, and all nodes after them.
    void forget_worlds();
    void forget_outputs();
    /// Makes a simulation's output what its world holds, as that of a time (s).
    void renew_output(std::size_t index, double time);
    [[nodiscard]] Simulation& simulation_at(std::size_t index) const;
    std::unique_ptr<NodeState> take_state(std::size_t index) {
        return std::move(caches_[index].state);
    }

private:
    /// Cooks no more than `wanted` takes.
    void cook_due_nodes(std::span<const std::size_t> wanted, const Clock& clock,
                        bool skips_preroll);
    void cook_node(const WiredNode& node, Cache& cache, const Clock& clock, bool skips_preroll);
    /// A node's input at another time. The nodes' outputs stay those of the present.
    std::optional<Stream> input_at(const WiredNode& node, const Clock& clock);

    int threads_;
    Device device_;
    Scene scene_;
    Wiring wiring_;
    std::vector<Cache> caches_;
    std::vector<std::size_t> simulations_;
    std::string cooking_;
    std::set<std::string> hinted_;
    ChainDevice chain_;
    std::optional<int> chain_failed_at_;  ///< The frame.
    bool has_warned_of_chain_ = false;
};

}  // namespace rumple::graph
