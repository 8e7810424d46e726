// The JSON report, written a frame to a line as the run goes, so that it takes no memory.
#include <fmt/format.h>

#include "cli/output.h"
#include "formats/output_file.h"
#include "graph/simulation/simulation.h"

namespace rumple::cli {
namespace {

using graph::Value;

Value number(auto value) {
    return {static_cast<double>(value)};
}

Value body_value(const BodyMeasures& body) {
    Value::Members members{{"mass", {body.mass}},
                           {"center", graph::value_of(body.center)},
                           {"velocity", graph::value_of(body.velocity)},
                           {"simulated_points", number(body.simulated_points)}};
    if (body.volume) members.push_back({"volume", {*body.volume}});
    return {std::move(members)};
}

Value frame_value(const graph::Frame& frame, const graph::Graph& graph) {
    graph::FrameFigures figures;
    BodyMeasures total;
    Value::Members bodies;
    for (graph::Simulation* simulation : graph.simulations()) {
        figures.add(simulation->figures());
        for (const auto& [name, body] : simulation->measure_bodies()) {
            total.kinetic += body.kinetic;
            total.potential += body.potential;
            total.elastic += body.elastic;
            bodies.push_back({name, body_value(body)});
        }
    }
    std::vector<std::string*> names;
    for (graph::Member& body : bodies) names.push_back(&body.key);
    graph::number_repeats(names);
    const StepReport& solver = figures.solver;
    return {Value::Members{
        {"frame", number(frame.number)},
        {"time", {frame.time}},
        {"solve_ms", {figures.solve_ms}},
        {"kinetic", {total.kinetic}},
        {"potential", {total.potential}},
        {"elastic", {total.elastic}},
        {"contacts", number(solver.contacts)},
        {"violated_before", number(solver.violated_before)},
        {"violated_after", number(solver.violated_after)},
        {"deepest_violation", {solver.deepest_violation}},
        {"residual", {solver.residual}},
        {"substeps", number(solver.substeps)},
        {"iterations", number(solver.iterations)},
        {"bodies", {std::move(bodies)}},
    }};
}

class Report final : public Output {
public:
    Report(const std::filesystem::path& path, const graph::Graph& graph, const std::string& device,
           int threads, const std::vector<std::string>& warnings)
        : file_(path), graph_(graph), warnings_(warnings) {
        file_.write(fmt::format(R"({{"rumple": 1, "device": {}, "threads": {}, "frames": [)",
                                graph::quote(device), threads));
    }

    void add(const graph::Frame& frame) override {
        file_.write((frame.number == 0 ? "\n" : ",\n") + to_json(frame_value(frame, graph_)));
    }

    void finish(Progress&) override {
        Value::List warnings;
        for (const std::string& warning : warnings_) warnings.push_back({warning});
        file_.write(fmt::format("\n], \"warnings\": {}}}\n", graph::to_json({warnings})));
        file_.commit();
    }

private:
    OutputFile file_;
    const graph::Graph& graph_;
    const std::vector<std::string>& warnings_;
};

}  // namespace

std::unique_ptr<Output> open_report(const std::filesystem::path& path, const graph::Graph& graph,
                                    const std::string& device, int threads,
                                    const std::vector<std::string>& warnings) {
    return std::make_unique<Report>(path, graph, device, threads, warnings);
}

}  // namespace rumple::cli
