#include "gpu/solver/rods.h"

#include "deformable/solver/rod_band.h"
#include "deformable/terms/rod_terms.h"

namespace rumple::gpu {

struct DeviceRods::Layout {
    std::vector<BundleOf<std::uint32_t>> bundles;
    std::vector<std::array<std::uint32_t, 2>> joint_frames;
    std::uint32_t factor_count = 0, value_count = 0;

    explicit Layout(const Rods& rods) {
        const auto span = [](Range range) {
            return BundleOf<std::uint32_t>::Span{static_cast<std::uint32_t>(range.begin),
                                                 static_cast<std::uint32_t>(range.end)};
        };
        for (const Bundle& own : rods.bundles) {
            bundles.push_back({span(own.rows), span(own.edges), span(own.clamps), span(own.joints),
                               factor_count, value_count});
            const unsigned reach =
                own.is_closed() ? BandOrder<true>::reach : BandOrder<false>::reach;
            const std::uint32_t rows = BandOrder<false>::size(span(own.rows)) + reach;
            factor_count += rows * (reach + 1);
            value_count += rows;
        }
        for (const RodJoint& joint : rods.joints)
            joint_frames.push_back({joint.before, joint.after});
    }
};

/// As RodBand asks. The factors take the entries' place.
template <unsigned reach>
struct DeviceRods::Entries {
    /// There is no double precision here. So each diagonal entry is raised by more than the
    /// rounding of its row, and a rod whose stiffness drowns its mass takes PCG a few more
    /// iterations.
    static constexpr float margin = 5e-7F;

    const DeviceRods& all;
    const RodThread& rod;

    [[nodiscard]] auto at(Word row, Word place) const {
        return all.factors_[rod.bundle.first_factor + row * (reach + 1) + place];
    }
    [[nodiscard]] Real get(Word row, Word place) const { return rod.get(at(row, place)); }
    void set(Word row, Word place, Real value) const { rod.put(value, at(row, place)); }
    void keep(Word row, Word place, Real value) const { set(row, place, value); }

    [[nodiscard]] Symmetric<Real> own(Word row) const { return rod.get(all.own_[row]); }
    [[nodiscard]] Symmetric<Real> links(Word edge) const { return rod.get(all.links_[edge]); }
    [[nodiscard]] Real moves(Word row) const {
        return one_if(all.elements_.points.is_free(rod.point(row)));
    }
};

DeviceRods::DeviceRods(Heap& heap, const Elements& elements, const Rods& rods,
                       const RodState& state)
    : DeviceRods(heap, elements, rods, state, Layout(rods)) {}

DeviceRods::DeviceRods(Heap& heap, const Elements& elements, const Rods& rods,
                       const RodState& state, const Layout& layout)
    : elements_(elements),
      any_closed_(std::ranges::any_of(rods.bundles, &Bundle::is_closed)),
      bundles_(heap, layout.bundles),
      model_{{heap, rods.edges},
             {{heap, layout.joint_frames}, {heap, block_size * rods.joints.size()}},
             rods.edges.size(),
             rods.points.begin},
      state_(heap, state),
      own_(heap, rods.points.size()),
      links_(heap, rods.points.size()),
      factors_(heap, block_size * layout.factor_count),
      values_(heap, block_size * layout.value_count) {}

void DeviceRods::set_constants(const Rods& rods) const {
    std::vector<Block<JointMaterial>> materials(rods.joints.size());
    std::ranges::transform(rods.joints, materials.begin(), &RodJoint::material);
    model_.edges.lanes.write(rods.edges);
    model_.joints.materials.lanes.write(materials);
}

void DeviceRods::send(RodState& state, Exchange& exchange) const {
    exchange.give(state_.clamp_starts.lanes, state.clamp_starts);
    exchange.give(state_.clamp_ends.lanes, state.clamp_ends);
    exchange.give(state_.start_edges.lanes, state.start_edges);
    exchange.lend(state_.last.frames.lanes, state.last.frames);
    exchange.lend(state_.last.lengths.lanes, state.last.lengths);
    exchange.lend(state_.last.tensions.lanes, state.last.tensions);
    exchange.lend(state_.last.angles.lanes, state.last.angles);
}

RodThread DeviceRods::thread_of(Word slot) const {
    const RodThread rod{model_, {bundles_[slot >> 3U]}, slot & 7U};
    stop_if(equal(rod.get(model_.edges[rod.bundle.rows.begin]).length, 0.0F));
    return rod;
}

void DeviceRods::for_rods(std::string_view name, FunctionRef<void(const RodThread&)> body) const {
    elements_.for_each(Element::rod, name, [&](Word slot) { body(thread_of(slot)); });
}

void DeviceRods::clear_pushes(const RodThread& rod) const {
    for_each_in(rod.bundle.rows,
                [&](Word row) { elements_.pushes.set(rod.place(elements_, row), {}); });
}

void DeviceRods::by_shape(const RodThread& rod, const auto& visit) const {
    if (!any_closed_) return visit(std::false_type());
    when_else(
        rod.bundle.is_closed(), [&] { visit(std::true_type()); },
        [&] { visit(std::false_type()); });
}

void DeviceRods::evaluate() const {
    elements_.for_each(Element::rod, "rods", [&](Word slot) {
        const RodThread rod = thread_of(slot);
        clear_pushes(rod);
        const Truth linearises = elements_.linearises();
        const RodEnergy<Real> energy =
            RodTerm(rod, state_)
                .evaluate(RodStep<Real>{elements_.frequency(), (*elements_.stages.orders).to, true,
                                        !linearises, linearises},
                          elements_.points.shift, elements_);
        elements_.set_energy(Element::rod, slot, {energy.stored, energy.lost, energy.work});
        when(linearises, [&] {
            for_each_in(rod.bundle.rows, [&](Word row) {
                elements_.set_diagonal(rod.place(elements_, row), rod.get(state_.diagonals[row]));
            });
        });
    });
}

void DeviceRods::multiply(const Vectors& direction) const {
    for_rods("multiply rods", [&](const RodThread& rod) {
        clear_pushes(rod);
        RodTerm(rod, state_).multiply(direction, elements_);
    });
}

void DeviceRods::add_air(const Vectors& velocities) const {
    for_rods("air on rods", [&](const RodThread& rod) {
        const AirOf<Real> air = (*elements_.stages.facts).air;
        clear_pushes(rod);
        RodTerm(rod, state_)
            .add_air(
                air.density, [&](const Real3& place) { return air_velocity(air, place); },
                elements_.points.anchor, elements_.points.shift, velocities, elements_);
    });
}

void DeviceRods::accept() const {
    for_rods("accept rods", [&](const RodThread& rod) { RodTerm(rod, state_).accept(); });
}

void DeviceRods::factor(const Links& links) const {
    for_rods("factor rods", [&](const RodThread& rod) {
        for_each_in(rod.bundle.rows, [&](Word row) {
            Var<Symmetric<Real>> own(scaled_identity(elements_.points.pull[rod.point(row)].w)),
                next;
            links.for_links(rod.point(row), [&](Word index, Word corner) {
                const Link link = links.links[index];
                const Symmetric<Real> spring = links.springs[index] * pick(link.weights, corner);
                own += spring * pick(link.weights, corner);
                when(link.is_in_band(corner),
                     [&] { next += spring * pick(link.weights, corner + 1U); });
            });
            rod.put(*own, own_[row]);
            rod.put(*next, links_[row]);
        });
        by_shape(rod, [&](auto closed) {
            constexpr unsigned reach = BandOrder<closed>::reach;
            const Entries<reach> entries{*this, rod};
            repeat(reach, BandOrder<closed>::size(rod.bundle.rows) + reach, [&](Word row) {
                for (unsigned place = 0; place <= reach; ++place) entries.set(row, place, 0.0F);
            });
            RodBand<closed, RodThread, const Entries<reach>> band(rod, entries);
            band.assemble(state_);
            band.factor();
        });
    });
}

void DeviceRods::precondition(const Lanes<Real3>& residual, const Vectors& solution) const {
    for_rods("precondition rods", [&](const RodThread& rod) {
        by_shape(rod, [&](auto closed) {
            constexpr unsigned reach = BandOrder<closed>::reach;
            solve_band<closed>(
                rod, Rows<Real>::From{factors_, rod.bundle.first_factor + reach * (reach + 1)},
                Rows<Real>::From{values_, rod.bundle.first_value},
                [&](Word row) { return residual[rod.point(row)]; },
                [&](Word row, const Real3& own) { solution.set(rod.point(row), {own}); });
        });
    });
}

}  // namespace rumple::gpu
