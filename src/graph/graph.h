// Cooks a scene's nodes, frame by frame. A node is cooked again only if an edit reached it, or if
// it changes in time. The graph owns the clock, so no node calls another and nothing recurses.
#pragma once

#include <atomic>
#include <map>
#include <memory>

#include "graph/device.h"
#include "graph/scene.h"
#include "graph/stream.h"
#include "graph/warning.h"

namespace rumple::graph {

class Simulation;
struct Clock;

/// What the scene's output holds at one time.
struct Frame {
    int number = 0;
    double time = 0;               ///< s.
    std::vector<Object> surfaces;  ///< With distinct names. Plain geometry has its output node's.
    std::vector<Pose> grounds;     ///< Each is the plane y = 0, moved by its pose.
    std::optional<View> view;      ///< From a camera node.
    std::vector<Penalty> penalties;
};

/// For some parameters of a node, the texts that they may well be, such as the clips of its file.
using Offers = std::map<std::string, std::vector<std::string>, std::less<>>;

class Graph {
public:
    /// Checks the whole scene, and cooks nothing yet. Zero threads means one for each core.
    explicit Graph(Scene scene, int threads = 0, Device device = Device::cpu);
    ~Graph();
    Graph(const Graph&) = delete;
    Graph& operator=(const Graph&) = delete;

    [[nodiscard]] const Scene& scene() const;

    /// Takes an edited scene, and keeps all that the edit does not reach. If the scene has a
    /// fault, this fails and changes nothing.
    void update(Scene scene);

    /// The same, but simulations go on from their present state, with the new settings. If their
    /// bodies are no longer the same, this returns false, and they start again.
    bool retune(Scene scene);

    /// Simulations then read their frames from this folder, and unless it is read-only, keep them
    /// there.
    void use_cache(const std::string& folder, bool is_read_only = false);

    /// Brings the worlds up to the last frame that was cooked, and leaves the cache alone until
    /// they start again. It must come before anything changes them by hand.
    void leave_cache();

    /// To be called after that, so that the same frame shows the change if it is cooked again.
    void note_change();

    /// The worlds as they are at the last frame that was cooked, with all that was done to them by
    /// hand. The bytes are for this scene and this build.
    [[nodiscard]] std::string save();
    /// Goes back, or on, to that frame, which it returns. Fails, and changes nothing, if the bytes
    /// are damaged or another scene's.
    int restore(std::string_view state);

    /// Lets go of the cache, so that another run can write to it.
    void close_cache();

    /// Has every simulation begin afresh at the next cook.
    void restart();

    /// The last frame that was cooked. Nothing if the graph will start again from frame 0.
    [[nodiscard]] std::optional<int> reached() const;

    /// While another thread has this set, cooking fails as soon as it can.
    std::atomic<bool>& cancelled();

    /// Any frame, in any order. To go back, a simulation starts again from frame 0.
    Frame cook(int frame);

    /// Another graph, which shares this one's primitives. Fails if the scene has a simulation.
    [[nodiscard]] std::unique_ptr<Graph> beside(Scene scene) const;
    /// Of such a one: its first output at any time, and then whether that changes in time.
    Stream output_at(const Clock& clock);
    [[nodiscard]] bool output_moves() const;

    /// Those that lead to the output, as of the last cook.
    [[nodiscard]] std::vector<Simulation*> simulations() const;

    /// Those that have come up since the last call.
    Warnings take_warnings();

    /// How long each node took at its last cook, ms.
    [[nodiscard]] std::map<std::string, double> cook_times() const;

    /// Of each node that has any, as of its last cook.
    [[nodiscard]] std::map<std::string, Offers> offers() const;

    /// The node at which the last cook failed, if it did.
    [[nodiscard]] const std::string& failed_node() const;

    /// How often a node has been cooked.
    [[nodiscard]] std::size_t cook_count(std::string_view node) const;

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace rumple::graph
