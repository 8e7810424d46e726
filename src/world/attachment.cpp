// Adding attachments, and turning them into each pass's tethers.
#include <algorithm>

#include "collision/shape_distance.h"
#include "world/validation.h"
#include "world/world_data.h"

namespace rumple {
namespace {

using Anchor = Attachment::Anchor;
using Host = Attachment::Host;
using Thread = Attachment::Thread;

/// s: the time constant with which a thread goes to its length and its anchor, so that this jerks
/// nothing.
constexpr double reeling_time = 0.1;
/// m: it is there once it is this near.
constexpr double reeled_in = 1e-5;
/// s: that of the load. A mesh's own ringing is no reason to let go.
constexpr double load_time = 1.0 / 60;

/// m. Those of the ground, and of what has no size, count as 1.
Vec3 half_extents(const Shape& shape) {
    const auto along = [&](const Vec3& axis) {
        const double half = dot(axis, support(shape, axis));
        return half > 0 ? half : 1;
    };
    return {along({1, 0, 0}), along({0, 1, 0}), along({0, 0, 1})};
}

Vec3 onto_surface(const Shape& shape, const Vec3& point) {
    const ShapeDistance found = distance_to(shape, point);
    return point - found.normal * found.distance;
}

/// A host's surface at one moment.
class HostView {
public:
    /// Of a pass. Without one, as things stand.
    HostView(const World::Data& world, const Host& host, std::span<const ColliderBody> proxies,
             const Interval* interval = nullptr)
        : world_(world), host_(host) {
        if (host.kind == Host::Kind::deformable) return;
        solid_ =
            host.kind == Host::Kind::proxy ? &proxies[host.index] : &world.colliders[host.index];
        if (interval != nullptr) path_ = path_of(*solid_, *interval);
    }

    [[nodiscard]] bool is_shape() const { return solid_ != nullptr && solid_->is_shape; }

    [[nodiscard]] Vec3 position(std::uint32_t point, bool at_end = false) const {
        if (solid_ == nullptr) return position_of(world_, world_.deformables[host_.index], point);
        return lerp(solid_->positions[point], solid_->targets[point],
                    at_end ? path_.to : path_.from);
    }

    /// Where a place that moves with it is, at the start or the end of the pass.
    [[nodiscard]] Vec3 carried(const Anchor& anchor, bool at_end = false) const {
        if (is_shape()) {
            const auto [form, pose] = shape(at_end);
            return to_world(
                pose,
                onto_surface(form, row_product(anchor.share, half_extents(form))) + anchor.offset);
        }
        const auto [a, b, c] = host_.triangles[anchor.triangle];
        return bound_point(anchor, position(a, at_end), position(b, at_end), position(c, at_end));
    }

    struct Nearest {
        Anchor anchor;        ///< Of the point itself.
        Vec3 normal;          ///< Toward it.
        double distance = 0;  ///< m. Negative inside a shape.
    };

    /// On a mesh it walks from a triangle, so that what slides keeps to its own part.
    [[nodiscard]] Nearest nearest(const Vec3& point, std::uint32_t triangle) const {
        if (is_shape()) {
            const auto [form, pose] = shape(false);
            const Vec3 local = within(placement_of(pose), point);
            const ShapeDistance found = distance_to(form, local);
            const Vec3 away = found.normal * found.distance, half = half_extents(form);
            const Vec3 share = row_product(local - away, {1 / half.x, 1 / half.y, 1 / half.z});
            return {
                {{.offset = away}, share}, rotate(pose.orientation, found.normal), found.distance};
        }
        Nearest best = nearest_in(triangle, point);
        for (std::uint32_t last = no_index; best.anchor.triangle != last;) {
            last = best.anchor.triangle;
            for (const std::uint32_t corner : host_.triangles[last]) {
                for (const std::uint32_t other : host_.triangles_at[corner])
                    best = std::ranges::min(best, nearest_in(other, point), {}, &Nearest::distance);
            }
        }
        return best;
    }

    /// m: how far from its surface contact keeps another. Where it is not solid, less than any.
    [[nodiscard]] double room(const Anchor& anchor) const {
        const Triangle face = is_shape() ? Triangle{} : host_.triangles[anchor.triangle];
        if (solid_ == nullptr) return half_thickness(world_.deformables[host_.index], face[0]);
        if (!solid_->is_solid(face)) return -HUGE_VAL;
        return is_shape() ? 0 : solid_->surface_at(face[0]).offset;
    }

    static double half_thickness(const Deformable& body, std::uint32_t point) {
        return body.materials[body.materials.size() > 1 ? point : 0].fabric.thickness / 2;
    }

private:
    [[nodiscard]] MovingShape::State shape(bool at_end) const {
        return shape_at(*solid_, at_end ? path_.to : path_.from, {});
    }

    [[nodiscard]] Nearest nearest_in(std::uint32_t triangle, const Vec3& point) const {
        const auto [first, second, third] = host_.triangles[triangle];
        const Vec3 a = position(first), b = position(second), c = position(third);
        const SurfaceBinding anchor = bind_to_triangle(point, triangle, a, b, c);
        const Vec3 away = point - point_at(anchor.weights, a, b, c);
        return {
            {anchor}, normalized(length(away) > 1e-7 ? away : cross(b - a, c - a)), length(away)};
    }

    const World::Data& world_;
    const Host& host_;
    const ColliderBody* solid_ = nullptr;
    Interval path_;
};

std::optional<std::size_t> deformable_index(World::Data& world, const AnyBodyId& id) {
    const auto index_of = [&](auto handle) -> std::size_t {
        return &find_body(handle, world.handles, world.deformables) - world.deformables.data();
    };
    if (const auto* cloth = std::get_if<ClothId>(&id)) return index_of(*cloth);
    if (const auto* soft = std::get_if<SoftId>(&id)) return index_of(*soft);
    return {};
}

std::vector<Host> hosts_of(World::Data& world, std::span<const AnyBodyId> ids,
                           std::span<const ColliderBody> proxies) {
    std::vector<Host> hosts;
    const auto add = [&](Host host, const MeshBody& body, std::vector<Triangle> triangles) {
        host.triangles_at = list_triangles(body.positions.size(), triangles);
        host.triangles = std::move(triangles);
        hosts.push_back(std::move(host));
    };
    for (const AnyBodyId& id : ids) {
        if (const auto index = deformable_index(world, id)) {
            const Deformable& body = world.deformables[*index];
            add({Host::Kind::deformable, *index}, body,
                body.rod() != nullptr ? rod_segments(body) : body.clean.triangles);
        } else if (const auto* collider = std::get_if<ColliderId>(&id)) {
            // Also where it is not solid.
            const ColliderBody& body = find_body(*collider, world.handles, world.colliders);
            add({Host::Kind::collider, world.handles.index_of(*collider)}, body,
                clean_triangles(body.positions, body.triangles, body.welded).triangles);
        } else {
            const std::uint32_t rigid = world.handles.index_of(std::get<RigidId>(id));
            for (std::size_t k = 0; k < proxies.size(); ++k) {
                if (proxies[k].rigid == rigid)
                    add({Host::Kind::proxy, k, rigid}, proxies[k], proxies[k].clean.triangles);
            }
        }
    }
    return hosts;
}

/// It leaves the room that contact asks for, or the two would fight.
Thread make_thread(const Attachment& attachment, const HostView& view, const Vec3& place,
                   const HostView::Nearest& nearest, double room, Thread thread) {
    thread.anchor = nearest.anchor;
    const bool deforms = attachment.hosts[thread.host].kind == Host::Kind::deformable;
    if (deforms) thread.anchor.offset = {};
    if (attachment.slides || deforms) {
        thread.length = nearest.distance;
        thread.wanted_length = max(nearest.distance, 2 * room);  // So that nothing rubs.
    } else {
        thread.lag = nearest.normal * min(nearest.distance - 2 * room, 0.0);
        thread.anchor = view.nearest(place - thread.lag, nearest.anchor.triangle).anchor;
    }
    return thread;
}

void tie_points(const World::Data& world, std::span<const std::uint32_t> points,
                std::span<const ColliderBody> proxies, Attachment& attachment) {
    const Deformable& body = world.deformables[attachment.body];
    std::vector<Vec3> places;
    for (const std::uint32_t point : points) places.push_back(position_of(world, body, point));
    std::vector<double> least(points.size(), HUGE_VAL);
    attachment.threads.resize(points.size());
    for (std::uint32_t index = 0; index < attachment.hosts.size(); ++index) {
        const Host& host = attachment.hosts[index];
        const HostView view(world, host, proxies);
        std::vector<SurfaceBinding> starts(points.size());
        if (!view.is_shape()) {
            std::vector<Vec3> surface(host.triangles_at.size());
            for (std::uint32_t k = 0; k < surface.size(); ++k) surface[k] = view.position(k);
            starts = bind_to_surface(places, surface, host.triangles, /*takes_segments=*/true);
        }
        for (std::size_t k = 0; k < points.size(); ++k) {
            const HostView::Nearest nearest = view.nearest(places[k], starts[k].triangle);
            if (nearest.distance >= least[k]) continue;
            least[k] = nearest.distance;
            const double room =
                view.room(nearest.anchor) + HostView::half_thickness(body, points[k]);
            attachment.threads[k] =
                make_thread(attachment, view, places[k], nearest, room, {points[k], index});
        }
    }
}

void add_tether(World::Data& world, Attachment& attachment, Thread& thread,
                const Interval& interval) {
    Engine& engine = *world.engine;
    const std::uint32_t particle = world.deformables[attachment.body].particles[thread.point];
    if (particle == no_index) return;
    const Host& host = attachment.hosts[thread.host];
    const HostView view(world, host, engine.proxies, &interval);
    const Vec3 place = engine.particles.origin + engine.particles.start(particle);
    Tether tether{.first_length = static_cast<float>(thread.length), .memory = &thread.memory};
    const double kept = std::exp(-interval.duration / reeling_time);
    const double left = (thread.length - thread.wanted_length) * kept;
    const Vec3 lag =
        std::exchange(thread.lag, length(thread.lag) > reeled_in ? thread.lag * kept : Vec3{});
    thread.length = thread.wanted_length + (abs(left) > reeled_in ? left : 0);
    tether.last_length = static_cast<float>(thread.length);
    if (attachment.slides) {
        const HostView::Nearest nearest = view.nearest(place, thread.anchor.triangle);
        thread.anchor = nearest.anchor;
        tether.normal = vector_cast<float>(nearest.normal);
        tether.span = vector_cast<float>(nearest.normal * nearest.distance);
    } else {
        tether.span = vector_cast<float>(place - view.carried(thread.anchor) - lag);
    }

    Jacobian& jacobian = tether.jacobian;
    jacobian.add(particle, 1);
    if (host.kind == Host::Kind::deformable) {
        for (std::size_t k = 0; k < 3; ++k) {
            const std::uint32_t corner = host.triangles[thread.anchor.triangle][k];
            jacobian.add(world.deformables[host.index].particles[corner],
                         static_cast<float>(-thread.anchor.weights[k]));
        }
        if (std::ranges::count(jacobian.used(), no_index) > 0) return;
    } else {
        const Vec3 anchor = view.carried(thread.anchor);
        jacobian.drive = to_float4(
            vector_cast<float>(view.carried(thread.anchor, true) - anchor + thread.lag - lag));
        if (host.rigid)
            add_rigid_point(world, *host.rigid, anchor, -1, jacobian,
                            engine.angular_jacobians.emplace_back());
    }
    if (can_yield(jacobian, engine.particles, true)) engine.tethers.push_back(tether);
}

}  // namespace

Result<AttachmentId> add_attachment(World& world, const AttachmentDef& def) {
    return attempt([&] {
        World::Data& data = world.data();
        const std::optional<std::size_t> index = deformable_index(data, def.body);
        if (!index)
            fail("{}: only the points of cloth, a soft body or a rod can be tied", def.name);
        if (data.def.method != Method::newton)
            fail("{}: only the method newton takes an attachment; choose that", def.name);
        if (def.points.empty() || def.to.empty())
            fail("{}: it needs points, and a body to tie them to", def.name);
        for (std::size_t k = 0; k < def.points.size(); ++k)
            check_index(def.name, "point", k, def.points[k],
                        data.deformables[*index].given_points());
        check_range(def.name, "strength", def.strength, 0, HUGE_VAL);

        const std::vector<ColliderBody> proxies = make_proxies(data.rigids);
        Attachment attachment{.name = std::string(def.name),
                              .body = *index,
                              .hosts = hosts_of(data, def.to, proxies),
                              .slides = def.slide,
                              .strength = def.strength};
        for (const Host& host : attachment.hosts) {
            if (host.kind == Host::Kind::deformable && host.index == *index)
                fail("{}: a body cannot be tied to itself; sew it with a seam", def.name);
        }
        tie_points(data, def.points, proxies, attachment);
        wake_ends(data, data.attachments.emplace_back(std::move(attachment)));
        return data.handles.issue<AttachmentId>();
    });
}

Result<void> set_strength(World& world, AttachmentId id, double strength) {
    return attempt([&] {
        Attachment& attachment = find_body(id, world.data().handles, world.data().attachments);
        check_range(attachment.name, "strength", strength, 0, HUGE_VAL);
        attachment.strength = strength;
    });
}

Result<AttachmentMeasures> measure(const World& world, AttachmentId id) {
    return attempt([&] {
        const Attachment& own = find_body(id, world.data().handles, world.data().attachments);
        return AttachmentMeasures{!own.threads.empty(), own.force()};
    });
}

bool is_tied_to(const World::Data& world, std::uint32_t rigid) {
    return std::ranges::count(world.deformables, std::optional(rigid), &Deformable::pin_to_rigid) >
               0 ||
           std::ranges::any_of(world.attachments, [&](const Attachment& attachment) {
               return !attachment.threads.empty() &&
                      std::ranges::count(attachment.hosts, std::optional(rigid), &Host::rigid) > 0;
           });
}

std::array<Vec3, 2> anchor_path(const World::Data& world, const Host& host, const Thread& thread) {
    const Interval whole{0, 1};
    const HostView view(world, host, {}, &whole);
    return {view.carried(thread.anchor), view.carried(thread.anchor, true)};
}

void drive_attachments(World::Data& world, const Interval& interval) {
    for (Attachment& attachment : world.attachments) {
        attachment.load =
            lerp(attachment.force(), attachment.load, std::exp(-interval.duration / load_time));
        if (!attachment.threads.empty() && length(attachment.load) >= attachment.strength) {
            attachment.threads.clear();
            world.wake();
        }
        for (Thread& thread : attachment.threads) add_tether(world, attachment, thread, interval);
    }
}

}  // namespace rumple
