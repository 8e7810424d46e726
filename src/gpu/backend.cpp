// Gives a world's work to the device, where that can take it.
#include "world/backend.h"

#include <rumple/gpu.h>

#include <algorithm>
#include <cmath>

#include "core/error.h"
#include "gpu/solver/island_solver.h"
#include "gpu/waves.h"
#include "world/world_data.h"

namespace rumple {
namespace {

using namespace gpu;

/// For a GPU to gain on one core, with a margin for weak ones. Measurements: docs/benchmarks.md.
constexpr double least_points_on_one_core = 10'000;
constexpr std::size_t least_columns = 1'000'000;
/// A rod has only one of the device's threads, so this many of its points count as one.
constexpr std::size_t rod_points_in_one = 3;

/// The CPU's solve gains far less than its count of cores. That is the machine's count and not the
/// world's, so that no result depends on the threads that are asked for.
std::size_t least_points() {
    return static_cast<std::size_t>(least_points_on_one_core * std::pow(Workers(0).count(), 0.25));
}

std::size_t counted_points(std::size_t all, std::size_t of_rods) {
    return all - of_rods + of_rods / rod_points_in_one;
}

/// A pass sends the whole model for each island, so one that has under this part of the points is
/// left to the CPU's threads, unless it is the largest.
constexpr std::size_t least_share = 8;

/// One thread walks all of an island's pieces, and one all of a rod's points. More would gain
/// nothing, and software Vulkan silently ends a thread's loops after 65,535 rounds in all.
constexpr std::size_t most_pieces = 2048, most_rod_points = 512;

/// Empty if nothing needs it.
std::string reason_for_cpu(const World::Data& world) {
    const auto because = [](const std::string& name, const char* what) {
        return name + ": " + what + " only on the CPU";
    };
    if (!world.rigids.bodies.empty())
        return because(world.rigids.bodies[0].name, "rigid bodies run");
    for (const Deformable& body : world.deformables) {
        if (is_classic(world.def.method)) return because(body.name, "the classic methods run");
        if (!body.terms.empty()) return because(body.name, "added energies run");
    }
    return {};
}

/// What a back end shares with its accelerators.
struct SharedDevice {
    std::optional<Compute> gpu;  ///< None once it has failed.
    std::string name;
    std::size_t least_island = 0;      ///< Points.
    std::optional<Incident> incident;  ///< Until it is reported.
    const void* user = nullptr;        ///< Whose arrays the kernels are recorded for.
    bool has_solver = false;           ///< Whether the world's method can use it.
    // In this step.
    bool has_moved_water = false, has_left_largest = false;

    SharedDevice(std::size_t adapter, std::size_t least) : least_island(least) {
        try {
            name = gpu.emplace(Device::shared(adapter)).device.name();
        } catch (const DeviceFailure& failure) {
            incident = failure.incident;
            name = failure.incident.body;
        }
    }

    /// Returns whether `work` has been done. If the device fails, `forget` drops all that is on it.
    bool try_to(const void* asker, FunctionRef<void(Compute&)> work, FunctionRef<void()> forget) {
        if (!gpu) return false;
        try {
            if (std::exchange(user, asker) != asker) gpu->forget_kernels();
            work(*gpu);
            return true;
        } catch (const DeviceFailure& failure) {
            incident = failure.incident;
            forget();
            gpu.reset();
            return false;
        }
    }
};

class GpuAccelerator final : public Accelerator {
public:
    explicit GpuAccelerator(std::shared_ptr<SharedDevice> device) : device_(std::move(device)) {}

    void invalidate() override { is_stale_ = true; }

    [[nodiscard]] bool wants(const IslandPass& work, bool is_largest) const override {
        const Model& model = work.view.model;
        const Island& island = work.island;
        std::size_t longest_rod = 0, rod_points = 0;
        for (const Task& task : island.tasks.rods) {
            const std::size_t rows = model.rods.bundles[task.range.begin].rows.size();
            longest_rod = std::max(longest_rod, rows);
            rod_points += rows * block_size;
        }
        const bool is_wanted =
            device_->gpu && !work.space.has_own_terms && !model.is_rigid(island.pieces.back()) &&
            island.pieces.size() <= most_pieces && longest_rod <= most_rod_points &&
            counted_points(island.point_count(), rod_points) >= device_->least_island &&
            (is_largest || least_share * island.point_count() >= model.point_count);
        device_->has_left_largest |= is_largest && !is_wanted;
        return is_wanted;
    }

    std::optional<IslandOutcome<float>> advance(const IslandPass& work,
                                                const StepPace<double>& pace,
                                                float last_step) override {
        std::optional<IslandOutcome<float>> outcome;
        const auto solve = [&](Compute& gpu) {
            if (!solver_ || !solver_->fits(work.view.model)) solver_.emplace(gpu, work);
            if (std::exchange(is_stale_, false)) solver_->set_constants(work);
            outcome = solver_->advance(work, pace, last_step);
        };
        device_->try_to(this, solve, [&] { solver_.reset(); });
        return outcome;
    }

private:
    std::shared_ptr<SharedDevice> device_;
    std::optional<IslandSolver> solver_;
    bool is_stale_ = true;
};

/// Whether nothing presses on it, and the only solid colliders are its bed, and stay so.
bool is_left_alone(const World::Data& world, const Water& water) {
    for (std::size_t k = 0; k < world.colliders.size(); ++k) {
        const ColliderBody& collider = world.colliders[k];
        const bool is_gone = world.rigids.obstacles[k].has_vanished();
        const bool stands = !is_gone && !collider.moves && collider.from.pose == collider.to.pose &&
                            collider.from.shape == collider.to.shape;
        const bool is_in_bed = k < water.in_bed.size() && water.in_bed[k];
        if (k != water.basin && !(is_in_bed ? stands : is_gone)) return false;
    }
    return water.pool.is_free();
}

class GpuBackend final : public Backend {
public:
    GpuBackend(std::size_t adapter, std::size_t least_island)
        : device_(std::make_shared<SharedDevice>(adapter, least_island)) {}

    [[nodiscard]] std::string name() const override { return "gpu (" + device_->name + ")"; }

    std::unique_ptr<Accelerator> make_accelerator() override {
        device_->has_solver = true;
        return std::make_unique<GpuAccelerator>(device_);
    }

    bool advance_waters(World::Data& world, double seconds, int passes,
                        StepReport& report) override {
        const auto is_calm = [&](const Water& water) { return is_left_alone(world, water); };
        if (world.def.gravity.y >= 0 || !std::ranges::all_of(world.waters, is_calm)) return false;
        std::vector<DeviceWaves::Outcome> outcomes;
        const auto advance = [&](Compute& gpu) {
            if (revision_ != world.revision || waves_.size() != world.waters.size()) {
                gpu.forget_kernels();
                waves_.clear();
                for (const Water& water : world.waters) waves_.emplace_back(gpu, water.pool.grid);
            }
            std::vector<Download> downloads;
            for (std::size_t k = 0; k < waves_.size(); ++k) {
                Pool& pool = world.waters[k].pool;
                outcomes.push_back(waves_[k].step(pool, -world.def.gravity.y, seconds, passes));
                waves_[k].add_downloads(pool.grid, downloads);
            }
            gpu.read(downloads, world.workers);
        };
        if (!device_->try_to(this, advance, [&] { waves_.clear(); })) return false;
        for (std::size_t k = 0; k < outcomes.size(); ++k) {
            WaterGrid& grid = world.waters[k].pool.grid;
            grid.deepest = outcomes[k].deepest;
            grid.fastest = outcomes[k].fastest;
            report.water_substeps += outcomes[k].substeps;
        }
        revision_ = world.revision;
        return device_->has_moved_water = true;
    }

    // A step in which all sleeps counts as the device's.
    void finish_step(StepReport& report) override {
        SharedDevice& device = *device_;
        const bool has_solved = !std::exchange(device.has_left_largest, false) && device.has_solver;
        const bool is_own = std::exchange(device.has_moved_water, false) || has_solved;
        if (const auto incident = std::exchange(device.incident, {}))
            report.incidents.push_back(*incident);
        if (!device.gpu) return;
        const Work work = std::exchange(device.gpu->work, {});
        report.gpu = {is_own ? 1 : 0, static_cast<int>(work.dispatches), work.bytes,
                      static_cast<int>(work.waits)};
    }

private:
    std::shared_ptr<SharedDevice> device_;
    std::uint64_t revision_ = 0;  ///< The world's, as the device has its water.
    std::deque<DeviceWaves> waves_;
};

}  // namespace

Result<void> use_gpu(World& world, std::size_t adapter) {
    return attempt([&] {
        if (const std::string reason = reason_for_cpu(world.data()); !reason.empty())
            fail("{}", reason);
        world.data().backend = std::make_unique<GpuBackend>(adapter, 0);
    });
}

bool use_gpu_if_faster(World& world) {
    World::Data& data = world.data();
    std::size_t points = 0, rod_points = 0, columns = 0;
    for (const Deformable& body : data.deformables) {
        points += body.positions.size();
        rod_points += body.rod() != nullptr ? body.positions.size() : 0;
    }
    for (const Water& water : data.waters) columns += water.first_heights.size();
    const std::size_t least = least_points();
    const bool has_solve =
        data.def.method == Method::newton && counted_points(points, rod_points) >= least;
    const bool has_waves = columns >= least_columns && points == 0 && data.rigids.bodies.empty();
    if (!has_solve && !has_waves) return false;
    const std::vector<Adapter> adapters = list_adapters();
    if (adapters.empty() || adapters[0].is_software) return false;
    data.backend = std::make_unique<GpuBackend>(0, least);
    return true;
}

}  // namespace rumple
