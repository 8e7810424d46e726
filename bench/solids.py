"""The scenes of rigid bodies, and how deeply bodies overlap, from their poses alone."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bench.meshes import Points

Numbers = NDArray[np.float64]
Poses = NDArray[np.float64]  # (solids, 7): the centre, then a quaternion as x, y, z, w.
Vector = tuple[float, float, float]


@dataclass(frozen=True)
class Solid:
    """A box; or with a radius, all that is within it of a segment along Y, or of a point."""

    center: Vector
    half: Vector = (0, 0, 0)
    radius: float = 0
    turn: tuple[float, float, float, float] = (0, 0, 0, 1)
    density: float = 1000  # kg/m³; 0 is fixed.


@dataclass(frozen=True)
class Heap:
    """The fixed solids come last."""

    solids: list[Solid]
    frames: int
    top: Vector | None = None  # Where the last free solid should end.

    @property
    def free(self) -> int:
        return sum(solid.density > 0 for solid in self.solids)

    def start(self) -> Poses:
        return np.array([solid.center + solid.turn for solid in self.solids], float)


FLOOR = Solid((0, -1, 0), (50, 1, 50), density=0)


def pyramid() -> Heap:
    cubes = [
        Solid((-15 + layer + 2 * i, 1 + 2.5 * layer, -15 + layer + 2 * k), (1, 1, 1))
        for layer in range(15)
        for i in range(15 - layer)
        for k in range(15 - layer)
    ]
    return Heap([*cubes, FLOOR], frames=300, top=(-1, 29, -1))


def pile() -> Heap:
    shapes: list[tuple[Vector, float]] = [
        ((0.2, 0.2, 0.2), 0),
        ((0, 0, 0), 0.2),
        ((0, 0.15, 0), 0.15),
    ]

    def body(b: int) -> Solid:
        center = (
            0.72 * (b % 16 - 7.5) + 0.01 * np.sin(7 * b),
            0.5 + 0.72 * (b // 256),
            0.72 * (b // 16 % 16 - 7.5) + 0.01 * np.cos(11 * b),
        )
        axis = np.array([np.sin(b), np.cos(2 * b), np.sin(3 * b) + 1.5])
        x, y, z = axis / np.linalg.norm(axis) * np.sin(b / 2)
        return Solid(center, *shapes[b % 3], turn=(x, y, z, np.cos(b / 2)))

    walls = [Solid((x, 8, 0), (0.5, 8, 7), density=0) for x in (-6.5, 6.5)]
    walls += [Solid((0, 8, z), (7, 8, 0.5), density=0) for z in (-6.5, 6.5)]
    return Heap([*map(body, range(4000)), *walls, FLOOR], frames=240)


def heavy_stack() -> Heap:
    cubes = [
        Solid((0.01 * (i % 2), 0.5 + i, 0), (0.5, 0.5, 0.5), density=1e6 if i == 9 else 1e3)
        for i in range(10)
    ]
    return Heap([*cubes, FLOOR], frames=300, top=(0.01, 9.5, 0))


def axes_of(turns: Numbers) -> Numbers:
    """(n, 3, 3): for each quaternion, the images of X, Y and Z as rows."""
    axis, w = turns[:, None, :3], turns[:, None, 3:]
    twice = 2 * np.cross(axis, np.eye(3))
    return np.asarray(np.eye(3) + w * twice + np.cross(axis, twice))


def after(second: Numbers, first: Numbers) -> Numbers:
    """The products of quaternions."""
    (u, a), (v, b) = ((turns[:, :3], turns[:, 3:]) for turns in (second, first))
    return np.hstack([a * v + b * u + np.cross(u, v), a * b - np.sum(u * v, 1, keepdims=True)])


def box_distances(points: Points, halves: Numbers) -> Numbers:
    """Signed, from boxes at the origin."""
    beyond = np.abs(points) - halves
    outside = np.linalg.norm(np.maximum(beyond, 0), axis=1)
    return np.asarray(outside + np.minimum(beyond.max(axis=1), 0))


def segment_distances(centers: Points, ends: Points, halves: Numbers) -> Numbers:
    """From the segments centre ± end. It is convex along each, so thirds find its least."""

    def at(share: Numbers) -> Numbers:
        return box_distances(centers + share[:, None] * ends, halves)

    low, high = -np.ones(len(centers)), np.ones(len(centers))
    for _ in range(40):
        left, right = (2 * low + high) / 3, (low + 2 * high) / 3
        falls = at(left) > at(right)
        low, high = np.where(falls, left, low), np.where(falls, high, right)
    return at(low)


def box_separations(centers: Points, axes: Numbers, own: Numbers, halves: Numbers) -> Numbers:
    """Of turned boxes from upright ones at the origin: the best of the 15 separating axes."""
    upright = np.broadcast_to(np.eye(3), axes.shape)
    crosses = np.cross(upright[:, :, None], axes[:, None]).reshape(-1, 9, 3)
    normals = np.concatenate([upright, axes, crosses], axis=1)
    lengths = np.linalg.norm(normals, axis=2)
    gaps = np.abs(np.einsum("nkj,nj->nk", normals, centers))
    gaps -= np.einsum("nkj,nj->nk", np.abs(normals), halves)
    gaps -= np.einsum("nki,ni->nk", np.abs(np.einsum("nkj,nij->nki", normals, axes)), own)
    return np.asarray(np.where(lengths > 1e-6, gaps / np.maximum(lengths, 1e-6), -np.inf).max(1))


def overlaps(heap: Heap, poses: Poses) -> Numbers:
    """In m: the depth of each pair that overlaps."""
    centers, axes = poses[:, :3], axes_of(poses[:, 3:])
    halves = np.array([solid.half for solid in heap.solids], float)
    radii = np.array([solid.radius for solid in heap.solids], float)
    reaches = np.linalg.norm(halves, axis=1) + radii
    pairs = [
        (k, other) if radii[k] > 0 else (other, k)
        for k in range(heap.free)
        for other in np.flatnonzero(
            np.linalg.norm(centers - centers[k], axis=1) < reaches + reaches[k]
        )
        if other > k
    ]
    a, b = np.array(pairs).T
    # Each first solid, in the second's coordinates.
    places = np.einsum("nij,nj->ni", axes[b], centers[a] - centers[b])
    turned = np.einsum("nij,nkj->nki", axes[b], axes[a])
    rounded = segment_distances(places, turned[:, 1] * halves[a, 1:2], halves[b])
    boxes = box_separations(places, turned, halves[a], halves[b])
    depths = np.where(radii[a] > 0, radii[a] + radii[b] - rounded, -boxes)
    return np.asarray(depths[depths > 0])
