// The frames that have been cooked, within a budget of memory.
#pragma once

#include "graph/graph.h"
#include "world/marks.h"

namespace rumple::studio {

struct Figures {
    double kinetic = 0, potential = 0, elastic = 0;  ///< J.
    double contacts = 0, solve_ms = 0;
    SelfContactReport self_contacts;
};

struct Cooked {
    graph::Frame frame;
    Marks marks;
    std::shared_ptr<const std::vector<NamedSprings>> springs;
};
using CookedPointer = std::shared_ptr<const Cooked>;

class FrameStore {
public:
    explicit FrameStore(std::size_t budget) : budget_(budget) {}

    /// Makes room by dropping the frames farthest from `wanted`. It always holds this one, and
    /// frame 0.
    void add(CookedPointer cooked, int wanted);
    void drop_after(int frame);

    [[nodiscard]] bool has(int frame) const { return frames_.contains(frame); }
    /// Null if there is none.
    [[nodiscard]] CookedPointer at_or_before(int frame) const;
    /// The first and the last of each unbroken run.
    [[nodiscard]] std::vector<std::array<int, 2>> runs() const;
    [[nodiscard]] std::size_t bytes() const { return bytes_; }

private:
    using Frames = std::map<int, CookedPointer>;

    /// Frames share what does not move, so each array is counted once, while any frame has it.
    void count(const Cooked& cooked, int sign);
    void drop(Frames::iterator frame);

    std::size_t budget_, bytes_ = 0;
    Frames frames_;
    std::map<const void*, int> users_;
};

}  // namespace rumple::studio
