// Sends a scene's meshes to the page, which keeps them: faces go once, points go when they have
// moved, and the copies of one mesh share both.
#pragma once

#include "geometry/smooth_surface.h"
#include "render/scene.h"
#include "studio/session/packet.h"

namespace rumple::studio {

class SurfaceStream {
public:
    /// A list with an entry for each surface. What an entry leaves out, the page has from the one
    /// that was at the same index before.
    Json write(const render::Scene& scene, PacketBody& body);

private:
    /// What the page has at one index.
    struct Sent {
        render::Drawable drawable;
        std::shared_ptr<const Mesh> shaded;  ///< Its mesh, with the faces that `surface` knows.
        std::optional<SmoothSurface> surface;
    };
    static void write_mesh(const render::Drawable& drawable, Sent& sent, Json& entry,
                           PacketBody& body);

    std::vector<Sent> sent_;
};

}  // namespace rumple::studio
