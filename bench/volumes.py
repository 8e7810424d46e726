"""The scenes of soft bodies and water, and the engines that run them."""

import json
from dataclasses import dataclass
from itertools import combinations, permutations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.engines import ROOT, RUMPLE, Run, read_float_frames, run_for_memory, run_nodes
from bench.meshes import Points, read_ply_points
from bench.scenes import FPS, FRAMES, FRICTION, Parameters


@dataclass(frozen=True)
class Block:
    """A soft body above a floor at y = 0."""

    points: Points
    tetrahedra: NDArray[np.int64]  # Of positive volume.
    cell: float  # m
    density: float = 1000  # kg/m³
    young: float = 1e6  # Pa
    poisson: float = 0.45

    def volumes(self, points: Points) -> Points:
        a, b, c, d = points[self.tetrahedra.T]
        return np.asarray(np.einsum("ij,ij->i", np.cross(b - a, c - a), d - a) / 6)


@dataclass(frozen=True)
class Timed:
    """A scene that has only its time to be judged by."""

    name: str


def block(cells: int = 16) -> Block:
    index = np.arange((cells + 1) ** 3).reshape((cells + 1,) * 3)
    points = np.indices(index.shape).reshape(3, -1).T / cells + [-0.5, 0.5, -0.5]
    first = index[:-1, :-1, :-1].reshape(-1, 1)
    paths = [np.cumsum([0, *steps]) for steps in permutations(((cells + 1) ** 2, cells + 1, 1))]
    tetrahedra = np.concatenate([first + path for path in paths])
    mirrored = Block(points, tetrahedra, 1 / cells).volumes(points) < 0
    tetrahedra[mirrored] = tetrahedra[mirrored][:, [1, 0, 2, 3]]
    return Block(points, tetrahedra, 1 / cells)


def rumple_block(scene: Block, folder: Path, *, settings: dict[str, Parameters]) -> Run:
    """From TetGen files whose points and tetrahedra are in no order."""
    random = np.random.default_rng(1)
    index = random.permutation(len(scene.points))
    tables = {
        "node": scene.points[np.argsort(index)],
        "ele": random.permutation(index[scene.tetrahedra]),
    }
    for extension, rows in tables.items():
        numbered = np.column_stack([np.arange(len(rows)), rows])
        heading = f"{len(rows)} {rows.shape[1]}"
        np.savetxt(folder / f"block.{extension}", numbered, "%.10g", header=heading, comments="")
    material = {"density": scene.density, "young": scene.young, "poisson": scene.poisson}
    nodes: dict[str, Parameters] = {
        "mesh": {"type": "file", "path": "block.node"},
        "block": {"type": "soft", "in": "mesh", "damping": 0, "friction": FRICTION, **material},
        "floor": {"type": "ground", "friction": FRICTION},
        "sim": {"type": "simulate", "in": ["block", "floor"], "sleep": False},
    }
    nodes["sim"] |= settings.get("simulate", {})
    ms, megabytes, _ = run_nodes(nodes, FRAMES, folder, 1, "-o", folder / "frames/###.ply")
    frames = [read_ply_points(folder / f"frames/{k:03}.ply")[index] for k in range(FRAMES + 1)]
    return Run(ms, megabytes, np.stack(frames))


def jolt_block(scene: Block, folder: Path, *, substeps: int) -> Run:
    """Jolt has no material: springs of μ·cell and a volume stiffness of λ stand in for one."""
    mu = scene.young / (2 + 2 * scene.poisson)
    lame = 2 * mu * scene.poisson / (1 - 2 * scene.poisson)
    volume = scene.volumes(scene.points).sum()
    pairs = [scene.tetrahedra[:, pair] for pair in combinations(range(4), 2)]
    edges = np.unique(np.sort(np.concatenate(pairs)), axis=0)
    compliances = 1 / (mu * scene.cell), 36 * volume / len(scene.tetrahedra) / lame
    body, frames = folder / "block.txt", folder / "frames.bin"
    with body.open("w") as file:
        inverse_mass = len(scene.points) / (scene.density * volume)
        print(FRAMES, FPS, substeps, FRICTION, inverse_mass, *compliances, file=file)
        for rows in (scene.points, edges, scene.tetrahedra):
            np.savetxt(file, rows, "%.10g", header=str(len(rows)), comments="")
    ms, megabytes = run_for_memory(folder, ROOT / "build/peers/jolt_soft", body, frames)
    return Run(float(ms), megabytes, read_float_frames(frames))


def water_kernel(scene: Timed, folder: Path, *, work: str) -> Run:
    ms, megabytes = run_for_memory(folder, ROOT / "build/bench/water_substep", work, scene.name)
    return Run(float(ms), megabytes, np.zeros(0))


def example(scene: Timed, folder: Path, *, threads: int, edits: tuple[str, ...] = ()) -> Run:
    report = folder / "report.json"
    options = "--device", "cpu", "--threads", str(threads), *(f"--set={edit}" for edit in edits)
    _, megabytes = run_for_memory(folder, RUMPLE, "run", scene.name, *options, "--report", report)
    times = [frame["solve_ms"] for frame in json.loads(report.read_text())["frames"][1:]]
    return Run(float(np.mean(times)), megabytes, np.zeros(0))
