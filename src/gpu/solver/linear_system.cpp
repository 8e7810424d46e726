#include "gpu/solver/linear_system.h"

namespace rumple::gpu {

DeviceSystem::DeviceSystem(Heap& heap, const Groups& groups, const MeshTerms& terms,
                           const IslandPass& work)
    : groups_(groups),
      terms_(terms),
      points_(terms.elements.points),
      matrix_(heap, work.space.rows.data.matrix),
      preconditioner_(heap, groups, terms.elements, matrix_, work.view.model),
      z_(heap, points_.shift.size()),
      x_(heap, z_.size()),
      r_(heap, x_.size()),
      w_(heap, x_.size()),
      p_(heap, x_.size()),
      s_(heap, x_.size()) {}

void DeviceSystem::set_constants(const IslandPass& work) const {
    matrix_.set_constants(work.space.rows.data.matrix);
    preconditioner_.set_constants(work.view.model, work.space.rows.aggregates);
}

void DeviceSystem::assemble() const {
    groups_.for_points("assemble", [&](const Member& member) {
        const Elements& elements = terms_.elements;
        const Word point = member.point;
        points_.arms.set(point, {points_.arms[point].xyz, points_.pull[point].w});
        points_.elastic.set(point, {matrix_.assemble(point, elements) + elements.diagonal_at(point),
                                    elements.force_on(point).w});
    });
}

void DeviceSystem::restart(const Member& member, const GroupSums& sums) const {
    PcgSums own;
    const auto begin = [&] {
        const Word point = member.point;
        own.r.xyz = select(points_.is_free(point), points_.forces[point].xyz, Real3{});
        own.r_turn.xyz = cross(points_.arms[point].xyz, own.r.xyz);
        r_.set(point, own.r.xyz);
        z_.set(point, {});
        for (const Lanes<Real3>* vector : {&x_, &w_, &p_, &s_}) vector->set(point, {});
    };
    when(member.has_point, begin, own);
    groups_.add(sums, member, pcg_slot, own);
}

void DeviceSystem::factor(const Links& links) const {
    groups_.for_levels("factor", [&](const Member& member, Word level) {
        const GroupSums sums(member.thread);
        const auto factor_points = [&] {
            preconditioner_.factor_points(member, sums, links);
            restart(member, sums);
        };
        when_else(equal(level, 0U), factor_points,
                  [&] { preconditioner_.factor_aggregates(member, sums, links, level); });
    });
    terms_.rods.factor(links);
}

void DeviceSystem::iterate(const Links& links) const {
    groups_.for_groups("descend", [&](const Member& member) {
        const Orders orders = *terms_.elements.stages.orders;
        const Word point = member.point;
        const auto stepped = [&](const Real3& r, const Real3& s, const Real3& w) {
            return r - (w + s * orders.carried) * orders.alpha;
        };
        // All the loads come before any store, so that they wait together.
        const Word own = member.or_last();
        const Real3 s = s_[own], w = w_[own];
        const Real3 p = z_[own].xyz + p_[own] * orders.carried, x = x_[own] + p * orders.alpha;
        const Real3 residual = only_if(member.has_point, stepped(r_[own], s, w));
        const Real3 z = preconditioner_.apply(member, residual, stepped);
        when(member.has_point, [&] {
            p_.set(point, p);
            s_.set(point, w + s * orders.carried);
            x_.set(point, x);
            r_.set(point, residual);
            z_.set(point, {z});
        });
    });
    terms_.rods.precondition(r_, z_);
    multiply(links);
}

void DeviceSystem::follow(const Links& links) const {
    groups_.for_points("follow", [&](const Member& member) {
        const Word point = member.point;
        const Real3 motion = points_.guess[point].xyz + points_.solved[point].xyz + x_[point];
        z_.set(point, {select(points_.is_free(point), motion, Real3{})});
    });
    multiply(links);
}

void DeviceSystem::multiply(const Links& links) const {
    terms_.multiply(z_);
    groups_.for_groups("multiply", [&](const Member& member) {
        const Word point = member.point;
        const Real4 place = points_.arms[member.or_last()];
        const Real3 arm = place.xyz;
        const Real inertia = place.w;
        links.multiply(member, z_);
        PcgSums own;
        const auto find = [&] {
            const Real3 z = z_[point].xyz, r = r_[point], s = s_[point];
            const Real3 w = z * inertia + matrix_.multiply(point, z_) +
                            terms_.elements.product_at(point) + links.product_at(point);
            w_.set(point, w);
            own = {{r, dot(r, z)},  {s, dot(z, s)},  {w, dot(z, w)},
                   {cross(arm, r)}, {cross(arm, s)}, {cross(arm, w)}};
        };
        when(member.has_point && inertia > 0.0F, find, own);
        groups_.add(GroupSums(member.thread), member, pcg_slot, own);
    });
}

}  // namespace rumple::gpu
