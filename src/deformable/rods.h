// The rods of a model, and what they hold from step to step.
//
// A rod is a chain, and each link of a solve along it waits for the one before. So SIMD lanes take
// eight rods side by side: a bundle, which is one piece. Its row k is a block with the k-th point
// of each. An edge has the index of the row that it starts in, counted from the first of all rods.
#pragma once

#include <rumple/rod.h>

#include "core/function_ref.h"
#include "deformable/rod_strain.h"
#include "deformable/tasks.h"

namespace rumple {

struct Model;

/// One curve, with no point twice.
struct RodCurve {
    std::vector<std::uint32_t> points;
    bool closed = false;

    [[nodiscard]] std::size_t edge_count() const { return points.size() - (closed ? 0 : 1); }
    [[nodiscard]] std::size_t next(std::size_t k) const { return (k + 1) % points.size(); }
};

/// All that the model is told of one.
struct RodInput {
    RodCurve curve;
    std::uint32_t body = 0;  ///< Those of different bodies are in different bundles.
    std::vector<Vec3> rest;  ///< m, for each of its points.
    std::vector<bool> clamped;
    bool straight = false;
    double twist = 0;  ///< As in RodDef.
};

struct Bundle {
    Range rows, edges;
    Range clamps;  ///< Their frames. There is one for each row in which any lane is clamped.
    Range joints;
    std::uint32_t body = 0;

    [[nodiscard]] bool is_closed() const { return edges.size() == rows.size(); }
    /// The row in which an edge ends.
    [[nodiscard]] std::size_t next(std::size_t edge) const {
        return edge + 1 < rows.end ? edge + 1 : rows.begin;
    }
};

/// In a lane with no rod, all of these are zero.
template <class T>
struct RodEdge {
    T length;     ///< m, at rest.
    T stiffness;  ///< N/m.
    T damping;    ///< s.
    T diameter;   ///< m.
    /// N/m: about how the joints resist its first point's moving across the rod alone.
    T bending;
};

template <class T>
struct JointMaterial {
    Vector3<T> rest;  ///< Radians.
    T bend, twist;    ///< N*m.
    T damping;        ///< s.
};

/// Between two edges that meet in a row, or between one of them and a clamp there.
struct RodJoint {
    std::uint32_t row = 0;
    std::uint32_t before = 0, after = 0;  ///< Frames: those of the edges, and then of the clamps.
    Block<JointMaterial> material;
};

struct Rods {
    Range points;  ///< Of the model. They follow all cloth and soft bodies.
    std::vector<Bundle> bundles;
    std::uint32_t first_piece = 0;
    std::vector<Block<RodEdge>> edges;
    std::vector<RodJoint> joints;
    std::vector<std::uint32_t> clamp_of_row;  ///< A frame, or no_index.
    std::size_t frame_count = 0;

    [[nodiscard]] bool holds(std::size_t point) const {
        return point >= points.begin && point < points.end;
    }
    [[nodiscard]] std::size_t row_of(std::size_t point) const {
        return (point - points.begin) / block_size;
    }
    [[nodiscard]] std::size_t first_point(std::size_t row) const {
        return points.begin + row * block_size;
    }
    [[nodiscard]] bool is_edge(std::size_t frame) const { return frame < edges.size(); }
};

/// An edge at one iterate. A clamp's are zero.
template <class T>
struct EdgePose {
    Vector3<T> direction;
    T length;   ///< m.
    T tension;  ///< N.
};

/// An edge in the Hessian.
template <class T>
struct EdgeTangent {
    Vector3<T> direction;
    T inverse_length;  ///< 1/m.
    T along, across;   ///< N/m.
};

/// One row of L D L' for the edges' rolls, whose matrix is tridiagonal but for the last row.
template <class T>
struct RollPivot {
    T inverse;     ///< Of D.
    T next, last;  ///< L, in the next row and in the last.
};

/// What a step hands on to the next.
struct RodHistory {
    std::vector<Block<Versor>> frames;
    std::vector<LaneFloats> lengths;     ///< m.
    std::vector<Block<Vector3>> angles;  ///< Radians, for each joint.
    /// N: what the last linear solve expected. That of the iterate itself is no guide, as a stiff
    /// edge that turns along its tangent is stretched far more than it will stay.
    std::vector<LaneFloats> tensions;

    void transfer(Archive& archive);
};

/// For each frame, unless they say not.
struct RodState {
    RodHistory last;
    /// Those of the clamps, at the start and the end of the pass.
    std::vector<Block<Versor>> clamp_starts, clamp_ends;
    std::vector<std::uint8_t> turns;          ///< For each bundle: whether those differ.
    std::vector<Block<Vector3>> start_edges;  ///< m, at the start of the pass.

    // At the last iterate.
    std::vector<Block<Versor>> frames;
    std::vector<Block<EdgePose>> poses;
    std::vector<Block<Vector3>> angles;  ///< For each joint.
    std::vector<float> clamp_work;       ///< J, for each bundle.

    // Its Hessian.
    std::vector<Block<EdgeTangent>> tangents;
    std::vector<Block<Triad>> slopes;  ///< For each joint: each times the root of its stiffness.
    std::vector<Block<RollPivot>> pivots;
    std::vector<Block<Symmetric>> diagonals;  ///< N/m, for each row: about its diagonal block.

    // Scratch.
    std::vector<Block<Vector3>> moments, spins;
    std::vector<LaneFloats> rolls;
    std::vector<Block<RollPivot>> roll_pivots;

    explicit RodState(const Rods& rods);
};

/// A straight rod rolls about itself freely. So that this has a solution, each roll is held by this
/// part of its own stiffness, which is less than the rod's inertia would give.
inline constexpr float roll_anchor = 1e-5F;

/// Frames for a curve's edges, with no twist between them but what closing it leaves, spread
/// evenly.
std::vector<Quat> parallel_frames(std::span<const Vec3> points, bool closed);

/// The same, rolled together so that the curve bends as nearly as it can the way its rest shape
/// does.
std::vector<Quat> matching_frames(std::span<const Vec3> points, std::span<const Vec3> rest,
                                  bool closed);

/// That of a clamp at a curve's point k: halfway between its edges.
Quat frame_at(std::span<const Quat> frames, std::size_t k, bool closed);

/// Gives each bundle a piece, through add_piece(its count of points, its size in m).
void add_rods(std::span<const RodInput> inputs, std::vector<std::uint32_t>& particle_of_point,
              Model& model, FunctionRef<void(std::size_t, float)> add_piece);

struct RodPoint {
    RodMaterial material;
    double clamp = 0;  ///< From 0, where it is not clamped, to 1.
};

/// Fills in the stiffnesses and the masses. `points` has an entry for each of the rods' particles.
void set_rod_materials(Model& model, std::span<const RodPoint> points);

}  // namespace rumple
