// One simulate node's world, and the actors in it.
#pragma once

#include "graph/cook.h"
#include "graph/simulation/cuts.h"
#include "graph/simulation/frame_record.h"
#include "graph/simulation/guest.h"
#include "graph/simulation/hand.h"
#include "graph/simulation/incidents.h"

namespace rumple::graph {

class Simulation final : public NodeState {
public:
    /// Builds the world from the input at frame 0.
    Simulation(const WorldDef& def, Cook& cook);

    /// Takes the step that ends at the cook's clock.
    void advance(const Cook& cook);

    /// Has the next `advance` give the frame that `record` saved, and leave the world as it is.
    void replay(FrameRecord record) { next_record_ = std::move(record); }
    void record(Archive& archive);
    /// False if it is of other meshes, as when the build that saved it read a file differently.
    [[nodiscard]] bool fits(const FrameRecord& record) const;

    /// Has the next `advance` load the world that `save` saved at that time.
    void restore(std::string state) { state_ = std::move(state); }
    [[nodiscard]] std::string save();

    /// The same, at once, for a world at frame 0.
    void load(std::string_view state);

    // These are in edits.cpp.
    /// The names that `remove` takes: those of its bodies, joints and ties, and of the nodes that
    /// have several.
    [[nodiscard]] std::vector<std::string> removable() const;
    [[nodiscard]] bool has(std::string_view name) const;
    void remove(const std::string& name);
    /// Fails, and changes nothing, if the guest cannot enter. One that is `restoring` only takes
    /// its place, and a state must be loaded next.
    void add(Edit edit, std::shared_ptr<Guest> guest, bool restoring = false);
    /// In order: those that it takes to bring a new simulation to the same bodies.
    [[nodiscard]] const std::vector<Edit>& edits() const { return edits_; }

    /// It acts from the next step on.
    void touch(const Touch& touch) { hand_.take(stage_, touch); }

    [[nodiscard]] Stream output() const;

    [[nodiscard]] World& world() { return stage_.world; }
    [[nodiscard]] std::span<const Player> players() const { return stage_.players; }
    [[nodiscard]] std::span<Player> players() { return stage_.players; }
    [[nodiscard]] const std::string& name() const { return arguments_->node_name(); }
    [[nodiscard]] const FrameFigures& figures() const { return figures_; }

    /// The moving bodies, in the order of the inputs.
    void measure_bodies(MeasureSink sink);

    /// About all the frames since the last call. The fewer the calls, the fewer the warnings.
    Warnings take_warnings();

private:
    void cast(std::vector<Object> objects);
    void add_still_air(const Object& body);
    void enter_guest(Edit& edit);
    void forget_what_has_gone();
    void preroll(const Clock& clock);
    /// s: what is simulated in the step that ends at this time of the shot.
    [[nodiscard]] double seconds_until(double time, const Clock& clock) const;
    void aim();
    void take_step(const Clock& clock);
    void transfer(Archive& archive);

    std::shared_ptr<const Arguments> arguments_;
    Stage stage_;
    FrameFigures figures_;
    IncidentLog incidents_;
    int logged_until_ = 0;  ///< A frame may come twice, on the way from a restart point.
    Hand hand_;
    CutFinder cuts_;
    std::optional<FrameRecord> next_record_, record_;
    std::optional<std::string> state_;
    std::vector<Edit> edits_;
    std::uint64_t guests_ = 0;  ///< How many have ever come.
    Warnings warnings_;
};

}  // namespace rumple::graph
