// Takes a network's simulations to any frame: by solving, by starting again, or from the cache.
// Graph says what each call does.
#pragma once

#include "graph/cache/shot_cache.h"
#include "graph/network.h"
#include "graph/simulation/saved_worlds.h"

namespace rumple::graph {

class Timeline {
public:
    explicit Timeline(Network& network) : network_(network) {}

    void update(Scene edited);
    bool retune(Scene edited);
    void restart();
    void note_change() { is_changed_ = true; }
    void restore(SavedWorlds saved);

    void use_cache(CacheSettings settings);
    void leave_cache();
    void close_cache();

    [[nodiscard]] std::optional<int> reached() const { return frame_; }
    /// Brings the simulations, and then the nodes that are `shown`, to the end of a frame.
    void cook(std::span<const std::size_t> shown, int target);
    Stream output_at(const Clock& clock);

private:
    [[nodiscard]] const std::vector<std::size_t>& simulations() const {
        return network_.simulations();
    }
    [[nodiscard]] Clock end_of(int frame) const {
        return {network_.scene().fps, frame, steps_, steps_};
    }
    /// Cooks frame 0 of every node that has to see it.
    void start();
    void solve(int target);
    /// Has the simulations do what they have been told to, at the end of a frame.
    void jump_to(int frame);
    bool replay(int frame);
    /// Takes the worlds to the latest restart point on their way to a frame, if there is one.
    void skip_toward(int target);
    void store(ShotCache::Entry entry);

    Network& network_;
    std::optional<int> frame_;  ///< The last that was cooked. Unset if the graph must start over.
    int solved_ = 0;            ///< The frame that the worlds are at. A cache lets them lag behind.
    int steps_ = 1;             ///< In each frame.
    bool is_changed_ = false;   ///< Whether the worlds are ahead of their outputs.
    CacheSettings cache_settings_;
    std::optional<ShotCache> shot_;
};

}  // namespace rumple::graph
