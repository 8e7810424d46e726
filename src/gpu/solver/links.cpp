#include "gpu/solver/links.h"

namespace rumple::gpu {
namespace {

LinkOf<float> link_of(const Jacobian& jacobian, const ModelView& view) {
    LinkOf<float> link{jacobian.points, jacobian.weights, jacobian.drive.xyz(),
                       (jacobian.count - 1) |
                           static_cast<std::uint32_t>(jacobian.main_corner()) << 2U |
                           linked_corners(view.model.rods, jacobian) << 4U};
    std::fill(link.points.begin() + jacobian.count, link.points.end(), link.points[0]);
    for (std::uint32_t k = 0; k < jacobian.count; ++k)
        link.traits |= view.particles.inverse_mass(link.points[k]) > 0 ? 256U << k : 0;
    return link;
}

ContactLaw<float> law_of(const Contact& own, const Rods& rods) {
    return {.normal = own.normal,
            .along = own.along,
            .gap = own.gap,
            .friction = own.friction,
            .friction_across = own.friction_across,
            .offset = own.offset,
            .preload = own.preload,
            .relief = own.relief,
            .recovery = own.recovery,
            .between_rods = own.between_rods,
            .bears = own.bears,
            .lone = own.is_lone(),
            .keyed = own.has_key(),
            .is_on_rod = rods.holds(own.jacobian.points[0]),
            .stands_still = stands_still(own),
            .on_collider = own.is_on_collider()};
}

}  // namespace

Links::Links(Stages& stages, const Points& points, const Groups& groups, const LinkCounts& given)
    : room(given),
      heap_(stages.gpu),
      links(heap_, room.all()),
      forces(heap_, room.all()),
      springs(heap_, room.all()),
      sums(heap_, room.all()),
      restarts(heap_, room.all()),
      stages_(stages),
      points_(points),
      groups_(groups),
      links_at_(heap_, points.shift.size(), 4 * room.all()),
      products_(heap_, 4 * room.all()),
      stops_(heap_, room.all()),
      crowds_(heap_, points.shift.size()),
      laws_(heap_, room.contacts),
      records_(heap_, room.contacts),
      contact_springs_(heap_, room.contacts),
      tie_laws_(heap_, room.ties),
      tie_forces_(heap_, room.ties),
      tie_springs_(heap_, room.ties),
      tether_laws_(heap_, room.tethers),
      tether_memories_(heap_, room.tethers),
      threads_(heap_, room.tethers) {
    heap_.allocate();
}

void Links::send(const IslandPass& work, PassFacts<float>& facts, Exchange& exchange) {
    const Island& island = work.island;
    const Pass& pass = work.pass;
    const Rods& rods = work.view.model.rods;
    counts_ = {island.contacts.size(), island.ties.size(), island.tethers.size()};
    facts.first_tie = static_cast<std::uint32_t>(counts_.contacts);
    facts.first_tether = static_cast<std::uint32_t>(counts_.contacts + counts_.ties);

    std::vector<LinkOf<float>> all(counts_.contacts);
    std::vector<ContactLaw<float>> laws(counts_.contacts);
    host_records_.resize(counts_.contacts);
    work.view.workers.for_ranges(counts_.contacts, patch_size, [&](Range range) {
        for (std::size_t k = range.begin; k < range.end; ++k) {
            const rumple::Contact& own = pass.contacts[island.contacts[k]];
            all[k] = link_of(own.jacobian, work.view);
            laws[k] = law_of(own, rods);
            host_records_[k] = {own.memory, own.impulse};
        }
    });
    std::vector<TieLaw<float>> ties;
    host_tie_forces_.clear();
    for (const std::uint32_t k : island.ties) {
        const Tie& tie = pass.ties[k];
        all.push_back(link_of(tie.jacobian, work.view));
        ties.push_back({tie.error, tie.stiffness, tie.damping});
        host_tie_forces_.push_back(work.space.tie_forces[k]);
    }
    std::vector<TetherLaw<float>> tethers;
    host_memories_.clear();
    for (const std::uint32_t k : island.tethers) {
        const Tether& tether = pass.tethers[k];
        all.push_back(link_of(tether.jacobian, work.view));
        tethers.push_back({tether.span, tether.normal, tether.first_length, tether.last_length});
        host_memories_.push_back(*tether.memory);
    }
    links.write(all);
    links_at_.write(Lists(points_.shift.size(), [&](const auto& add) {
        for (std::uint32_t link = 0; link < all.size(); ++link) {
            for (std::uint32_t k = 0; k <= (all[link].traits & 3U); ++k)
                add(all[link].points[k], 4 * link + k);
        }
    }));
    laws_.write(laws);
    tie_laws_.write(ties);
    tether_laws_.write(tethers);
    exchange.lend(records_, host_records_);
    exchange.lend(tie_forces_, host_tie_forces_);
    exchange.lend(tether_memories_, host_memories_);
}

void Links::receive(const IslandPass& work) const {
    const Island& island = work.island;
    for (std::size_t k = 0; k < counts_.contacts; ++k) {
        rumple::Contact& own = work.pass.contacts[island.contacts[k]];
        own.memory = host_records_[k].memory;
        own.impulse = host_records_[k].impulse;
    }
    for (std::size_t k = 0; k < counts_.ties; ++k)
        work.space.tie_forces[island.ties[k]] = host_tie_forces_[k];
    for (std::size_t k = 0; k < counts_.tethers; ++k)
        *work.pass.tethers[island.tethers[k]].memory = host_memories_[k];
}

void Links::evaluate() const {
    evaluate_contacts();
    evaluate_ties();
}

void Links::review() const {
    review_contacts();
    review_ties();
}

void Links::remember() const {
    remember_contacts();
    remember_ties();
}

Real Links::mobility(const Link& link) const {
    Real sum;
    for (std::size_t k = 0; k < 4; ++k)
        sum = sum + square(link.weights[k]) * points_.shift[link.points[k]].w;
    return sum;
}

Compliance<Real> Links::compliance(const Link& link, const Real3& direction,
                                   Real inertia_scale) const {
    Compliance<Real> sum;
    for (std::size_t k = 0; k < 4; ++k) {
        const Word point = link.points[k];
        const auto add = [&] {
            const Points::Elastic own = points_.elastic[point];
            sum.add(link.weights[k], direction, own.block, points_.pull[point].w * inertia_scale,
                    own.tension);
        };
        when(points_.is_free(point), add, sum);
    }
    return sum;
}

Real Links::work(const Link& link, const Real3& force) const {
    return max(dot(force, link.combine(points_.shift) - link.combine(points_.start)), 0.0F);
}

// In a wrinkle a few points have most of the links, and all would wait for those. So the group's
// threads share the links out evenly.
void Links::multiply(const Member& member, const Vectors& motion) const {
    const Word first = member.point - member.thread;
    const Word end = links_at_.start(min(first + group_size, member.piece.end));
    const auto product = [&](Word place) {
        const Word entry = links_at_.item(place);
        const Link link = links[entry >> 2U];
        return Real4{springs[entry >> 2U] * link.combine(motion) * pick(link.weights, entry & 3U)};
    };
    const auto take_two = [&](Word place) {
        const Word next = min(place + group_size, end - 1U);
        const Real4 own = product(place), other = product(next);
        products_.set(place, own);
        when(place + group_size < end, [&] { products_.set(next, other); });
    };
    repeat(links_at_.start(first) + member.thread, end, take_two, 2 * group_size);
    storage_barrier();
}

Real3 Links::product_at(Word point) const {
    return sum_over(
        links_at_.start(point), links_at_.start(point + 1U),
        [&](Word place) { return products_[place].xyz; }, 8);
}

void Links::add_to_survey(Word point, Survey& survey) const {
    const PassFacts<Real> facts = *stages_.facts;
    const auto of_link = [&](Word link, Word corner) {
        const Truth is_contact = link < facts.first_tie, is_tether = link >= facts.first_tether;
        const Contact own = contact(select(is_contact, link, 0U));
        const Real ends =
            one_if(equal(corner, 0U)) + one_if(equal(corner, links[link].last_corner()));
        const Truth pushes = is_contact && equal(corner, 0U) && own.memory.push > 0.0F;
        const Real3 pull = tether_memories_[select(is_tether, link - facts.first_tether, 0U)].force;
        return Survey{.borne = only_if(is_contact, own.memory.push * ends / 2.0F),
                      .needed_stiffness = only_if(pushes, own.memory.stiffness),
                      .pushing = one_if(pushes),
                      .holding = one_if((pushes && own.stands_still) ||
                                        (is_tether && length_squared(pull) > 0.0F))};
    };
    survey = sum_of(survey, sum_links(point, of_link));
}

void Links::note_stops(Word point) const {
    const Real3 crowd = sum_links(point, [&](Word link, Word corner) {
        const Stop<Real> stop = stops_[link];
        return only_if(stop.push > 0.0F,
                       Real3{stop.push, length(stop.grip), 0.0F} * abs(weight(link, corner)));
    });
    crowds_.set(point, {crowd});
}

// The CPU restarts at one link after another, and each sees what the last has left. Here all do so
// at once, so the links at a point share its mass in the ratio of their forces (after Tonge,
// Benevolenski and Voroshilov, 2012). Each then takes back the same part of its own.
void Links::restart() const {
    stages_.run("restart links", counts_.all(), [&](Word index, Word) {
        const Stop<Real> stop = stops_[index];
        Restart<Real> own;
        const auto find = [&] {
            const Link link = links[index];
            const PassFacts<Real> facts = *stages_.facts;
            Real3 crowded;
            for (std::size_t k = 0; k < 4; ++k)
                crowded += crowds_[link.points[k]].xyz *
                           (abs(link.weights[k]) * points_.shift[link.points[k]].w);
            own = restart_of(*stages_.orders, stop, crowded.x / stop.push,
                             crowded.y / (length(stop.grip) + 1e-30F),
                             link.motion(points_.velocity, 1.0F / facts.duration),
                             link.combine(points_.acceleration));
            when(index < facts.first_tie, [&] {
                ContactRecord<Real> record = records_[index];
                record.memory.push = record.memory.push * own.kept;
                records_.set(index, record);
            });
        };
        when(stop.push > 0.0F, find, own);
        restarts.set(index, own);
    });
}

}  // namespace rumple::gpu
