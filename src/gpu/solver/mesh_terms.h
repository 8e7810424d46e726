// The terms that are sums over a model's elements, on the device.
#pragma once

#include "gpu/solver/rods.h"
#include "gpu/solver/sheets.h"
#include "gpu/solver/volumes.h"

namespace rumple::gpu {

struct MeshTerms {
    MeshTerms(Heap& heap, Stages& stages, const Points& points, const IslandPass& work)
        : elements(heap, stages, points, work.view, work.space.rows.data.matrix),
          sheets(heap, elements, work.view.model.sheets),
          volumes(heap, elements, work.view.model.volumes),
          rods(heap, elements, work.view.model.rods, work.view.state.rods) {}

    Elements elements;
    DeviceSheets sheets;
    DeviceVolumes volumes;
    DeviceRods rods;

    void set_constants(const Model& model) const {
        sheets.set_constants(model.sheets);
        volumes.set_constants(model.volumes);
        rods.set_constants(model.rods);
    }
    void send(const IslandPass& work, Exchange& exchange) {
        elements.send(work.island);
        sheets.send(work.view.state, exchange);
        volumes.send(work.view.state, exchange);
        rods.send(work.view.state.rods, exchange);
    }

    // Each queues the kernels that leave the elements' pushes.
    void evaluate() const {
        sheets.evaluate();
        volumes.evaluate();
        rods.evaluate();
    }
    void multiply(const Vectors& direction) const {
        volumes.multiply(direction);
        rods.multiply(direction);
    }
    void add_air(const Vectors& velocities) const {
        sheets.add_air(velocities);
        rods.add_air(velocities);
    }

    void accept() const {
        sheets.accept();
        volumes.accept();
        rods.accept();
    }
};

}  // namespace rumple::gpu
