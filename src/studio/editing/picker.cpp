#include "studio/editing/picker.h"

#include <algorithm>

#include "core/error.h"
#include "geometry/sewing.h"
#include "graph/arguments.h"
#include "graph/dabs.h"
#include "graph/parts.h"
#include "studio/editing/field.h"
#include "studio/editing/values.h"
#include "studio/editing/view.h"

namespace rumple::studio {
namespace {

using graph::Value;
using Tool = Stroke::Tool;
using Indices = std::vector<std::uint32_t>;

/// Pixels: how far from every surface a click may be, and still mean a point.
constexpr double click_reach = 24;

/// What the bench shows while it is picked from.
struct Input {
    std::vector<graph::Part> parts;
    std::vector<Vec3> points;  ///< In the view's axes.
    const Workbench& bench;

    explicit Input(const Workbench& shown_by) : bench(shown_by) {
        if (bench.shown()) parts = graph::surface_parts(bench.shown()->frame.surfaces);
        points = graph::joined_points(parts);
        for (Vec3& point : points) point = to_view(point, bench.scene().z_up);
    }

    /// None if the value is no selection, or one that does not fit.
    [[nodiscard]] Indices picked_by(const Value* selection) const {
        if (!selection) return {};
        auto picked = attempt([&] {
            return graph::Selection(bench.scene().controls.applied_to(*selection)).pick(parts);
        });
        return picked ? std::move(picked).value() : Indices();
    }

    /// A point that is hidden may be nearer to the pointer than any that is seen.
    [[nodiscard]] std::optional<Hit> under(const Pointer& pointer) const {
        if (std::optional<Hit> hit = hit_under(bench, pointer)) {
            // A hit counts the points of its own body alone.
            hit->point = std::ranges::find(points, hit->point_place) - points.begin();
            if (hit->point < points.size()) return hit;
        }
        const auto point = point_near(points, pointer.lens, pointer.pixel, click_reach);
        if (!point) return {};
        const Vec3& place = points[*point];
        return Hit{
            .place = meet_plane(pointer.ray(), place, pointer.lens.axes().back).value_or(place),
            .point = *point,
            .point_place = place};
    }

    [[nodiscard]] Value border_near(const Hit& hit, Tool tool) const {
        const graph::Run run = tool == Tool::side ? graph::Run::side : graph::Run::whole;
        return place_value(place_of_border(parts, from_view(hit.place, bench.scene().z_up), run));
    }
};

Value one_member(const char* key, Value value) {
    return {Value::Members{{key, std::move(value)}}};
}

/// What a selection lists the picks of a side or a border tool under.
const char* key_of(Tool tool) {
    return tool == Tool::side ? "sides" : "borders";
}

/// m.
double brush_radius(const Stroke& stroke, const Hit& hit) {
    return stroke.radius * stroke.pointer.lens.pixel_size_at(hit.place);
}

}  // namespace

std::optional<Picked> picked_by(const graph::Parameter& parameter) {
    if (parameter.selects()) return Picked::points;
    if (parameter.kind == graph::Kind::seams) return Picked::seams;
    if (parameter.name == "dabs") return Picked::dabs;
    return {};
}

Picker::Picker(Workbench& bench, const std::string& node, std::string_view parameter)
    : node_(node) {
    const graph::SceneNode& owner = node_called(bench.scene(), node);
    for (const graph::Parameter& each : graph::find_node_type(owner.type).parameters) {
        const auto kind = picked_by(each);
        if (kind && !parameter_ &&
            (parameter.empty() ? kind != Picked::seams : each.name == parameter))
            parameter_ = &each;
    }
    if (!parameter_) fail("a {} node has no points to pick", owner.type);
    if (selected_from(bench.scene(), owner).empty())
        fail("There are no points to pick; give it an input or a body first");
    bench.show_input_of(node);
}

const Value* Picker::given(const Workbench& bench) const {
    return given_value(node_called(bench.scene(), node_), parameter_->name);
}

Value::List Picker::list(const Workbench& bench, std::string_view key) const {
    const Value* value = given(bench);
    if (value && !key.empty()) value = member_of(*value, key);
    return value && value->as<Value::List>() ? *value->as<Value::List>() : Value::List();
}

void Picker::set(Workbench& bench, const Value& value) const {
    bench.edit([&](graph::Scene& scene) { set_value(scene, node_, *parameter_, value); }, "stroke");
}

Names Picker::groups(const Workbench& bench) {
    Names names;
    if (!bench.shown()) return names;
    for (const graph::Part& part : graph::surface_parts(bench.shown()->frame.surfaces)) {
        for (const auto& [name, values] : part.mesh->attributes) names.insert(name);
    }
    return names;
}

PickMarks Picker::marks(const Workbench& bench) const {
    const Input input(bench);
    PickMarks marks{input.points};
    for (const std::uint32_t point :
         input.picked_by(kind() == Picked::points ? given(bench) : &first_side_))
        marks.picked.push_back(input.points[point]);
    for (const std::uint32_t point : input.picked_by(&offer_))
        marks.offered.push_back(input.points[point]);
    // A value that has a fault is not drawn. Its node says why.
    static_cast<void>(attempt([&] {
        const graph::Arguments arguments(bench.scene(), node_called(bench.scene(), node_));
        if (kind() == Picked::dabs)
            marks.paint = paint_dabs(input.parts, *arguments.find<graph::Rows>("dabs"),
                                     arguments.number("base"));
        const auto* seams = arguments.find<graph::Seams>(parameter_->name);
        if (!seams) return;
        const Mesh pattern = graph::joined_mesh(input.parts);
        const Indices panels = graph::joined_triangles(input.parts).weld_groups;
        for (const auto& [first, second, reverse] : *seams) {
            for (const auto [a, b] : make_stitches(pattern, first.pick(input.parts),
                                                   second.pick(input.parts), panels, reverse))
                marks.threads.push_back({input.points[a], input.points[b]});
        }
    }));
    return marks;
}

void Picker::hover(const Workbench& bench, Tool tool, const Pointer& pointer) {
    offer_ = {};
    if (tool != Tool::side && tool != Tool::border) return;
    const Input input(bench);
    const std::optional<Hit> hit = input.under(pointer);
    // A mesh with no border says so when it is clicked.
    static_cast<void>(attempt([&] {
        if (hit) offer_ = one_member(key_of(tool), {Value::List{input.border_near(*hit, tool)}});
    }));
}

void Picker::apply(Workbench& bench, const Stroke& stroke) {
    if (kind() == Picked::seams) return sew(bench, stroke);
    if (kind() == Picked::dabs) return paint(bench, stroke);
    if (stroke.tool == Tool::side || stroke.tool == Tool::border) return pick_border(bench, stroke);
    if (stroke.tool != Tool::above) return pick_points(bench, stroke);
    const std::optional<Hit> hit = Input(bench).under(stroke.pointer);
    if (!hit) return;
    // Rounded outward, so that the point that was clicked is in.
    const double millimetres = 1000 * hit->point_place.y;
    const double height =
        (stroke.removes ? std::ceil(millimetres) : std::floor(millimetres)) / 1000;
    set(bench, one_member("where", {fmt::format("{} {} {}", bench.scene().z_up ? 'z' : 'y',
                                                stroke.removes ? "<=" : ">=", height)}));
}

void Picker::pick_group(Workbench& bench, const std::string& group) const {
    set(bench, one_member("group", {group}));
}

void Picker::pick_points(Workbench& bench, const Stroke& stroke) const {
    const Input input(bench);
    const Indices before = input.picked_by(given(bench));
    std::set picked(before.begin(), before.end());
    const std::size_t count = picked.size();
    Indices touched;
    bool removes = stroke.removes;
    if (stroke.tool == Tool::box) {
        touched =
            points_between(input.points, stroke.pointer.lens, stroke.corner, stroke.pointer.pixel);
    } else if (const std::optional<Hit> hit = input.under(stroke.pointer)) {
        // The points of a split seam are at one place, and go together.
        const bool is_brush = stroke.tool == Tool::brush;
        const Vec3 center = is_brush ? hit->place : hit->point_place;
        const double reach = is_brush ? brush_radius(stroke, *hit) : 1e-9;
        for (std::uint32_t k = 0; k < input.points.size(); ++k) {
            if (length(input.points[k] - center) <= reach) touched.push_back(k);
        }
        if (!is_brush) removes = picked.contains(hit->point);
        if (!is_brush && !removes) touched = {hit->point};
    }
    if (!removes) picked.insert(touched.begin(), touched.end());
    for (const std::uint32_t point : removes ? touched : Indices()) picked.erase(point);
    if (picked.size() == count) return;
    set(bench, picked.empty()
                   ? Value{}
                   : selection_of_points(input.parts, Indices(picked.begin(), picked.end())));
}

void Picker::pick_border(Workbench& bench, const Stroke& stroke) const {
    const Input input(bench);
    const std::optional<Hit> hit = input.under(stroke.pointer);
    if (!hit) return;
    const char* const key = key_of(stroke.tool);
    const auto points_of = [&](const Value& place) {
        const Value selection = one_member(key, {Value::List{place}});
        return input.picked_by(&selection);
    };
    const Value clicked = input.border_near(*hit, stroke.tool);
    Value::List places = list(bench, key);
    const Indices run = points_of(clicked);
    if (std::erase_if(places, [&](const Value& place) { return points_of(place) == run; }) == 0)
        places.push_back(clicked);
    set(bench, places.empty() ? Value{} : one_member(key, {places}));
}

void Picker::sew(Workbench& bench, const Stroke& stroke) {
    const Input input(bench);
    const std::optional<Hit> hit = input.under(stroke.pointer);
    if (!hit) return;
    const Value side = one_member("sides", {Value::List{input.border_near(*hit, Tool::side)}});
    const Value first = std::exchange(first_side_, {});
    Value::List seams = list(bench);
    if (stroke.removes) {
        const Indices run = input.picked_by(&side);
        const auto is_on_run = [&](const Value& selection) {
            const Indices own = input.picked_by(&selection);
            // Sides that only meet at its ends share two points with it at most.
            const auto shared = std::ranges::count_if(
                own, [&](std::uint32_t point) { return std::ranges::binary_search(run, point); });
            return shared > 2 || own == run;
        };
        std::erase_if(seams, [&](const Value& seam) {
            return seam.as<Value::List>() &&
                   std::ranges::any_of(*seam.as<Value::List>(), is_on_run);
        });
    } else if (first.is_null()) {
        first_side_ = side;
    } else if (first != side) {
        seams.push_back({Value::List{first, side}});
    }
    set(bench, seams.empty() ? Value{} : Value{seams});
}

void Picker::paint(Workbench& bench, const Stroke& stroke) const {
    const Input input(bench);
    const std::optional<Hit> hit = input.under(stroke.pointer);
    if (!hit) return;
    const Vec3 base = Field::find(bench.scene(), node_, "base", 0).numbers().value_or(Vec3{});
    const Value dab = dab_at(input.parts, hit->point, brush_radius(stroke, *hit),
                             stroke.removes ? base.x : stroke.value);
    Value::List dabs = list(bench);
    if (!dabs.empty() && dabs.back() == dab) return;
    if (dabs.size() == graph::max_dabs)
        fail("this node has its {} dabs; go on in another paint node", graph::max_dabs);
    dabs.push_back(dab);
    set(bench, {dabs});
}

}  // namespace rumple::studio
