// What the device keeps for each point of a model. The names are those of Particles, Inertia and
// Workspace.
#pragma once

#include "gpu/solver/stages.h"

namespace rumple::gpu {

using Vectors = Quads<Real4>;

struct Points {
    Points(Heap& heap, std::size_t size)
        : mass(heap, size),
          anchor(heap, size),
          shift(heap, size),
          velocity(heap, size),
          acceleration(heap, size),
          trail(heap, size),
          start(heap, size),
          guess(heap, size),
          solved(heap, size),
          pull(heap, size),
          loads(heap, size),
          forces(heap, size),
          arms(heap, size),
          elastic(heap, size) {}

    Records<Real> mass;
    Vectors anchor, shift, velocity, acceleration, trail;
    Vectors start, guess, solved, pull, loads, forces;
    /// m: from the piece's centre, at the guess. Once the system is assembled, w is as in `pull`.
    Vectors arms;
    /// N/m: the elements' diagonal block, and what their tension adds.
    struct Elastic {
        Symmetric<Real> block;
        Real tension;
    };
    Quads<Elastic> elastic;

    [[nodiscard]] Truth is_free(Word point) const { return shift[point].w > 0.0F; }

    void send(const IslandPass& work, Exchange& exchange) const {
        Particles& particles = work.view.particles;
        // The colliders' points stay on the host.
        const Range own{0, particles.cloth_count};
        exchange.give(anchor, particles.anchor, own);
        exchange.lend(shift, particles.shift, own);
        exchange.lend(velocity, particles.velocity);
        exchange.lend(acceleration, particles.acceleration);
        exchange.lend(trail, work.space.trails);
    }
};

}  // namespace rumple::gpu
