// Cooks a scene in the background. No call here waits for a frame.
#pragma once

#include <functional>
#include <mutex>

#include "graph/simulation/touch.h"
#include "studio/editing/background.h"
#include "studio/editing/document.h"
#include "studio/editing/faults.h"
#include "studio/editing/frame_store.h"

namespace rumple::studio {

struct CookerSettings {
    int threads = 0;
    graph::Device device = graph::Device::automatic;
    std::string cache;                   ///< It is only read.
    std::size_t budget = 1'000'000'000;  ///< Bytes of frames.
    std::function<void()> on_news;       ///< Called on the cooker's thread.
};

struct NodeNotes {
    Faults faults;
    std::map<std::string, double> cook_ms;
    std::map<std::string, graph::Offers> offers;
    std::string failed_node;  ///< Where the last cook failed, if it did.
};

class Cooker {
public:
    explicit Cooker(CookerSettings settings);
    ~Cooker();
    Cooker(const Cooker&) = delete;
    Cooker& operator=(const Cooker&) = delete;

    enum class Change : std::uint8_t {
        downstream,  ///< Simulations are as they were.
        restart,     ///< A frame that is being cooked is given up, and all touches are forgotten.
        retune,      ///< Simulations go on from their latest frame, with the new settings.
    };
    void load(ScenePointer scene, Change change);

    void want(int frame);
    /// Gives up the frame that is being cooked, and cooks no more until the next `want` or `load`.
    void halt();

    /// It acts after the frame that is `shown`, or after those few that have been cooked ahead of
    /// it. Later frames are dropped. It is kept, so that cooking a frame again gives the same.
    void touch(const graph::Touch& touch, int shown);

    struct State {
        /// The wanted frame, or until that is ready the latest before it. Null if there is none.
        CookedPointer cooked;
        CookedPointer first;  ///< Frame 0, or null.
        std::shared_ptr<const NodeNotes> notes;
        std::vector<std::array<int, 2>> runs;  ///< Of stored frames.
        std::size_t bytes = 0;
        bool is_busy = false;
        bool has_failed = false;  ///< At or before the wanted frame.
    };
    [[nodiscard]] State state() const;

    /// Those of frames `first` to `last`, as far as they are known.
    [[nodiscard]] std::vector<Figures> figures(int first, int last) const;

    graph::Warnings take_warnings();

private:
    [[nodiscard]] bool has_work() const;
    bool step();
    void take_scene(std::unique_lock<std::mutex>& held);
    void cook_next(std::unique_lock<std::mutex>& held);

    CookerSettings settings_;
    graph::Graph graph_;  ///< The thread's alone, like the next two.
    Faults standing_faults_;
    std::shared_ptr<const std::vector<NamedSprings>> springs_;

    mutable std::mutex lock_;
    ScenePointer next_scene_;
    Change next_change_ = Change::downstream;
    std::uint64_t epoch_ = 0;  ///< It grows when a frame that is being cooked becomes of no use.
    int wanted_ = 0, reached_ = -1, lead_ = 0;
    std::optional<int> failed_at_;
    std::map<int, std::vector<graph::Touch>> touches_;  ///< By the frame that they lead to.
    FrameStore store_;
    CookedPointer passing_;  ///< Stands in while there is no stored frame.
    std::vector<Figures> figures_;
    std::shared_ptr<const NodeNotes> notes_ = std::make_shared<NodeNotes>();
    graph::Warnings warnings_;
    bool is_cooking_ = false, is_halted_ = false, is_stopping_ = false;
    Background background_{[this] { return step(); }};
};

/// s: how far playback lets the cooker run ahead of the picture.
inline constexpr double playback_lead = 0.25;

}  // namespace rumple::studio
