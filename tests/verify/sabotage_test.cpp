// The checks of `rumple verify` can fail: each finds out the faults that are put into its scenes.
#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "graph/node_type.h"
#include "verify/reports.h"

namespace rumple::verify {
namespace {

using graph::Value;

/// TYPE.PARAMETER=JSON gives that value to every node of the type. TYPE.PARAMETER*FACTOR multiplies
/// each number in the value that such a node has.
using Sabotage = std::string_view;

constexpr Sabotage frozen = "simulate.time_scale=0";

std::map<std::string_view, std::vector<Sabotage>> sabotages() {
    return {
        {"cloth.strip", {frozen, "cloth.stretch*0.99", "simulate.gravity*-1"}},
        {"cloth.cantilever", {frozen, "cloth.bend*0.98", "cloth.bend*1.02"}},
        {"cloth.fall", {frozen, "simulate.gravity*0.999", "simulate.drag=0.001"}},
        {"cloth.air", {frozen, "simulate.air=0", "simulate.air=1.25"}},
        {"cloth.kawabata", {frozen, "cloth.max_stretch=100"}},
        {"cloth.cusick", {frozen, "cloth.bend=1e-5"}},
        {"cloth.crease", {frozen, "cloth.crease=null", "cloth.crease*0.98"}},
        {"cloth.tear", {frozen, "cloth.tear=null", "cloth.tear*0.8", "cloth.tear*1.2"}},
        {"soft.stretch", {frozen, "soft.young*0.98", "soft.poisson*0.98"}},
        {"soft.hang", {frozen, "soft.young*0.97", "simulate.gravity*-1"}},
        {"soft.ring", {frozen, "soft.young*0.98", "soft.damping*0.8"}},
        {"soft.release", {frozen, "soft.young*0.5", "soft.rest=null"}},
        {"soft.impact", {frozen, "soft.young*0.5", R"(soft.model="neo_hookean")"}},
        {"soft.house", {frozen, "soft.young*0.1", "simulate.gravity=[0, -9.81, 0]"}},
        {"soft.principal", {"soft.young*0.999", R"(soft.model="neo_hookean")"}},
        {"soft.yield", {frozen, "soft.yield=null", "soft.yield*0.9"}},
        {"rod.elastica", {frozen, "rod.young*0.9"}},
        {"rod.ring", {frozen, "rod.young*0.8"}},
        {"rod.michell", {frozen, "rod.poisson=0.1"}},
        {"rod.capstan", {frozen, "rod.friction*0.5", "rod.friction*2"}},
        {"rod.knot", {frozen, "rod.self_collision=false"}},
        {"rod.hair", {frozen, "collider.solid=0", "rod.young*0.001"}},
        {"rod.air", {frozen, "simulate.air=0", "rod.density*1.05"}},
        {"rigid.tumble", {frozen, "simulate.drag=1e-5"}},
        {"rigid.top", {frozen, "rigid.spin*-1", "box.size=[0.4, 0.102, 0.4]"}},
        {"rigid.ball", {frozen, "rigid.restitution*0.9999", "simulate.gravity*0.98"}},
        {"rigid.throw", {frozen, "rigid.friction=0", "rigid.restitution=0", "collider.solid=0"}},
        {"rigid.incline", {frozen, "rigid.friction*0.99", "rigid.friction*1.01"}},
        {"rigid.collisions", {frozen, "simulate.drag=0.001"}},
        {"grain.threshold",
         {frozen, "ground.grain=null", "rigid.grain*0.98", "cloth.grain*0.98",
          "ground.friction*0.98"}},
        {"grain.direction",
         {frozen, R"(simulate.prox={"friction": "box_model"})", "cloth.grain*0.98",
          "rigid.grain*0.98"}},
        {"joint.hinge",
         {frozen, R"(joint.kind="ball")", "joint.motor*0.99", "simulate.gravity*0.998"}},
        {"joint.ball", {frozen, R"(joint.kind="hinge")", "joint.anchor=[0, 0.002, 0]"}},
        {"joint.distance", {frozen, "joint.limit=[0, 0.501]", "joint.anchor=[0, -0.3, 0]"}},
        {"joint.fixed", {frozen, R"(joint.kind="ball")"}},
        {"joint.slider",
         {frozen, R"(joint.kind="ball")", "joint.motor*0.99", "joint.axis=[1, 0.01, 0]"}},
        {"water.volume", {frozen}},
        {"water.speed", {frozen, "water.bed*0.995"}},
        {"water.interference", {frozen, "water.bed*0.05"}},
        {"water.archimedes", {frozen, "water.density*1.02"}},
        {"integrators.order",
         {frozen, "springs.stiffness*0.999", R"(simulate.method="symplectic_euler")"}},
        {"integrators.energy", {frozen, "springs.damping=0.001"}},
        {"springs.stability", {frozen, "springs.stiffness*0.9", "springs.stiffness*1.1"}},
        {"springs.drape", {frozen, "springs.stiffness*0.99"}},
        {"springs.sphere", {frozen, "sphere.radius*0.99", "collider.solid=0"}},
        {"springs.curtain", {frozen, "collider.solid=0", "sphere.radius*0.95"}},
        {"springs.demos",
         {frozen, "simulate.gravity*0.9", "collider.solid=0", "springs.self_collision=false"}},
        {"springs.jello", {frozen, "penalty_box.damping=0.001", "penalty_box.stiffness=0"}},
        {"methods.step", {frozen, "cloth.stretch*0.95", "simulate.substeps=2"}},
        {"methods.iterations",
         {frozen, "cloth.stretch*0.99", "simulate.iterations=10", "simulate.iterations=80"}},
        {"methods.resolution", {frozen, "cloth.stretch*0.99", R"(simulate.method="pbd")"}},
    };
}

void multiply(Value& value, double factor) {
    if (auto* number = std::get_if<double>(&value.data)) *number *= factor;
    if (auto* list = std::get_if<Value::List>(&value.data)) {
        for (Value& item : *list) multiply(item, factor);
    }
    if (auto* members = std::get_if<Value::Members>(&value.data)) {
        for (graph::Member& member : *members) multiply(member.value, factor);
    }
}

void carry_out(Sabotage sabotage, graph::Scene& scene) {
    const std::size_t dot = sabotage.find('.'), sign = sabotage.find_first_of("=*");
    const graph::NodeType& type = graph::find_node_type(sabotage.substr(0, dot));
    const std::string key(sabotage.substr(dot + 1, sign - dot - 1));
    const Value operand = graph::parse_json(sabotage.substr(sign + 1));
    const auto declared = std::ranges::find(type.parameters, key, &graph::Parameter::name);
    ASSERT_NE(declared, type.parameters.end());
    for (graph::SceneNode& node : scene.nodes) {
        if (node.type != type.name) continue;
        if (sabotage[sign] == '=') {
            node.set(key, operand);
            continue;
        }
        const auto given = std::ranges::find(node.parameters, key, &graph::Member::key);
        if (given == node.parameters.end() && declared->initial.empty()) continue;
        Value value =
            given == node.parameters.end() ? graph::parse_json(declared->initial) : given->value;
        multiply(value, std::get<double>(operand.data));
        node.set(key, value);
    }
}

using Sabotaged = ::testing::TestWithParam<std::size_t>;
INSTANTIATE_TEST_SUITE_P(Verify, Sabotaged, ::testing::Range(std::size_t{0}, all_checks().size()),
                         [](const auto& test) {
                             std::string name(all_checks()[test.param].name);
                             std::ranges::replace(name, '.', '_');
                             return name;
                         });

TEST_P(Sabotaged, Fails) {
    const Check check = all_checks()[GetParam()];
    const std::vector<Sabotage> faults = sabotages()[check.name];
    EXPECT_FALSE(faults.empty()) << "list the faults that this check must find out";
    for (const Sabotage fault : faults) {
        const Outcome outcome{
            check,
            run_check(check, {.sabotage = [&](graph::Scene& scene) { carry_out(fault, scene); }})};
        // A scene that is refused, or that diverges, proves nothing of the check.
        EXPECT_FALSE(std::ranges::all_of(outcome.findings.measurements, &Measurement::passed))
            << "no measurement finds out " << fault << "\n"
            << table_rows(outcome);
    }
}

}  // namespace
}  // namespace rumple::verify
