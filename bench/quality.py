"""How good a run was, from its positions alone. Every engine is judged by the same code."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.engines import ROOT, RUMPLE, ProgramError, output_of
from bench.garments import Outfit
from bench.meshes import Mesh, Points, joined, write_ply
from bench.scenes import Ball, Scene
from bench.solids import Heap, Poses, overlaps
from bench.strands import Bundle
from bench.volumes import Block, Timed


@dataclass(frozen=True)
class Quality:
    """Of the worst frame, or for a heap the last; None where the scene has no such thing."""

    mean_stretch: float | None = None  # %
    p99_stretch: float | None = None  # %
    motion_error: float | None = None  # m
    droop: float | None = None  # m, as a mean over the points and the frames.
    crossings: int | None = None
    stray: int | None = None  # Points under the skin, where a viewer would see the hole.
    depth: float | None = None  # mm, inside the ball or below the floor.
    drift: float | None = None  # mm
    sink: float | None = None  # mm
    overlap: float | None = None  # mm
    p99_overlap: float | None = None  # mm
    volume_error: float | None = None  # %
    least_height: float | None = None  # m


def stretch(rest: Mesh, frames: Points) -> tuple[float, float]:
    """The worst frames' mean and 99th percentile of |length / rest length − 1| over edges, in %."""
    start, end = rest.edges().T

    def lengths(points: Points) -> Points:
        return np.asarray(np.linalg.norm(points[end] - points[start], axis=1))

    rest_lengths = lengths(rest.points)
    strains = 100 * np.abs([lengths(points) / rest_lengths - 1 for points in frames])
    return float(strains.mean(axis=1).max()), float(np.percentile(strains, 99, axis=1).max())


def motion_error(heights: dict[int, float], frames: Points) -> float:
    """How far the mean height strays from the true one, so that damping cannot buy low stretch."""
    return float(np.abs(frames[list(heights), :, 1].mean(axis=1) - list(heights.values())).max())


def depth(ball: Ball, frames: Points) -> float:
    """In mm. Without it, cloth that fell through everything would have a perfect score."""
    inside = ball.radius - np.linalg.norm(frames - ball.center, axis=2).min()
    return 1000 * float(max(0, inside, -frames[..., 1].min()))


def crossings(mesh: Mesh, frames: Points, folder: Path) -> int:
    """The most edges through triangles in any frame. `inspect` shares no code with the solver."""
    path = folder / "judged.ply"

    def count(points: Points) -> int:
        write_ply(path, Mesh(points, mesh.triangles))
        return int(json.loads(output_of(RUMPLE, "inspect", path, "--json"))["crossings"])

    return max(map(count, frames))


def stray_points(scene: Outfit, frames: Points, folder: Path) -> int:
    """The most in any frame."""
    body, cloth = folder / "body.ply", folder / "cloth.ply"

    def count(pose: Points, points: Points) -> int:
        write_ply(body, Mesh(pose, scene.body.triangles))
        write_ply(cloth, Mesh(points, scene.cloth.triangles))
        return int(output_of(ROOT / "build/bench/stray_points", body, cloth))

    return max(map(count, scene.poses, frames))


def judge_heap(heap: Heap, poses: Poses) -> Quality:
    if heap.top:
        x, y, z = 1000 * (poses[heap.free - 1, :3] - heap.top)
        return Quality(drift=float(np.hypot(x, z)), sink=float(-y))
    depths = 1000 * overlaps(heap, poses)
    # A body that has escaped overlaps nothing, so it counts by how far below the floor it is.
    deepest = max(depths.max(), -1000 * poses[: heap.free, 1].min())
    return Quality(overlap=float(deepest), p99_overlap=float(np.percentile(depths, 99)))


def judge_block(block: Block, frames: Points) -> Quality:
    volumes = np.array([block.volumes(points).sum() for points in frames])
    return Quality(
        depth=1000 * float(max(0, -frames[..., 1].min())),
        volume_error=100 * float(np.abs(volumes / block.volumes(block.points).sum() - 1).max()),
        least_height=float(np.ptp(frames[..., 1], axis=1).min()),
    )


def judge_bundle(bundle: Bundle, frames: Points) -> Quality:
    rods = frames.reshape(len(frames), bundle.count, bundle.points, 3)
    strains = 100 * np.abs(np.linalg.norm(np.diff(rods, axis=2), axis=3) / bundle.edge - 1)
    drops = frames - frames[0]
    return Quality(
        mean_stretch=float(strains.mean(axis=(1, 2)).max()),
        p99_stretch=float(np.percentile(strains, 99, axis=(1, 2)).max()),
        motion_error=motion_error(bundle.heights, drops),
        droop=float(-drops[1:, :, 1].mean()),
    )


def judge(
    scene: Scene | Outfit | Heap | Block | Bundle | Timed, frames: Points, folder: Path
) -> Quality:
    if not np.isfinite(frames).all():
        raise ProgramError("its positions are not finite")
    if isinstance(scene, Timed):
        return Quality()
    if isinstance(scene, Bundle):
        return judge_bundle(scene, frames)
    if isinstance(scene, Block):
        return judge_block(scene, frames)
    if isinstance(scene, Heap):
        return judge_heap(scene, frames)
    if isinstance(scene, Outfit):
        return Quality(
            *stretch(scene.cloth, frames),
            crossings=crossings(scene.cloth, frames, folder),
            stray=stray_points(scene, frames, folder),
        )
    cloth = frames[:, : len(scene.cloth.points)]
    surfaces = joined(scene.cloth, scene.body.mesh) if scene.body else scene.cloth
    return Quality(
        *stretch(scene.cloth, cloth),
        motion_error=motion_error(scene.heights, cloth) if scene.heights else None,
        crossings=crossings(surfaces, frames, folder) if scene.collides else None,
        depth=depth(scene.ball, cloth) if scene.ball else None,
    )
