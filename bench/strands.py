"""The scenes of rods, and the engines that run them."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from bench.engines import ROOT, Run, read_float_frames, run_for_memory, run_nodes
from bench.meshes import Points
from bench.scenes import FPS, FRAMES, Parameters
from bench.volumes import Timed


@dataclass(frozen=True)
class Bundle:
    """Level rods, side by side, which are clamped at one end and let fall."""

    count: int = 1000
    points: int = 16
    length: float = 0.3  # m
    radius: float = 0.001  # m
    density: float = 1300  # kg/m³
    young: float = 5e7  # Pa

    @property
    def heights(self) -> dict[int, float]:
        """The points' mean drop (m) at some frames, from a run with 128 substeps."""
        return {6: -0.0314, 12: -0.0907, 18: -0.1139, 24: -0.0850, 30: -0.1023}

    @property
    def edge(self) -> float:
        return self.length / (self.points - 1)

    @property
    def point_mass(self) -> float:
        return self.density * np.pi * self.radius**2 * self.edge

    @property
    def bending(self) -> float:
        """EI, in N·m²."""
        return self.young * np.pi * self.radius**4 / 4

    def start(self) -> Points:
        """Of shape (count, points, 3)."""
        rod, point = np.indices((self.count, self.points))
        return np.stack([point * self.edge, rod // 40 * 0.005, rod % 40 * 0.005], axis=-1)


def rumple_bundle(scene: Bundle, folder: Path, *, quality: str = "final") -> Run:
    """Its first two points are pinned, as Jolt has no other clamp."""
    points = scene.start().reshape(-1, 3)
    with (folder / "rods.obj").open("w") as file:
        np.savetxt(file, points, "v %.7f %.7f %.7f")
        for curve in np.arange(len(points)).reshape(scene.count, -1) + 1:
            print("l", *curve, file=file)
    material = {"radius": scene.radius, "density": scene.density, "young": scene.young}
    pin = {"where": f"x < {1.5 * scene.edge}"}
    nodes: dict[str, Parameters] = {
        "curves": {"type": "file", "path": "rods.obj"},
        "rods": {"type": "rod", "in": "curves", "damping": 0, "self_collision": False, **material},
        "sim": {"type": "simulate", "in": "rods", "air": 0, "sleep": False, "quality": quality},
    }
    nodes["rods"]["pin"] = pin
    ms, megabytes, _ = run_nodes(nodes, FRAMES, folder, 1, "-o", folder / "frames.pc2")
    frames = np.fromfile(folder / "frames.pc2", np.float32, offset=32).astype(np.float64)
    return Run(ms, megabytes, frames.reshape(FRAMES + 1, -1, 3))


def jolt_bundle(scene: Bundle, folder: Path, *, substeps: int, inertia: float, give: float) -> Run:
    """Jolt's rods have no material. `inertia` scales an edge's, and `give` a joint's compliance."""
    rods, frames = folder / "rods.txt", folder / "frames.bin"
    points = scene.start().reshape(-1, 3)
    inverse_masses = 1 / scene.point_mass, 1 / (inertia * scene.point_mass * scene.edge**2)
    compliance = give * scene.edge / (4 * scene.bending)
    with rods.open("w") as file:
        print(FRAMES, FPS, substeps, scene.points, *inverse_masses, compliance, file=file)
        np.savetxt(file, points, "%.7f", header=str(len(points)), comments="")
    ms, megabytes = run_for_memory(folder, ROOT / "build/peers/jolt_rods", rods, frames)
    return Run(float(ms), megabytes, read_float_frames(frames))


def turning_head(count: int = 1000) -> dict[str, Parameters]:
    """More strands grow on a larger head, as densely, and its skin moves as fast."""
    scale = (count / 1000) ** 0.5
    turn = {"formula": [0, f"{45 / scale} * sin(2 * pi * t) * smoothstep(0, 0.5, t)", 0]}
    groom = {"count": count, "length": 0.25, "density": {"attribute": "hairy"}}
    return {
        "ball": {"type": "sphere", "radius": 0.1 * scale},
        "scalp": {"type": "attribute", "in": "ball", "name": "hairy", "value": "y > 0.7 * z"},
        "turn": {"type": "transform", "in": "scalp", "rotate": turn},
        "head": {"type": "collider", "in": "turn"},
        "groom": {"type": "strands", "in": "turn", **groom},
        "hair": {"type": "rod", "in": "groom", "pin": {"group": "root"}},
        "sim": {"type": "simulate", "in": ["hair", "head"]},
    }


def rumple_head(_: Timed, folder: Path) -> Run:
    return Run(*run_nodes(turning_head(), FRAMES, folder, 1)[:2], np.zeros(0))
