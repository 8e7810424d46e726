// The soft bodies' material points one by one, in double precision.
#include "deformable/volumes.h"

namespace rumple {

void for_material_points(const Volumes& volumes, const Particles& particles, Range tetrahedra,
                         FunctionRef<void(const MaterialPoint&)> visit) {
    const auto for_slots = [&](std::span<const std::uint32_t> owners, const auto& blocks,
                               const auto& describe) {
        for (std::size_t slot = 0; slot < owners.size(); ++slot) {
            if (owners[slot] - tetrahedra.begin >= tetrahedra.size()) continue;
            const auto& block = blocks[slot / block_size];
            const std::size_t lane = slot % block_size;
            const auto edge = [&](std::size_t node) {
                return particles.start(block.points[node][lane]) -
                       particles.start(block.points[0][lane]);
            };
            describe(block, edge,
                     MaterialPoint{slot / block_size, lane, owners[slot], 0,
                                   block.material.template get<double>(lane)});
        }
    };
    for_slots(std::span(volumes.tetrahedron_of_slot).first(volumes.first_covered), volumes.blocks,
              [&](const TetrahedronBlock& block, const auto& edge, MaterialPoint point) {
                  point.deformation = Triad<double>{edge(1), edge(2), edge(3)} *
                                      transposed(block.slopes.get<double>(point.lane));
                  visit(point);
              });
    for_slots(volumes.cells.first_tetrahedra, volumes.cells.blocks,
              [&](const CellBlock& block, const auto& edge, MaterialPoint point) {
                  const CellEdges<double> edges{edge(1), edge(2), edge(3), edge(4),
                                                edge(5), edge(6), edge(7)};
                  point.block = volumes.cell_points(point.block);
                  point.deformation = deformation_of(block.slopes.get<double>(point.lane), edges);
                  point.modes = hourglass_of(edges);
                  point.stiffness = block.hourglass.get<double>(point.lane);
                  visit(point);
              });
    for_slots(
        volumes.quadratics.tetrahedra, volumes.quadratics.blocks,
        [&](const QuadraticBlock& block, const auto& edge, MaterialPoint point) {
            for (const std::size_t index = point.block; point.gauss < gauss_points; ++point.gauss) {
                point.block = volumes.quadratic_points(index, point.gauss);
                point.deformation = {};
                for (std::size_t k = 1; k < quadratic_nodes; ++k)
                    point.deformation =
                        point.deformation +
                        dyad(edge(k), block.slopes[point.gauss][k - 1].get<double>(point.lane));
                visit(point);
            }
        });
}

}  // namespace rumple
