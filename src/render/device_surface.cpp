#include "render/device_surface.h"

namespace rumple::render {

using gpu::Real, gpu::Real3, gpu::Word;

DeviceSurface::DeviceSurface(gpu::Compute& gpu, const SmoothSurface& surface)
    : points_(gpu, surface.points()), fans_(gpu, surface.points().size(), [&](gpu::Fans::Add add) {
          for (const Triangle& triangle : surface.triangles()) {
              for (std::size_t k = 0; k < 3; ++k) {
                  const std::uint32_t b = surface.points()[triangle[(k + 1) % 3]],
                                      c = surface.points()[triangle[(k + 2) % 3]];
                  add(triangle[k], b, c);
                  if (const auto other = surface.opposite(triangle[k]); other != no_index)
                      add(other, c, b);
              }
          }
      }) {}

void DeviceSurface::write(gpu::Compute& gpu, const Batch::Resident& resident,
                          const gpu::Array<Word>& vertices) const {
    const gpu::Cloud& cloud = *resident.points.cloud;
    const Vertex& look = resident.look;
    gpu.run_once(
        "vertices", points_.size(),
        [&](Word k, Word first_point, Word first_vertex, const gpu::Placing<Real>& placing,
            Real kind, Word front, Word back) {
            const auto point = [&](Word index) {
                return placing.point(cloud.points[first_point + index].xyz);
            };
            const Real3 position = point(points_[k]);
            const Real3 normal = fans_.normal(k, points_[k], point, gpu::Fans::Weight::angle);
            const Word none = gpu::bits_of(Vertex{}.print[0]);
            const std::array words{bits_of(position.x),
                                   bits_of(position.y),
                                   bits_of(position.z),
                                   bits_of(normal.x),
                                   bits_of(normal.y),
                                   bits_of(normal.z),
                                   bits_of(kind),
                                   front,
                                   back,
                                   none,
                                   Word()};
            static_assert(sizeof(words) == sizeof(Vertex));
            const Word start = (first_vertex + k) * std::uint32_t{words.size()};
            for (std::uint32_t word = 0; word < words.size(); ++word)
                vertices.set(start + word, words[word]);
        },
        static_cast<std::uint32_t>(resident.points.first), resident.first_vertex,
        gpu::placing_of(resident.to_stage, cloud.origin, {}), look.normal.w,
        std::bit_cast<std::uint32_t>(look.front), std::bit_cast<std::uint32_t>(look.back));
}

}  // namespace rumple::render
