#include "world/ray_targets.h"

#include "collision/shape_distance.h"
#include "solids/hull.h"
#include "world/validation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

/// m: how near to a shape counts as on it.
constexpr double hit_distance = 1e-9;
constexpr int most_ray_steps = 64;

/// A convex shape lies behind each of its tangent planes, so the ray goes from one to the next.
/// That is Newton's method on its distance, and never overshoots.
std::optional<ShapeDistance> meet_shape(const Shape& shape, const Ray& ray) {
    double gone = 0;
    for (int step = 0; step < most_ray_steps; ++step) {
        const ShapeDistance nearest = distance_to(shape, ray.at(gone));
        const double closing = -dot(nearest.normal, ray.direction);
        if (closing <= 0 || (step == 0 && nearest.distance < -hit_distance)) return {};
        if (nearest.distance < hit_distance + 1e-14 * gone)
            return ShapeDistance{gone, nearest.normal};
        gone += nearest.distance / closing;
    }
    return {};
}

Bounds own_bounds_of(const Shape& shape) {
    const Vec3 half{support(shape, {1, 0, 0}).x, support(shape, {0, 1, 0}).y,
                    support(shape, {0, 0, 1}).z};
    return {-half, half};
}

}  // namespace

RayTargets::RayTargets(const World& world)
    : time_(world.data().time), changes_(world.data().handles.changes()) {
    add_deformables(world.data());
    add_solids(world.data());
    add_waters(world);
    std::vector<Triangle> boxes;
    for (std::uint32_t k = 0; k < corners_.size(); k += 2) boxes.push_back({k, k + 1, k + 1});
    tree_.emplace(corners_, boxes);
}

bool RayTargets::is_of(const World& world) const {
    return time_ == world.data().time && changes_ == world.data().handles.changes();
}

void RayTargets::add(const Target& target, const Bounds& own_bounds) {
    const Bounds box = placed_bounds(target.place, own_bounds);
    const Vec3 pad = Vec3{1, 1, 1} * (hit_distance + 1e-12 * length(box.center()));
    targets_.push_back(target);
    corners_.insert(corners_.end(), {box.low - pad, box.high + pad});
}

void RayTargets::add_surface(const FoundBody& body, std::vector<Vec3> points,
                             std::vector<Triangle> triangles) {
    if (triangles.empty()) return;
    const Surface& own = surfaces_.emplace_back(Surface{std::move(points), std::move(triangles)});
    add({body, {}, {}, own.points, own.triangles, &own.tree}, own.tree.bounds());
}

void RayTargets::add_deformables(const World::Data& world) {
    for (std::size_t index = 0; index < world.deformables.size(); ++index) {
        const Deformable& body = world.deformables[index];
        std::vector<Vec3> points(body.positions.size());
        for (std::uint32_t k = 0; k < points.size(); ++k) points[k] = position_of(world, body, k);
        for (const Triangle& ends :
             body.rod() != nullptr ? rod_segments(body) : std::vector<Triangle>()) {
            const Vec3 edge = points[ends[1]] - points[ends[0]], y = normalized(edge);
            const Vec3 x = normalized(cross(y, abs(y.x) < 0.5 ? Vec3{1, 0, 0} : Vec3{0, 1, 0}));
            const auto& materials = body.rod()->materials;
            const Shape capsule{Shape::Kind::capsule,
                                materials[materials.size() > 1 ? ends[0] : 0].radius, length(edge)};
            add({found_deformable(world, index),
                 {points[ends[0]] + edge / 2, {x, y, cross(x, y)}},
                 capsule},
                own_bounds_of(capsule));
        }
        add_surface(found_deformable(world, index), std::move(points), body.clean.triangles);
    }
}

void RayTargets::add_solids(const World::Data& world) {
    for (std::size_t index = 0; index < world.rigids.bodies.size(); ++index) {
        const RigidBody& body = world.rigids.bodies[index];
        for (const SolidPart& part : body.solid.parts) {
            Target target{found_rigid(world, index), placement_of(body.pose) * part.place,
                          part.shape};
            if (part.mesh) {
                target = {target.body,       target.place,         {},
                          part.mesh->points, part.mesh->triangles, &part.mesh->tree};
            } else if (part.hull) {
                target = {target.body, target.place, {}, part.hull->points, part.hull->triangles};
            }
            add(target, part.bounds);
        }
    }
    for (std::size_t index = 0; index < world.colliders.size(); ++index) {
        const ColliderBody& collider = world.colliders[index];
        const FoundBody body = found_collider(world, index);
        const Target target{body, placement_of(collider.from.pose), collider.from.shape};
        if (!collider.is_shape) {
            add_surface(body, collider.positions, collider.clean.triangles);
        } else if (target.shape.kind == Shape::Kind::ground && !collider.has_vanished()) {
            grounds_.push_back(target);
        } else if (!collider.has_vanished()) {
            add(target, own_bounds_of(target.shape));
        }
    }
}

void RayTargets::add_waters(const World& world) {
    const World::Data& data = world.data();
    for (std::size_t index = 0; index < data.waters.size(); ++index) {
        const Pool& pool = data.waters[index].pool;
        const WaterGrid& grid = pool.grid;
        std::vector<Vec3> points;
        std::vector<Triangle> triangles;
        const auto row = static_cast<std::uint32_t>(grid.nx);
        for (std::uint32_t k = 0; k < grid.nz; ++k) {
            for (std::uint32_t i = 0; i < row; ++i) {
                const std::size_t cell = grid.cell(i, k);
                points.push_back(grid.origin + Vec3{i * grid.dx, pool.head(cell), k * grid.dz});
                if (i == 0 || k == 0 || grid.level[cell] <= grid.bed[cell]) continue;
                const std::uint32_t own = k * row + i;
                triangles.insert(triangles.end(),
                                 {{own, own - row, own - row - 1}, {own, own - row - 1, own - 1}});
            }
        }
        add_surface({data.handles.at<WaterId>(index), data.waters[index].name}, std::move(points),
                    std::move(triangles));
    }
}

void RayTargets::meet(const Target& target, const Ray& ray, RayHit& nearest) {
    const Ray own(within(target.place, ray.origin), along(target.place.axes, ray.direction));
    const auto take = [&](double distance, const Vec3& normal) {
        if (distance < nearest.distance)
            nearest = {target.body, distance, ray.at(distance), target.place.axes * normal};
    };
    const auto meet_triangle = [&](std::uint32_t index) {
        const auto corner = [&](std::size_t k) {
            return target.points[target.triangles[index][k]];
        };
        const std::optional<double> distance = own.distance_to(corner(0), corner(1), corner(2));
        if (!distance) return;
        const Vec3 normal = normalized(cross(corner(1) - corner(0), corner(2) - corner(0)));
        take(*distance, dot(normal, own.direction) > 0 ? -normal : normal);
    };
    if (target.tree != nullptr) {
        target.tree->for_each_where(
            [&](const Bounds& box) { return own.meets(box, nearest.distance); }, meet_triangle);
    } else if (!target.triangles.empty()) {
        for (std::uint32_t index = 0; index < target.triangles.size(); ++index)
            meet_triangle(index);
    } else if (const std::optional<ShapeDistance> hit = meet_shape(target.shape, own)) {
        take(hit->distance, hit->normal);
    }
}

std::optional<RayHit> RayTargets::cast(const Ray& ray) const {
    RayHit nearest{.distance = HUGE_VAL};
    for (const Target& ground : grounds_) meet(ground, ray, nearest);
    tree_->for_each_where([&](const Bounds& box) { return ray.meets(box, nearest.distance); },
                          [&](std::uint32_t index) { meet(targets_[index], ray, nearest); });
    return nearest.distance < HUGE_VAL ? std::optional(nearest) : std::nullopt;
}

Result<std::optional<RayHit>> raycast(World& world, Vec3 origin, Vec3 direction) {
    return attempt([&] {
        check_vector("raycast", "origin", origin);
        check_vector("raycast", "direction", direction);
        if (!(length(direction) > 1e-15)) fail("raycast: its direction is zero; give it one");
        std::shared_ptr<const RayTargets>& targets = world.data().ray_targets;
        if (!targets || !targets->is_of(world)) targets = std::make_shared<RayTargets>(world);
        return targets->cast({origin, normalized(direction)});
    });
}

}  // namespace rumple
