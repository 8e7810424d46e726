"""How time and memory grow with ten times the work, and the two largest scenes."""

import json
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median

from bench.engines import RUMPLE, run_for_memory, run_nodes
from bench.results import Table, render
from bench.scenes import PLAIN_CLOTH, Parameters
from bench.strands import turning_head

Nodes = dict[str, Parameters]
Measure = Callable[[int, Path], tuple[float, float]]  # Time and MB, at so many times the work.

MOST_TIME, MOST_MEMORY = 13, 11
SAME_MEMORY = 1.05  # The allocator's own scatter.


def simulated(nodes: Nodes, bodies: list[str], **settings: object) -> Nodes:
    return nodes | {"sim": {"type": "simulate", "in": bodies, **settings}}


def sheet(count: int, quality: str) -> Nodes:
    """C1, with about so many points."""
    side = round(count**0.5)
    cloth = PLAIN_CLOTH | {
        "self_collision": False,
        "stretch": 4000,
        "pin": {"points": [0, side - 1]},
    }
    nodes: Nodes = {
        "grid": {"type": "grid", "size": 1, "points": side},
        "cloth": {"type": "cloth", "in": "grid", **cloth},
    }
    return simulated(nodes, ["cloth"], quality=quality, air=0)


def drape(count: int) -> Nodes:
    """Cotton over a ball, at the defaults."""
    nodes: Nodes = {
        "grid": {"type": "grid", "size": 2, "points": round(count**0.5), "center": [0, 1.1, 0]},
        "cloth": {"type": "cloth", "in": "grid"},
        "sphere": {"type": "sphere", "radius": 0.4, "center": [0, 0.6, 0]},
        "ball": {"type": "collider", "in": "sphere"},
        "floor": {"type": "ground"},
    }
    return simulated(nodes, ["cloth", "ball", "floor"])


def heap(count: int) -> Nodes:
    """Boxes and balls in ten layers, which fall on the ground and never sleep."""
    side = round((count / 10) ** 0.5)
    nodes: Nodes = {
        "layer": {"type": "grid", "size": 0.6 * (side - 1), "points": side},
        "box": {"type": "box", "size": 0.4},
        "ball": {"type": "sphere", "radius": 0.2},
        "floor": {"type": "ground"},
    }
    for k in range(10):
        lift = [0.07 * (k % 3), 0.3 + 0.5 * k, 0.05 * (k % 4)]
        nodes[f"spots {k}"] = {"type": "transform", "in": "layer", "translate": lift}
        nodes[str(k)] = {"type": "copy_to_points", "in": [("box", "ball")[k % 2], f"spots {k}"]}
    nodes["bodies"] = {"type": "rigid", "in": [str(k) for k in range(10)]}
    return simulated(nodes, ["bodies", "floor"], sleep=False)


def solving(nodes_for: Callable[[int], Nodes], frames: int) -> Measure:
    return lambda factor, folder: run_nodes(nodes_for(factor), frames, folder, 1)[:2]


def whole_run(nodes: Nodes, frames: int, folder: Path, *options: str | Path) -> tuple[float, float]:
    """Seconds from start to end, and MB."""
    scene = folder / "scene.json"
    scene.write_text(json.dumps({"frames": frames, "nodes": nodes, "output": "sim"}))
    start = time.perf_counter()
    _, megabytes = run_for_memory(folder, RUMPLE, "run", scene, "--device", "cpu", *options)
    return time.perf_counter() - start, megabytes


def writing(factor: int, folder: Path) -> tuple[float, float]:
    files = [part for name in ("a.glb", "a.usda", "a.pc2") for part in ("-o", folder / name)]
    options = "--threads", "1", "--report", folder / "a.json", "--cache", folder / "cache"
    seconds, megabytes = whole_run(sheet(2500, "draft"), 100 * factor, folder, *files, *options)
    return 1000 * seconds, megabytes


GROWTHS: list[tuple[str, Measure, float]] = [
    (
        "C1 at `draft`, from 10,000 points",
        solving(lambda k: sheet(10_000 * k, "draft"), 60),
        MOST_MEMORY,
    ),
    (
        "C1 at `final`, from 4,000 points",
        solving(lambda k: sheet(4000 * k, "final"), 60),
        MOST_MEMORY,
    ),
    ("A drape, from 2,000 points", solving(lambda k: drape(2000 * k), 60), MOST_MEMORY),
    ("A heap, from 1,000 bodies", solving(lambda k: heap(1000 * k), 120), MOST_MEMORY),
    ("H2, from 1,000 strands", solving(lambda k: turning_head(1000 * k), 60), MOST_MEMORY),
    ("A whole run with exports, from 100 frames", writing, SAME_MEMORY),
]


def in_new_folder(measure: Measure, factor: int) -> tuple[float, float]:
    with tempfile.TemporaryDirectory(prefix="rumple-bench-") as folder:
        return measure(factor, Path(folder))


def growth_table(repeats: int) -> Table:
    table = [["Ten times the work", "ms", "Time", "Peak MB", "Memory", "Verdict"]]
    for name, measure, most_memory in GROWTHS:
        print(name, file=sys.stderr)
        runs = [(*in_new_folder(measure, 1), *in_new_folder(measure, 10)) for _ in range(repeats)]
        ms, megabytes, more_ms, more_megabytes = map(median, zip(*runs, strict=True))
        met = more_ms < MOST_TIME * ms and more_megabytes < most_memory * megabytes
        times = [f"{ms:.1f} to {more_ms:.1f}", f"{more_ms / ms:.1f}×"]
        sizes = [f"{megabytes:.1f} to {more_megabytes:.1f}", f"{more_megabytes / megabytes:.2f}×"]
        table.append([name, *times, *sizes, "met" if met else "MISSED"])
    return table


def largest_table() -> Table:
    table = [["120 frames, on every core", "Seconds", "Peak MB"]]
    for name, nodes in (
        ("C1 at `draft`, with 1,000,000 points", sheet(1_000_000, "draft")),
        ("A heap of 50,410 bodies", heap(50_000)),
    ):
        print(name, file=sys.stderr)
        with tempfile.TemporaryDirectory(prefix="rumple-bench-") as folder:
            table.append(
                [name, *(f"{figure:.0f}" for figure in whole_run(nodes, 120, Path(folder)))]
            )
    return table


def report_scaling(repeats: int, markdown: bool) -> bool:
    """Returns whether every target was met."""
    growth = growth_table(repeats)
    print(render(growth, markdown), end="\n\n", flush=True)
    print(render(largest_table(), markdown))
    return all(row[-1] == "met" for row in growth[1:])
