// Parts cloth along the rips that have been found in it.
#include <algorithm>
#include <numeric>

#include "world/lips.h"
#include "world/rips.h"
#include "world/validation.h"

namespace rumple {
namespace {

/// Changes one cloth of a world whose engine has been retired.
class Splitter {
public:
    Splitter(World::Data& world, std::size_t index, const Cracks& cracks)
        : world_(world),
          index_(index),
          cloth_(world.deformables[index]),
          cracks_(cracks),
          first_welded_(cloth_.welded),
          first_triangles_(cloth_.triangles) {}

    void split(std::span<const std::uint32_t> points) {
        let_out_pressure(points);
        for (const std::uint32_t point : points) {
            std::vector<Cracks::Fan> fans = cracks_.fans(point);
            std::ranges::stable_partition(fans, [&](const Cracks::Fan& fan) {
                return std::ranges::any_of(
                    fan, [&](std::uint32_t corner) { return given_at(corner) == point; });
            });
            std::vector<std::uint32_t> taken;
            for (const Cracks::Fan& fan : fans)
                give_points(fan, &fan == fans.data() ? point : no_index, taken);
        }
        for (const std::uint32_t point : points) part_lips(cloth_, cracks_, point);
        for (std::size_t point = 0; point < cloth_.positions.size(); ++point)
            cloth_.positions[point] = cloth_.positions[cloth_.welded[point]];
        carry_unclean_triangles(points);
        carry_riders();
    }

private:
    std::uint32_t& given_at(std::uint32_t corner) {
        return cloth_.triangles[cloth_.clean.sources[corner / 3]][corner % 3];
    }

    void let_out_pressure(std::span<const std::uint32_t> points) {
        const Pieces pieces = find_pieces(cloth_.positions.size(), cracks_.triangles());
        std::vector<bool> bursts(pieces.count);
        for (const std::uint32_t point : points) bursts[pieces.of_point[point]] = true;
        for (const Edge& edge : cracks_.edges()) {
            if (edge.side_count % 2 == 1) bursts[pieces.of_point[edge.points[0]]] = false;
        }
        for (std::size_t t = 0; t < cloth_.outward.size(); ++t) {
            if (bursts[pieces.of_point[cracks_.triangles()[t][0]]]) cloth_.outward[t] = 0;
        }
        cloth_.closed = false;
    }

    /// On a seam, several given points are one. The fan takes those that it uses, or copies of
    /// those that another has `taken`. `lead` stands for them, or else the first does.
    void give_points(const Cracks::Fan& fan, std::uint32_t lead,
                     std::vector<std::uint32_t>& taken) {
        std::map<std::uint32_t, std::uint32_t> own;
        for (const std::uint32_t corner : fan) {
            std::uint32_t& given = given_at(corner);
            const auto [entry, is_new] = own.try_emplace(given, given);
            if (is_new && std::ranges::count(taken, given) > 0)
                entry->second = copy_point(world_, index_, given);
            taken.push_back(given);
            given = entry->second;
            if (lead == no_index) lead = given;
            cloth_.welded[given] = cloth_.clean.triangles[corner / 3][corner % 3] = lead;
        }
    }

    /// How surely one given triangle belongs with another: by their polygon, and else by the
    /// corners that they shared.
    [[nodiscard]] std::ptrdiff_t kinship(std::uint32_t a, std::uint32_t b) const {
        std::ptrdiff_t count = polygon_of(cloth_, a) == polygon_of(cloth_, b) ? 3 : 0;
        for (const std::uint32_t point : first_triangles_[a])
            count += std::ranges::count(first_triangles_[b], first_welded_[point],
                                        [&](std::uint32_t other) { return first_welded_[other]; });
        return count;
    }

    /// One that is degenerate or repeated is not simulated, and must not span the gap.
    void carry_unclean_triangles(std::span<const std::uint32_t> points) {
        for (std::uint32_t t = 0; t < cloth_.triangles.size(); ++t) {
            if (std::ranges::binary_search(cloth_.clean.sources, t)) continue;
            for (std::uint32_t& given : cloth_.triangles[t]) {
                if (!std::ranges::binary_search(points, first_welded_[given])) continue;
                given = given_at(std::ranges::max(
                    cracks_.corners_at(first_welded_[given]), {}, [&](std::uint32_t corner) {
                        return kinship(t, cloth_.clean.sources[corner / 3]);
                    }));
            }
        }
    }

    /// Pins and threads that end on this cloth stay on their triangles.
    void carry_riders() {
        std::map<Triangle, Triangle> changed;
        for (std::size_t t = 0; t < cloth_.clean.triangles.size(); ++t) {
            if (cracks_.triangles()[t] != cloth_.clean.triangles[t])
                changed[cracks_.triangles()[t]] = cloth_.clean.triangles[t];
        }
        const auto carry = [&](Triangle& corners) {
            const auto [a, b, c] = corners;
            const auto found = changed.find({first_welded_[a], first_welded_[b], first_welded_[c]});
            if (found != changed.end()) corners = found->second;
        };
        for (Deformable& rider : world_.deformables) {
            if (rider.pin_to != index_) continue;
            for (PinState& pin : rider.pins) carry(pin.host_points);
        }
        for (Attachment& attachment : world_.attachments) {
            for (Attachment::Host& host : attachment.hosts) {
                if (host.kind != Attachment::Host::Kind::deformable || host.index != index_)
                    continue;
                std::ranges::for_each(host.triangles, carry);
                host.triangles_at = list_triangles(cloth_.positions.size(), host.triangles);
            }
        }
    }

    World::Data& world_;
    std::size_t index_;
    Deformable& cloth_;
    const Cracks& cracks_;
    std::vector<std::uint32_t> first_welded_;
    std::vector<Triangle> first_triangles_;
};

/// New tables take whatever is pressed together to have started so, and thin it. A rip builds them
/// hundreds of times, which would leave no thickness. So only the fresh edges are thinned.
void rebuild_with_skins(World::Data& world, const std::vector<std::optional<Rips>>& rips) {
    if (!world.retired || !world.retired->engine->collisions) return ensure_engine(world);
    const std::vector<Skin> old = world.retired->engine->collisions->surfaces().skins;
    const std::vector<Places> places = world.retired->places;
    ensure_engine(world);
    Collisions& collisions = world.engine->collisions.value();
    for (std::size_t k = 0; k < world.deformables.size(); ++k) {
        const Deformable& body = world.deformables[k];
        std::vector<bool> is_fresh(body.positions.size());
        if (const std::optional<Rips>& own = rips[k]) {
            for (const std::uint32_t point : own->points) {
                for (const std::uint32_t corner : own->cracks.corners_at(point)) {
                    for (const std::uint32_t near : body.clean.triangles[corner / 3])
                        is_fresh[near] = true;
                }
            }
        }
        for_particles(body, [&](std::uint32_t point, std::uint32_t particle) {
            Skin& skin = collisions.surfaces().skins[particle];
            const Skin& was = old[places[k].particles[point]];
            skin.first_place = was.first_place;
            if (!is_fresh[point]) skin.thinning = min(skin.thinning, was.thinning);
        });
    }
    collisions.replan();
}

}  // namespace

void tear_cloth(World::Data& world) {
    std::vector<std::optional<Rips>> rips;
    for (std::size_t k = 0; k < world.deformables.size(); ++k) {
        const Deformable& body = world.deformables[k];
        if (body.cloth() == nullptr || !body.stitches().empty() ||
            std::ranges::none_of(body.materials, can_tear))
            continue;
        if (std::optional<Rips> found = find_rips(world, k)) {
            rips.resize(world.deformables.size());
            rips[k] = std::move(found);
        }
    }
    if (rips.empty()) return;
    retire_engine(world);
    for (std::size_t k = 0; k < rips.size(); ++k) {
        if (const std::optional<Rips>& own = rips[k])
            Splitter(world, k, own->cracks).split(own->points);
    }
    rebuild_with_skins(world, rips);
}

Result<ClothTopology> read_topology(const World& world, ClothId id) {
    return attempt([&] {
        const Deformable& cloth = find_body(id, world.data().handles, world.data().deformables);
        if (cloth.cloth() == nullptr) fail("{}: only cloth changes its topology", cloth.name);
        std::vector<std::uint32_t> own(cloth.positions.size() - cloth.cloth()->copied.size());
        std::iota(own.begin(), own.end(), 0U);
        return ClothTopology{cloth.triangles, with_copies<std::uint32_t>(cloth, own), cloth.welded};
    });
}

}  // namespace rumple
