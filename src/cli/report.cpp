// The JSON report, written a frame to a line as the run goes, so that it takes no memory.
#include <fmt/format.h>
#include <algorithm>

#include "cli/output.h"
#include "formats/output_file.h"
#include "graph/simulation/simulation.h"

namespace rumple::cli {
namespace {

using graph::Value;

Value number(auto value) {
    return {static_cast<double>(value)};
}

Value body_value(const graph::MeasuredBody& body) {
    const BodyMeasures& measures = body.measures;
    Value::Members members{{"mass", {measures.mass}},
                           {"center", graph::value_of(measures.center)},
                           {"velocity", graph::value_of(measures.velocity)}};
    if (const RigidMeasures* rigid = body.rigid) {
        const auto [x, y, z, w] = rigid->orientation;
        members.insert(members.end(),
                       {{"orientation", {Value::List{{x}, {y}, {z}, {w}}}},
                        {"spin", graph::value_of(rigid->spin)},
                        {"angular_momentum", graph::value_of(rigid->angular_momentum)}});
    } else {
        members.push_back({"simulated_points", number(measures.simulated_points)});
    }
    if (measures.volume) members.push_back({"volume", {*measures.volume}});
    return {std::move(members)};
}

Value rigid_value(const RigidReport& report) {
    Value::Members members{{"substeps", number(report.substeps)},
                           {"contacts", number(report.contacts)},
                           {"awake", number(report.awake)},
                           {"deepest_overlap", {report.deepest_overlap}}};
    Value::List changes, scales, discarded;
    for (const ProxSweep& sweep : report.sweeps) {
        if (sweep.discarded) discarded.push_back(number(changes.size()));
        changes.push_back({sweep.change});
        scales.push_back({sweep.r_scale});
    }
    if (!changes.empty())
        members.insert(
            members.end(),
            {{"convergence", {changes}}, {"r_scale", {scales}}, {"discarded", {discarded}}});
    return {std::move(members)};
}

Value frame_value(const graph::Frame& frame, const graph::FrameFigures& figures,
                  const BodyMeasures& total) {
    const StepReport& solver = figures.solver;
    return {Value::Members{
        {"frame", number(frame.number)},
        {"time", {frame.time}},
        {"solve_ms", {figures.solve_ms}},
        {"cached", {figures.is_cached}},
        {"kinetic", {total.kinetic}},
        {"potential", {total.potential}},
        {"elastic", {total.elastic}},
        {"contacts", number(solver.contacts + solver.rigid.contacts)},
        {"violated_before", number(solver.violated_before)},
        {"violated_after", number(solver.violated_after)},
        {"deepest_violation", {solver.deepest_violation}},
        {"residual", {solver.residual}},
        {"substeps",
         number(std::max({solver.substeps, solver.rigid.substeps, solver.water_substeps}))},
        {"iterations", number(solver.iterations)},
        {"rigid", rigid_value(solver.rigid)},
        {"gpu",
         {Value::Members{{"steps", number(solver.gpu.steps)},
                         {"dispatches", number(solver.gpu.dispatches)},
                         {"waits", number(solver.gpu.waits)},
                         {"bytes", {solver.gpu.bytes}}}}},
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
        file_.write(frame.number == 0 ? "\n" : ",\n");
        report_frame(graph_, frame, [&](std::string_view text) { file_.write(text); });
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

void report_frame(const graph::Graph& graph, const graph::Frame& frame,
                  FunctionRef<void(std::string_view)> write) {
    graph::FrameFigures figures;
    BodyMeasures total;
    std::vector<std::string> names;
    for (graph::Simulation* simulation : graph.simulations()) {
        figures.add(simulation->figures());
        simulation->measure_bodies([&](const graph::MeasuredBody& body) {
            total.kinetic += body.measures.kinetic;
            total.potential += body.measures.potential;
            total.elastic += body.measures.elastic;
            names.emplace_back(body.name);
        });
    }
    std::vector<std::string*> to_number(names.size());
    std::ranges::transform(names, to_number.begin(), [](std::string& name) { return &name; });
    graph::number_repeats(to_number);
    std::string head = to_json(frame_value(frame, figures, total));
    head.pop_back();  // The bodies follow, one at a time.
    write(head + R"(, "bodies": {)");
    std::size_t index = 0;
    for (graph::Simulation* simulation : graph.simulations()) {
        simulation->measure_bodies([&](const graph::MeasuredBody& body) {
            write(fmt::format("{}{}: {}", index == 0 ? "" : ", ", graph::quote(names[index]),
                              to_json(body_value(body))));
            ++index;
        });
    }
    write("}}");
}

std::unique_ptr<Output> open_report(const std::filesystem::path& path, const graph::Graph& graph,
                                    const std::string& device, int threads,
                                    const std::vector<std::string>& warnings) {
    return std::make_unique<Report>(path, graph, device, threads, warnings);
}

}  // namespace rumple::cli
