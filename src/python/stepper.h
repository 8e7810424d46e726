// A scene that is being stepped, and the arrays that go in and out of it.
#pragma once

#include <nanobind/ndarray.h>
#include <nanobind/stl/string_view.h>

#include <mutex>

#include "cli/output.h"
#include "graph/simulation/simulation.h"
#include "python/bindings.h"

namespace rumple::python {

/// s: a frame that is nearly done at Ctrl-C is let finish, so that the world can go on.
inline constexpr double grace = 0.3;

/// A row for each item, which the array then owns. Plain numbers give one dimension.
template <class Number, class Item>
nb::object array_of(std::vector<Item> items) {
    auto* kept = new std::vector<Item>(std::move(items));
    const nb::capsule owner(
        kept, [](void* own) noexcept { delete static_cast<std::vector<Item>*>(own); });
    constexpr std::size_t item_size = sizeof(Item);
    const std::array shape{kept->size(), item_size / sizeof(Number)};
    kept->reserve(1);  // Even an empty array has an address.
    return nb::ndarray<nb::numpy, Number>(kept->data(), shape[1] == 1 ? 1 : 2, shape.data(), owner)
        .cast();
}

class Stepper {
public:
    Stepper(const graph::Scene& scene, int threads, graph::Device device, const std::string& cache)
        : graph_(scene, threads, device), adapter_(device.adapter) {
        graph_.use_cache(cache);
    }

    graph::Frame cook(int number) {
        graph::Frame frame;
        use([&] { frame = graph_.cook(number); });
        return frame;
    }

    /// It also mends a world that was stopped within a frame.
    int restore(const nb::bytes& state) {
        const auto held = hold();
        graph_.cancelled() = false;
        int frame = 0;
        run_interruptibly([&] { frame = graph_.restore({state.c_str(), state.size()}); },
                          [&] { graph_.cancelled() = true; }, grace);
        is_steered_ = true;
        return frame;
    }

    void close_cache() {
        const auto held = hold();
        graph_.close_cache();
    }

    [[nodiscard]] bool has_z_up() const { return graph_.scene().z_up; }
    [[nodiscard]] std::size_t adapter() const { return adapter_; }

    /// The solver's come gathered over all frames since they were last asked for.
    nb::list take_warnings(bool with_incidents) {
        const auto held = hold();
        nb::list all;
        for (const graph::Warning& warning : graph_.take_warnings())
            all.append(text_of(warning.text));
        for (graph::Simulation* simulation : graph_.simulations()) {
            if (!with_incidents) break;
            for (const graph::Warning& warning : simulation->take_warnings())
                all.append(text_of(warning.text));
        }
        return all;
    }

    nb::str report(const graph::Frame& frame) {
        std::string text;
        use([&] {
            cli::report_frame(graph_, frame, [&](std::string_view more) { text += more; });
        });
        return text_of(text);
    }

    /// With the worlds at the present frame, which a cache may have spared them.
    template <class Work>
    void reach_in(bool changes, const Work& work) {
        use([&] {
            graph_.leave_cache();
            work(graph_);
            is_steered_ |= changes;
            if (changes) graph_.note_change();
        });
    }

private:
    std::unique_lock<std::mutex> hold() {
        std::unique_lock held(lock_, std::try_to_lock);
        if (!held) fail("another thread is using this world; give each thread its own");
        return held;
    }

    void use(FunctionRef<void()> work) {
        const auto held = hold();
        if (is_steered_ && !graph_.reached())
            fail(ErrorKind::simulation,
                 "this world was stopped within a frame, and what was done to it by hand is lost; "
                 "start it again");
        graph_.cancelled() = false;
        run_interruptibly(work, [&] { graph_.cancelled() = true; }, grace);
    }

    std::mutex lock_;
    graph::Graph graph_;
    std::size_t adapter_;
    bool is_steered_ = false;
};

void bind_steering(nb::class_<Stepper>& type);

}  // namespace rumple::python
