// Takes a world's steps on the device, where it can.
#include "world/backend.h"

#include <rumple/gpu.h>

#include <algorithm>

#include "core/archive.h"
#include "core/error.h"
#include "gpu/solver/device_bodies.h"
#include "gpu/solver/device_waves.h"
#include "world/thin_parts.h"

namespace rumple {
namespace {

using namespace gpu;

/// Below these, a step's dispatches alone take longer than the CPU does.
constexpr std::size_t least_points = 30'000, least_columns = 1'000'000;
/// A step of water is taken again if its waves came this near to the limit of stability.
constexpr double most_overrun = 1.3;

/// Empty if nothing needs it.
std::string reason_for_cpu(const World::Data& world) {
    const auto because = [](const std::string& name, const char* what) {
        return name + ": " + what + " only on the CPU";
    };
    if (!world.rigids.bodies.empty())
        return because(world.rigids.bodies[0].name, "rigid bodies run");
    for (const Deformable& body : world.deformables) {
        if (is_classic(world.def.method)) return because(body.name, "the classic methods run");
        if (!world.waters.empty()) return because(body.name, "bodies in water run");
        const bool soft_pins = std::ranges::any_of(
            body.pins, [](const PinState& pin) { return pin.weight > 0 && pin.weight < 1; });
        if (body.pin_to || soft_pins)
            return because(body.name,
                           "pins that give, or that ride on another simulated body, run");
        if (world.backend && has_middles(body))
            return because(body.name, "thin parts that are added to a running world run");
        if (body.rod()) return because(body.name, "rods run");
        if (is_plastic(body)) return because(body.name, "crease and yield run");
        if (std::ranges::any_of(body.materials, can_tear)) return because(body.name, "a tear runs");
        if (!body.terms.empty()) return because(body.name, "added energies run");
        if (!body.leashes.empty()) return because(body.name, "a max_distance runs");
        if (!world.attachments.empty())
            return because(world.attachments[0].name, "attachments run");
        for (const ColliderBody& collider : world.colliders) {
            if (!collider.surface.empty())
                return because(collider.name, "offset, solid and painted friction run");
        }
        if (has_contact_laws(world)) return because(body.name, "grain and contact pairs run");
    }
    return {};
}

/// Such spells are short: a hand, forces, sewing, untangling, pinches, a crushed body, and a
/// collider in water.
bool needs_cpu_now(const World::Data& world) {
    const std::optional<Collisions>& collisions = world.engine->collisions;
    const auto is_stirred = [&](const Water& water) {
        for (std::size_t k = 0; k < water.in_bed.size(); ++k) {
            const ColliderBody& collider = world.colliders[k];
            if (k != water.basin &&
                (!water.in_bed[k] || collider.moves || collider.from.pose != collider.to.pose ||
                 collider.from.shape != collider.to.shape))
                return true;
        }
        return world.def.gravity.y >= 0;
    };
    return (collisions && collisions->is_troubled()) || !Scenery::can_follow(world) ||
           std::ranges::any_of(world.waters, is_stirred) ||
           std::ranges::any_of(world.deformables,
                               [](const Deformable& body) {
                                   return body.hand || !body.forces.empty() ||
                                          !body.stitches().empty() ||
                                          (body.soft() && body.soft()->crush) || is_reshaped(body);
                               }) ||
           std::ranges::any_of(world.colliders,
                               [](const ColliderBody& body) { return !body.dents.empty(); });
}

class GpuBackend final : public Backend {
public:
    explicit GpuBackend(std::size_t adapter)
        : shared_(std::make_shared<Compute>(Device::shared(adapter))) {}

    [[nodiscard]] std::string name() const override { return "gpu (" + gpu_.device.name() + ")"; }

    bool advance(World::Data& world, std::span<const Pass> passes, double seconds,
                 StepReport& report) override {
        if (!reason_for_cpu(world).empty() || needs_cpu_now(world)) return false;
        gpu_.work = {};
        if (!world.deformables.empty() && !advance_bodies(world, passes, seconds, report))
            return false;
        advance_waves(world, seconds, report);
        report.gpu = {1, static_cast<int>(gpu_.work.dispatches), gpu_.work.bytes};
        revision_ = world.revision;
        return true;
    }

    DevicePoints positions(const World::Data& world, std::size_t index) override {
        const Deformable& body = world.deformables[index];
        // The host places the points of dropped triangles, and those that are not simulated.
        if (!bodies_ || revision_ != world.revision || !world.engine->stepped_elsewhere ||
            (!body.soft() && body.clean.triangles.size() < body.triangles.size()) ||
            std::ranges::count(body.particles, no_index) > 0)
            return {};
        auto cloud =
            std::make_shared<Cloud>(shared_, body.particles.size(), world.engine->particles.origin);
        bodies_->gather(body, *cloud);
        return {std::move(cloud)};
    }

    void transfer(World::Data& world, Archive& archive) override {
        archive(allowance_);
        if (!archive.pass(bodies_ && revision_ == world.revision)) return;
        archive(origin_.pass.substep, origin_.room, origin_.shapes);
        if (archive.is_loading()) {
            make_bodies(world);
            revision_ = world.revision;
        }
        archive(*bodies_);
    }

private:
    /// What the device's tables were made for.
    struct Origin {
        Pass pass;  ///< Only its substep counts.
        ContactRoom room;
        std::vector<MovingShape::State> shapes;
    };

    void make_bodies(World::Data& world) {
        const auto swap_shapes = [&] {
            for (std::size_t k = 0; k < world.colliders.size(); ++k)
                std::swap(world.colliders[k].from, origin_.shapes.at(k));
        };
        swap_shapes();
        bodies_ = std::make_unique<DeviceBodies>(gpu_, world, origin_.pass, origin_.room);
        swap_shapes();
    }

    bool advance_bodies(World::Data& world, std::span<const Pass> passes, double seconds,
                        StepReport& report) {
        if (revision_ != world.revision) bodies_.reset();
        ContactRoom& room = allowance_.contacts;
        room.pairs = std::max(room.pairs,
                              static_cast<std::uint32_t>(2 * world.engine->particles.cloth_count));
        for (;;) {
            if (!bodies_) {
                origin_ = {passes[0], room};
                for (const ColliderBody& collider : world.colliders)
                    origin_.shapes.push_back(collider.from);
                make_bodies(world);
            }
            const DeviceBodies::Outcome outcome =
                bodies_->advance(world, passes, seconds, allowance_, report);
            if (outcome == DeviceBodies::Outcome::done) return true;
            bodies_.reset();
            if (outcome == DeviceBodies::Outcome::needs_cpu) return false;
        }
    }

    /// The substep is chosen for the waves as the step begins, and checked against them afterwards.
    void advance_waves(World::Data& world, double seconds, StepReport& report) {
        const bool fresh = waves_.size() != world.waters.size();
        if (fresh) {
            gpu_.forget_kernels();
            waves_.clear();
            for (const Water& water : world.waters) waves_.emplace_back(gpu_, water.pool.grid);
        }
        const double gravity = -world.def.gravity.y;
        for (std::size_t k = 0; k < waves_.size(); ++k) {
            Pool& pool = world.waters[k].pool;
            if (fresh || revision_ != world.revision) waves_[k].upload(pool.grid);
            for (int count = 0;;) {
                count = std::max(
                    2 * count, static_cast<int>(max(
                                   std::ceil(seconds / pool.grid.longest_substep(gravity)), 1.0)));
                waves_[k].advance(pool, gravity, seconds / count, count);
                const auto [deepest, fastest] = waves_[k].take_extremes();
                const std::pair before(std::exchange(pool.grid.deepest, deepest),
                                       std::exchange(pool.grid.fastest, fastest));
                report.water_substeps += count;
                if (!(seconds / count > most_overrun * pool.grid.longest_substep(gravity))) break;
                std::tie(pool.grid.deepest, pool.grid.fastest) = before;
                waves_[k].upload(pool.grid);
            }
            waves_[k].download(pool.grid);
        }
    }

    std::shared_ptr<Compute> shared_;
    Compute& gpu_ = *shared_;
    std::uint64_t revision_ = 0;  ///< The world's, as the device has it.
    Allowance allowance_;
    Origin origin_;
    std::unique_ptr<DeviceBodies> bodies_;
    std::deque<DeviceWaves> waves_;
};

/// Leaves every step to the CPU once the device has failed.
class Fallback final : public Backend {
public:
    explicit Fallback(std::size_t adapter) {
        try {
            name_ = (gpu_ = std::make_unique<GpuBackend>(adapter))->name();
        } catch (const DeviceFailure& failure) {
            name_ = "gpu (" + failure.incident.body + ")";
            untold_ = failure.incident;
        }
    }

    [[nodiscard]] std::string name() const override { return name_; }

    bool advance(World::Data& world, std::span<const Pass> passes, double seconds,
                 StepReport& report) override {
        try {
            if (gpu_) return gpu_->advance(world, passes, seconds, report);
        } catch (const DeviceFailure& failure) {
            gpu_.reset();
            untold_ = failure.incident;
        }
        if (auto incident = std::exchange(untold_, {})) report.incidents.push_back(*incident);
        return false;
    }

    DevicePoints positions(const World::Data& world, std::size_t index) override {
        const auto points =
            attempt([&] { return gpu_ ? gpu_->positions(world, index) : DevicePoints(); });
        return points ? points.value() : DevicePoints();
    }

    void transfer(World::Data& world, Archive& archive) override {
        if (!archive.pass(gpu_ != nullptr)) return;
        if (!gpu_) fail(ErrorKind::system, "this state needs {}, which has failed", name_);
        gpu_->transfer(world, archive);
    }

private:
    std::unique_ptr<GpuBackend> gpu_;
    std::string name_;
    std::optional<Incident> untold_;
};

}  // namespace

Result<void> use_gpu(World& world, std::size_t adapter) {
    return attempt([&] {
        if (const std::string reason = reason_for_cpu(world.data()); !reason.empty())
            fail("{}", reason);
        world.data().backend = std::make_unique<Fallback>(adapter);
        for (Deformable& body : world.data().deformables) {
            if (!has_middles(body)) continue;
            retire_engine(world.data());
            remove_middles(body);
        }
    });
}

bool use_gpu_if_faster(World& world) {
    std::size_t points = 0, columns = 0;
    for (const Deformable& body : world.data().deformables) points += body.positions.size();
    for (const Water& water : world.data().waters) columns += water.first_heights.size();
    if (points < least_points && columns < least_columns) return false;
    // Thin parts would lock there.
    if (std::ranges::any_of(world.data().deformables, has_middles)) return false;
    const std::vector<Adapter> adapters = list_adapters();
    return !adapters.empty() && !adapters[0].is_software && use_gpu(world);
}

}  // namespace rumple
