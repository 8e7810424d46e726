// What a script asks of a running world, and does to it.
#include "graph/simulation/steering.h"

#include <nanobind/stl/optional.h>

#include "python/stepper.h"

namespace rumple::python {
namespace {

using Vectors = nb::ndarray<const double, nb::shape<-1, 3>, nb::c_contig, nb::device::cpu>;

std::vector<Vec3> vectors_of(const Vectors& array) {
    std::vector<Vec3> vectors(array.shape(0));
    for (std::size_t k = 0; k < vectors.size(); ++k)
        vectors[k] = {array(k, 0), array(k, 1), array(k, 2)};
    return vectors;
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
    type.def("has", [](Stepper& world, std::string_view name) {
        bool has = false;
        world.reach_in(false, [&](const Graph& graph) { has = graph::is_name_taken(graph, name); });
        return has;
    });
    type.def("joints", [](Stepper& world, std::string_view name) {
        std::vector<JointMeasures> found;
        world.reach_in(false,
                       [&](const Graph& graph) { found = graph::measure_joints(graph, name); });
        nb::list all;
        for (const auto& [coordinate, force, torque] : found)
            all.append(nb::make_tuple(coordinate, tuple_of(force), tuple_of(torque)));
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
    type.def("add", [](Stepper& world, const graph::Scene& nodes, std::string_view simulation) {
        world.reach_in(true,
                       [&](Graph& graph) { graph::add_to_world(graph, nodes.nodes, simulation); });
    });
    type.def("remove", [](Stepper& world, const std::string& name) {
        world.reach_in(true, [&](Graph& graph) { graph::remove_from_world(graph, name); });
    });
    type.def("move_collider", [](Stepper& world, std::string_view body, const Vectors& center,
                                 double x, double y, double z, double w) {
        world.reach_in(true, [&](Graph& graph) {
            graph::move_collider(graph, body, Pose{vectors_of(center).at(0), {x, y, z, w}});
        });
    });
    type.def("move_points", [](Stepper& world, std::string_view body, const Vectors& points) {
        world.reach_in(
            true, [&](Graph& graph) { graph::move_collider(graph, body, vectors_of(points)); });
    });
    type.def(
        "set_motor",
        [](Stepper& world, std::string_view joint, double speed, double strength,
           std::optional<double> target) {
            world.reach_in(true, [&](Graph& graph) {
                graph::set_motor(graph, joint, {speed, strength, target});
            });
        },
        nb::arg(), nb::arg(), nb::arg(), nb::arg().none());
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

void bind_points(nb::class_<Stepper>& type) {
    using graph::Graph;
    type.def("velocities",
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

}  // namespace

void bind_steering(nb::class_<Stepper>& type) {
    bind_questions(type);
    bind_changes(type);
    bind_points(type);
}

}  // namespace rumple::python
