"""Runs a scene through Rumple, Jolt, Bullet or Blender, each as a process of its own."""

import json
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from bench.meshes import Mesh, Points, read_ply_points, shuffled, write_obj
from bench.scenes import (
    DENSITY,
    FPS,
    FRAMES,
    FRICTION,
    THICKNESS,
    Parameters,
    Scene,
    UnavailableError,
)
from bench.solids import Heap, Solid, after, axes_of

ROOT = Path(__file__).resolve().parents[1]
RUMPLE = ROOT / "build/rumple"


class ProgramError(Exception):
    """A program did not finish. The message is the last thing that it said."""


@dataclass(frozen=True)
class Run:
    ms: float  # The mean of a frame, in the solver alone.
    megabytes: float  # The peak resident size of the whole process.
    # From frame 0: the cloth's points in the scene's order, then the body's. Or a heap's poses.
    frames: Points
    slowest: float | None = None  # The time of its slowest frame, over the median.


Engine = Callable[
    [Any, Path], Run
]  # It is given its kind of scene, and an empty folder to work in.


def output_of(*command: str | Path) -> str:
    result = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    if result.returncode != 0:
        said = (result.stdout + result.stderr).strip().splitlines()[-1:]
        raise ProgramError(": ".join([f"exit status {result.returncode}", *said]))
    return result.stdout


def run_for_memory(folder: Path, *command: str | Path) -> tuple[str, float]:
    """The command's output, and its peak resident size in MB."""
    # A child's peak starts at its parent's size, so the parent must be smaller than Python.
    peak = folder / "peak.txt"
    output = output_of(ROOT / ".env/peers/bin/time", "--format=%M", "--output", peak, *command)
    return output, int(peak.read_text()) * 1024 / 1e6


def read_float_frames(path: Path, last: int = FRAMES) -> Points:
    return np.fromfile(path, np.float32).astype(np.float64).reshape(last + 1, -1, 3)


def has_real_gpu() -> bool:
    lines = output_of(RUMPLE, "devices").splitlines()
    return any(line.startswith("gpu") and ": software " not in line for line in lines)


def run_nodes(
    nodes: dict[str, Parameters],
    frames: int,
    folder: Path,
    threads: int,
    *options: str | Path,
    device: str = "cpu",
) -> tuple[float, float, dict[str, Any]]:
    """The mean ms of a frame, the peak MB, and the bodies in the report's last frame."""
    file, report = folder / "scene.json", folder / "report.json"
    shot = {"rumple": 1, "fps": FPS, "frames": frames, "nodes": nodes, "output": "sim"}
    file.write_text(json.dumps(shot, indent=2))
    _, megabytes = run_for_memory(
        folder,
        *(RUMPLE, "run", file, "--device", device, "--threads", str(threads)),
        *("--report", report, *options),
    )
    # A frame is a line. With thousands of bodies, only the last is worth reading whole.
    ms, last = 0.0, ""
    with report.open() as lines:
        for line in lines:
            if line.startswith('{"frame"'):
                ms += json.loads(line[: line.index(', "bodies"')] + "}")["solve_ms"]
                last = line
    return ms / frames, megabytes, json.loads(last)["bodies"]


def rumple(
    scene: Scene,
    folder: Path,
    *,
    settings: dict[str, Parameters],
    threads: int,
    device: str = "cpu",
) -> Run:
    """As a user would: from a scene file, with meshes whose points and faces are in no order."""
    cloth, index = shuffled(scene.cloth)
    write_obj(folder / "cloth.obj", cloth)
    fabric = scene.fabric | settings.get("cloth", {})
    if scene.pins:
        fabric["pin"] = {"points": index[list(scene.pins)].tolist()}
    nodes: dict[str, Parameters] = {
        "mesh": {"type": "file", "path": "cloth.obj"},
        "cloth": {"type": "cloth", "in": "mesh", **fabric},
    }
    if scene.body:
        body, body_index = shuffled(scene.body.mesh)
        write_obj(folder / "body.obj", body)
        index = np.concatenate([index, body_index + len(index)])
        nodes["figure"] = {"type": "file", "path": "body.obj"}
        nodes["motion"] = {"type": "transform", "in": "figure", **scene.body.motion}
        nodes["body"] = {"type": "collider", "in": "motion", "friction": FRICTION}
    if scene.ball:
        nodes["sphere"] = {"type": "sphere", **asdict(scene.ball)}
        nodes["ball"] = {"type": "collider", "in": "sphere", "friction": FRICTION}
        nodes["floor"] = {"type": "ground", "friction": FRICTION}
    bodies = [name for name in ("cloth", "body", "ball", "floor") if name in nodes]
    nodes["sim"] = {"type": "simulate", "in": bodies, **settings.get("simulate", {})}
    if not scene.body:  # The sheets are in a vacuum and never sleep, like the peers'.
        nodes["sim"] |= {"air": 0, "sleep": False}
    ms, megabytes, _ = run_nodes(
        nodes, FRAMES, folder, threads, "-o", folder / "frames/###.ply", device=device
    )
    frames = [read_ply_points(folder / f"frames/{k:03}.ply")[index] for k in range(FRAMES + 1)]
    return Run(ms, megabytes, np.stack(frames))


def shape_node(solid: Solid) -> Parameters:
    if solid.radius == 0:
        return {"type": "box", "size": [2 * half for half in solid.half]}
    if solid.half[1] == 0:
        return {"type": "sphere", "radius": solid.radius}
    return {"type": "capsule", "radius": solid.radius, "height": 2 * solid.half[1]}


def rumple_heap(heap: Heap, folder: Path, *, settings: dict[str, Parameters], threads: int) -> Run:
    """Each solid is a transform of one of a few shapes, and each density a body node."""
    poses = heap.start()
    nodes: dict[str, Parameters] = {}
    groups: dict[float, list[str]] = {}
    for k, (solid, (x, y, z)) in enumerate(zip(heap.solids, axes_of(poses[:, 3:]), strict=True)):
        shape = f"shape {solid.half} {solid.radius}"
        nodes[shape] = shape_node(solid)
        angles = np.degrees([np.arctan2(y[2], z[2]), -np.arcsin(x[2]), np.arctan2(x[1], x[0])])
        place = {"rotate": angles.tolist(), "translate": solid.center}
        nodes[str(k)] = {"type": "transform", "in": shape, **place}
        groups.setdefault(solid.density, []).append(str(k))
    for density, names in groups.items():
        kind = {"type": "rigid", "density": density} if density else {"type": "collider"}
        nodes[f"body {density}"] = {**kind, "in": names, "friction": FRICTION}
    inputs = [f"body {density}" for density in groups]
    nodes["sim"] = {"type": "simulate", "in": inputs, "sleep": False} | settings.get("simulate", {})

    ms, megabytes, bodies = run_nodes(nodes, heap.frames, folder, threads)
    order = [int(name) for density, names in groups.items() if density for name in names]
    turns = np.array([body["orientation"] for body in bodies.values()])
    poses[order, :3] = [body["center"] for body in bodies.values()]
    poses[order, 3:] = after(turns, poses[order, 3:])
    return Run(ms, megabytes, poses)


def peer_heap(
    heap: Heap, folder: Path, *, peer: str, steps: int, iterations: int, slop: float
) -> Run:
    solids, poses = folder / "heap.txt", folder / "poses.txt"
    with solids.open("w") as file:
        print(heap.frames, FPS, steps, iterations, slop, FRICTION, len(heap.solids), file=file)
        shapes = [(*solid.half, solid.radius, solid.density) for solid in heap.solids]
        np.savetxt(file, np.hstack([shapes, heap.start()]))
    ms, megabytes = run_for_memory(folder, ROOT / f"build/peers/{peer}_rigid", solids, poses)
    return Run(float(ms), megabytes, np.loadtxt(poses))


def peer_sheet(scene: Scene, folder: Path, *, peer: str, substeps: int, setting: float) -> Run:
    """The setting is Jolt's compliance (m/N), or Bullet's iterations."""
    points, triangles = scene.cloth.points, scene.cloth.triangles
    a, b, c = points[triangles.T]
    mass = DENSITY * np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2
    inverse_masses = np.full(len(points), len(points) / mass)
    inverse_masses[list(scene.pins)] = 0
    sheet, frames = folder / "sheet.txt", folder / "frames.bin"
    with sheet.open("w") as file:
        print(FRAMES, FPS, substeps, setting, len(points), file=file)
        np.savetxt(file, np.column_stack([points, inverse_masses]))
        print(len(triangles), file=file)
        np.savetxt(file, triangles, "%d")
    ms, megabytes = run_for_memory(folder, ROOT / f"build/peers/{peer}_cloth", sheet, frames)
    return Run(float(ms), megabytes, read_float_frames(frames))


def blender(scene: Scene, folder: Path) -> Run:
    assert scene.ball
    shot = {
        "fps": FPS,
        "frames": FRAMES,
        "friction": FRICTION,
        "thickness": THICKNESS,
        "ball": asdict(scene.ball),
    }
    return run_blender(shot, scene.cloth, folder)


def run_blender(shot: dict[str, Any], cloth: Mesh, folder: Path) -> Run:
    if not shutil.which("blender"):
        raise UnavailableError("blender is not on PATH")
    mesh = {"points": cloth.points.tolist(), "triangles": cloth.triangles.tolist()}
    (folder / "shot.json").write_text(json.dumps(shot | mesh))
    _, megabytes = run_for_memory(
        folder,
        # --threads does not reach the cloth solver's OpenMP, whose idle threads spin under load.
        *("env", "OMP_NUM_THREADS=1"),
        *("blender", "--background", "--factory-startup", "--threads", "1"),
        *("--python-exit-code", "1", "--python", ROOT / "bench/blender/cloth.py"),
        *("--", folder / "shot.json"),
    )
    ms = float((folder / "time.txt").read_text())
    return Run(ms, megabytes, read_float_frames(folder / "frames.bin", shot["frames"]))
