"""The scenes of a dressed character, and the engines that run them."""

import json
import os
import tempfile
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean, median

from bench.engines import RUMPLE, Run, output_of, run_blender, run_for_memory
from bench.meshes import Mesh, Points, read_obj, read_pc2
from bench.scenes import FRICTION, UnavailableError, sample

BLENDER_THICKNESS = 0.003  # m


@dataclass(frozen=True)
class Outfit:
    file: Path  # Rumple's scene.
    garment: str  # The name of its cloth.
    fps: int
    cloth: Mesh
    body: Mesh
    poses: Points  # The body's, from frame 0.


@cache
def outfit(name: str, garment: str) -> Outfit:
    file = sample("wardrobe", f"{name}.json")
    with tempfile.TemporaryDirectory(prefix="rumple-bench-") as scratch:

        def cooked(node: str, end: str, *options: str) -> Path:
            path = Path(scratch, node + end)
            output_of(RUMPLE, "run", file, f"--set=output={node}", "-o", path, *options)
            return path

        cloth, body = (read_obj(cooked(node, ".obj", "--frames=0")) for node in (garment, "body"))
        poses = read_pc2(cooked("body", ".pc2"))
    return Outfit(file, garment, json.loads(file.read_text())["fps"], cloth, body, poses)


def rumple(
    scene: Outfit, folder: Path, *, threads: int, program: Path = RUMPLE, device: str = "cpu"
) -> Run:
    frames, report = folder / "frames.pc2", folder / "report.json"
    _, megabytes = run_for_memory(
        folder,
        *(program, "run", scene.file, "--device", device, "--threads", str(threads)),
        *("--only", scene.garment, "-o", frames, "--report", report),
    )
    times = [frame["solve_ms"] for frame in json.loads(report.read_text())["frames"][1:]]
    return Run(mean(times), megabytes, read_pc2(frames), max(times) / median(times))


def release(scene: Outfit, folder: Path) -> Run:
    if not os.environ.get("RUMPLE_RELEASE"):
        raise UnavailableError("RUMPLE_RELEASE is not set")
    return rumple(scene, folder, threads=1, program=Path(os.environ["RUMPLE_RELEASE"]))


def blender(scene: Outfit, folder: Path) -> Run:
    scene.poses.astype("f4").tofile(folder / "poses.bin")
    shot = {
        "fps": scene.fps,
        "frames": len(scene.poses) - 1,
        "friction": FRICTION,
        "thickness": BLENDER_THICKNESS,
        "body": {"points": scene.body.points.tolist(), "triangles": scene.body.triangles.tolist()},
    }
    return run_blender(shot, scene.cloth, folder)
