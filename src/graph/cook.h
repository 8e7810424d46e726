// All that a node sees while it is cooked.
#pragma once

#include <rumple/world.h>

#include <functional>

#include "graph/arguments.h"
#include "graph/graph.h"
#include "graph/unit_meshes.h"

namespace rumple::gpu {
class Compute;
}

namespace rumple::graph {

/// The end of one of the equal steps that lead from the frame before to `frame`.
struct Clock {
    double fps = 60;
    int frame = 0;
    int step = 1, steps = 1;  ///< From 1 to `steps`, which is the frame itself.

    [[nodiscard]] double time() const {
        return (frame - static_cast<double>(steps - step) / steps) / fps;
    }
    [[nodiscard]] Clock ahead(int more) const {
        return {fps, frame + (step + more - 1) / steps, (step + more - 1) % steps + 1, steps};
    }
    [[nodiscard]] double step_seconds() const { return 1 / (fps * steps); }
};

/// What a node keeps from one cook to the next, until it or anything before it is edited.
class NodeState {
public:
    virtual ~NodeState() = default;
};

/// The GPU of a graph's procedural nodes.
struct ChainDevice {
    std::shared_ptr<gpu::Compute> compute;  ///< Once a node has needed it, and until it fails.
    std::optional<Incident> failure;        ///< From then on, every node works on the host.
};

class Cook {
public:
    struct Reference {
        std::string_view parameter;
        Stream stream;
    };

    const std::shared_ptr<const Arguments>& shared_arguments;
    const Arguments& arguments = *shared_arguments;
    std::vector<Stream> inputs;
    Stream input;                       ///< All of those, joined.
    std::vector<Reference> references;  ///< The output of each node that a parameter names.
    Clock clock;
    int threads = 0;
    Device device = Device::cpu;
    std::unique_ptr<NodeState>& state;
    Warnings& warnings;
    Offers& offers;
    UnitMeshes& unit_meshes;
    ChainDevice& chain;
    bool moves = false;  ///< A node sets this if it changes in time though its arguments do not.
    bool input_moves = false;
    bool skips_preroll = false;  ///< See Timing::before_preroll.
    /// The input so many steps from now, unless it cannot be known yet or has a fault there.
    std::function<std::optional<Stream>(int steps)> input_ahead;

    [[nodiscard]] double time() const { return clock.time(); }
    [[nodiscard]] double number(std::string_view name) const {
        return arguments.number(name, time());
    }
    [[nodiscard]] Vec3 vector(std::string_view name) const {
        return arguments.vector(name, time());
    }

    /// Null if the parameter was not given.
    [[nodiscard]] const Stream* reference(std::string_view parameter) const {
        for (const Reference& each : references) {
            if (each.parameter == parameter) return &each.stream;
        }
        return nullptr;
    }

    /// What `make` returned at the node's first cook.
    template <class Make>
    const auto& remember(const Make& make) {
        struct Memory : NodeState {
            std::invoke_result_t<Make> value;
            explicit Memory(const Make& maker) : value(maker()) {}
        };
        if (!state) state = std::make_unique<Memory>(make);
        return static_cast<const Memory&>(*state).value;
    }
};

}  // namespace rumple::graph
