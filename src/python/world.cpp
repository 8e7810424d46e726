// A scene that is being stepped, its frames, and their pictures.
#include <nanobind/ndarray.h>
#include <nanobind/stl/string_view.h>

#include <mutex>

#include "cli/output.h"
#include "cli/staging.h"
#include "graph/parts.h"
#include "graph/simulation/simulation.h"
#include "graph/simulation/steering.h"
#include "python/bindings.h"
#include "render/renderer.h"

namespace rumple::python {
namespace {

using Vectors = nb::ndarray<const double, nb::shape<-1, 3>, nb::c_contig, nb::device::cpu>;

/// s: a frame that is nearly done at Ctrl-C is let finish, so that the world can go on.
constexpr double grace = 0.3;

std::vector<Vec3> vectors_of(const Vectors& array) {
    std::vector<Vec3> vectors(array.shape(0));
    for (std::size_t k = 0; k < vectors.size(); ++k)
        vectors[k] = {array(k, 0), array(k, 1), array(k, 2)};
    return vectors;
}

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

nb::dict topology_of(const graph::Object& surface) {
    const Mesh mesh = graph::joined_mesh(surface.parts);
    const Faces& faces = *mesh.faces;
    nb::dict arrays, attributes;
    arrays["triangles"] = array_of<std::uint32_t>(faces.triangles);
    arrays["starts"] = array_of<std::uint32_t>(faces.starts);
    arrays["corners"] = array_of<std::uint32_t>(faces.corners);
    arrays["curve_starts"] = array_of<std::uint32_t>(faces.curves.starts);
    arrays["curve_points"] = array_of<std::uint32_t>(faces.curves.points);
    std::vector<Vec2> uvs;
    uvs.reserve(faces.corner_uvs.size());
    for (const std::uint32_t uv : faces.corner_uvs)
        uvs.push_back(uv == no_index ? Vec2{NAN, NAN} : faces.uvs[uv]);
    arrays["uvs"] = array_of<double>(std::move(uvs));
    for (const auto& [name, values] : mesh.attributes)
        attributes[text_of(name)] = array_of<double>(*values);
    arrays["attributes"] = attributes;
    return arrays;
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
        for (const std::string& warning : graph_.take_warnings()) all.append(text_of(warning));
        for (graph::Simulation* simulation : graph_.simulations()) {
            if (!with_incidents) break;
            for (const std::string& warning : simulation->take_warnings())
                all.append(text_of(warning));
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

/// Draws a world's frames. It is apart, so that a frame that is kept does not keep its world.
class Painter {
public:
    Painter(const Stepper& world, const graph::Frame& first)
        : adapter_(world.adapter()), z_up_(world.has_z_up()), first_(upright(first)) {}

    /// Gives the pixels and the warnings. The camera that a scene lacks takes in frame 0 too.
    nb::tuple draw(const graph::Frame& given, int width, int height) {
        const render::ImageSize size{width, height};
        render::Image image;
        std::vector<std::string> warnings;
        {
            const nb::gil_scoped_release unlocked;
            const std::scoped_lock held(lock_);
            render::check_image_size(size);
            const graph::Frame frame = upright(given);
            cli::ShotBounds shot;
            shot.grow(first_);
            shot.grow(frame);
            if (!renderer_)
                renderer_.emplace(size, adapter_,
                                  [this](const std::string& text) { warnings_.push_back(text); });
            image = renderer_->render(cli::stage_frame(frame, shot, size.aspect()), size);
            warnings.swap(warnings_);
        }
        nb::list texts;
        for (const std::string& warning : warnings) texts.append(text_of(warning));
        return nb::make_tuple(array_of<std::uint8_t>(std::move(image.pixels)), texts);
    }

private:
    [[nodiscard]] graph::Frame upright(const graph::Frame& frame) const {
        return z_up_ ? cli::stood_on_z(frame) : frame;
    }

    std::mutex lock_;
    std::size_t adapter_;
    bool z_up_;
    graph::Frame first_;
    std::vector<std::string> warnings_;
    std::optional<render::Renderer> renderer_;
};

void bind_frame(nb::module_& module) {
    using graph::Frame;
    nb::class_<Frame>(module, "Frame")
        .def_ro("number", &Frame::number)
        .def_ro("time", &Frame::time)
        .def("names",
             [](const Frame& frame) {
                 nb::list names;
                 for (const graph::Object& surface : frame.surfaces)
                     names.append(text_of(surface.name));
                 return names;
             })
        .def("points",
             [](const Frame& frame, std::size_t index) {
                 return array_of<double>(graph::joined_points(frame.surfaces.at(index).parts));
             })
        .def("topology", [](const Frame& frame, std::size_t index) {
            return topology_of(frame.surfaces.at(index));
        });
}

nb::tuple tuple_of(const Vec3& v) {
    return nb::make_tuple(v.x, v.y, v.z);
}

void bind_questions(nb::class_<Stepper>& type) {
    using graph::Graph;
    type.def("raycast",
             [](Stepper& world, const Vectors& origin, const Vectors& direction) -> nb::object {
                 std::optional<RayHit> hit;
                 world.reach_in(false, [&](const Graph& graph) {
                     hit = graph::raycast(graph, vectors_of(origin).at(0),
                                          vectors_of(direction).at(0));
                 });
                 if (!hit) return nb::none();
                 return nb::make_tuple(text_of(hit->body.name), hit->distance, tuple_of(hit->point),
                                       tuple_of(hit->normal));
             });
    type.def("contacts", [](Stepper& world) {
        std::vector<ContactForce> found;
        world.reach_in(false, [&](const Graph& graph) { found = graph::contacts_of(graph); });
        nb::list all;
        for (const auto& [bodies, point, normal, force] : found)
            all.append(
                nb::make_tuple(nb::make_tuple(text_of(bodies[0].name), text_of(bodies[1].name)),
                               tuple_of(point), tuple_of(normal), tuple_of(force)));
        return all;
    });
    type.def("save", [](Stepper& world) {
        std::string state;
        world.reach_in(false, [&](Graph& graph) { state = graph.save(); });
        return nb::bytes(state.data(), state.size());
    });
}

void bind_changes(nb::class_<Stepper>& type) {
    using graph::Graph;
    type.def("restore", &Stepper::restore);
    type.def("remove", [](Stepper& world, const std::string& body) {
        world.reach_in(true, [&](Graph& graph) { graph::remove_body(graph, body); });
    });
    type.def("set_pose", [](Stepper& world, std::string_view body, const Vectors& center, double x,
                            double y, double z, double w) {
        world.reach_in(true, [&](Graph& graph) {
            graph::set_pose(graph, body, vectors_of(center).at(0), {x, y, z, w});
        });
    });
    type.def("set_velocity", [](Stepper& world, std::string_view body, const Vectors& velocity,
                                const Vectors& spin) {
        world.reach_in(true, [&](Graph& graph) {
            graph::set_velocity(graph, body, vectors_of(velocity).at(0), vectors_of(spin).at(0));
        });
    });
}

}  // namespace

void bind_world(nb::module_& module) {
    bind_frame(module);
    nb::class_<Painter>(module, "Painter")
        .def(nb::init<const Stepper&, const graph::Frame&>())
        .def("draw", &Painter::draw);
    using graph::Graph;
    nb::class_<Stepper> type(module, "World");
    bind_questions(type);
    bind_changes(type);
    type.def(nb::init<const graph::Scene&, int, graph::Device, const std::string&>())
        .def("cook", &Stepper::cook)
        .def("take_warnings", &Stepper::take_warnings)
        .def("report", &Stepper::report)
        .def("close_cache", &Stepper::close_cache)
        .def("velocities",
             [](Stepper& world, std::string_view body) {
                 std::vector<Vec3> found;
                 world.reach_in(
                     false, [&](const Graph& graph) { found = graph::velocities_of(graph, body); });
                 return array_of<double>(std::move(found));
             })
        .def("pins",
             [](Stepper& world, std::string_view body) {
                 graph::PinnedPoints found;
                 world.reach_in(false,
                                [&](const Graph& graph) { found = graph::pins_of(graph, body); });
                 return nb::make_tuple(array_of<std::uint32_t>(std::move(found.points)),
                                       array_of<double>(std::move(found.places)));
             })
        .def("move_pins",
             [](Stepper& world, std::string_view body, const Vectors& targets) {
                 world.reach_in(true, [&](Graph& graph) {
                     graph::move_pins(graph, body, vectors_of(targets));
                 });
             })
        .def("set_forces", [](Stepper& world, std::string_view body, const Vectors& forces,
                              const Vectors& torque) {
            world.reach_in(true, [&](Graph& graph) {
                graph::set_forces(graph, body, vectors_of(forces), vectors_of(torque).at(0));
            });
        });
}

}  // namespace rumple::python
