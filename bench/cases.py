"""What is run, and what it must reach. A new scene or peer is a few more lines in all_cases."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

from bench import engines, garments, scenes, solids, strands, volumes
from bench.scenes import Parameters, Scene

Settings = dict[str, dict[str, Parameters]]  # By scene, then by type of node.

# Settings choose stiffness and how to solve. Anything else would make it another scene.
TUNABLE = {
    "cloth": ["stretch"],
    "simulate": ["quality", "method", "substeps", "iterations", "collision_passes"],
}


@dataclass(frozen=True)
class Case:
    scene_name: str
    name: str
    scene: Callable[
        [], Scene | garments.Outfit | solids.Heap | volumes.Block | strands.Bundle | volumes.Timed
    ]
    engine: engines.Engine
    peer: str | None = None  # Which peer this is, if it is not Rumple.
    baseline: "Case | None" = None  # What the table's ratio is against.
    speedups: tuple[tuple[float, "Case"], ...] = ()  # At least so many times as fast as each.
    limits: dict[str, float] = field(default_factory=dict)  # The most that a figure may be.

    @property
    def title(self) -> str:
        return f"{self.scene_name} {self.name}"


def drafted(nodes: dict[str, Parameters]) -> dict[str, Parameters]:
    return nodes | {"simulate": nodes.get("simulate", {}) | {"quality": "draft"}}


def draft_of(final: Case, engine: engines.Engine, *speedups: tuple[float, Case]) -> Case:
    return replace(final, name="Rumple, draft", engine=engine, speedups=((2, final), *speedups))


def paired(alone: Case, engine: engines.Engine, speedup: float) -> Case:
    return replace(
        alone, name=f"{alone.name}, 2 threads", engine=engine, speedups=((speedup, alone),)
    )


def read_settings(path: Path) -> Settings:
    def members(value: Any, place: str) -> dict[str, Any]:
        if not isinstance(value, dict):
            raise ValueError(f"{place} must be a JSON object")
        return value

    settings = members(json.loads(path.read_text()), "the whole")
    for scene, nodes in settings.items():
        for node, parameters in members(nodes, scene).items():
            for name in members(parameters, f"{scene}.{node}"):
                if name not in TUNABLE.get(node, ()):
                    raise ValueError(f"{scene}.{node}.{name} is not a setting; those are {TUNABLE}")
    return settings


def rigid_cases(settings: Settings) -> list[Case]:
    def race(
        name: str,
        scene: Callable[[], solids.Heap],
        peer: engines.Engine,
        speedup: float,
        limits: dict[str, float],
    ) -> list[Case]:
        jolt = Case(name, "Jolt", scene, peer, peer="jolt")
        ours = partial(Case, name, scene=scene, baseline=jolt, limits=limits)
        tuned = partial(engines.rumple_heap, settings=settings.get(name, {}))
        alone = ours("Rumple, tuned", engine=partial(tuned, threads=1), speedups=((speedup, jolt),))
        return [
            jolt,
            Case(name, "Bullet", scene, bullet, peer="bullet", baseline=jolt),
            ours("Rumple", engine=untuned, limits={}),
            alone,
            paired(alone, partial(tuned, threads=2), 1.6),
        ]

    untuned = partial(engines.rumple_heap, settings={}, threads=1)
    jolt = partial(engines.peer_heap, peer="jolt", steps=1)
    bullet = partial(engines.peer_heap, peer="bullet", steps=1, iterations=10, slop=1e-3)
    return [
        *race(
            "R1",
            solids.pyramid,
            partial(jolt, iterations=6, slop=2e-4),
            3,
            {"drift": 25, "sink": 10},
        ),
        *race(
            "R2",
            solids.pile,
            partial(jolt, steps=2, iterations=5, slop=2e-3),
            1.5,
            {"overlap": 10, "megabytes": 50},
        ),
        Case(
            "R3",
            "Jolt",
            solids.heavy_stack,
            partial(jolt, steps=64, iterations=10, slop=1e-3),
            peer="jolt",
        ),
        Case(
            "R3",
            "Bullet",
            solids.heavy_stack,
            partial(bullet, steps=16, iterations=100),
            peer="bullet",
        ),
        Case("R3", "Rumple", solids.heavy_stack, untuned, limits={"drift": 10, "sink": 10}),
    ]


def volume_cases(settings: Settings) -> list[Case]:
    s1 = partial(Case, "S1", scene=volumes.block)
    jolt = s1("Jolt", engine=partial(volumes.jolt_block, substeps=26), peer="jolt")
    s1 = partial(s1, baseline=jolt, limits={"volume_error": 1.5})
    water = partial(Case, "water", scene=partial(volumes.Timed, "2048"))
    copy = water("a copy", engine=partial(volumes.water_kernel, work="copy"))
    step = partial(volumes.water_kernel, work="step")
    defaults = partial(volumes.rumple_block, settings={})
    final = s1("Rumple", engine=defaults, speedups=((3, jolt),))
    return [
        jolt,
        final,
        draft_of(final, partial(volumes.rumple_block, settings=drafted(settings.get("S1", {})))),
        copy,
        water("Rumple", engine=step, baseline=copy, speedups=((0.5, copy),)),
        Case(
            "playground",
            "Rumple, draft, 2 threads",
            partial(volumes.Timed, "playground"),
            partial(volumes.example, threads=2, edits=("sim.quality=draft",)),
            limits={"ms": 1000 / scenes.FPS},
        ),
    ]


def classic_cases() -> list[Case]:
    """The originals cannot be run here, so their times on a like machine are the yardstick."""

    def case(name: str, most_ms: float, *edits: str) -> Case:
        engine = partial(volumes.example, threads=1, edits=edits)
        return Case("classic", name, partial(volumes.Timed, name), engine, limits={"ms": most_ms})

    return [
        case("ms-hang", 2.9 / 2),
        case("pbd-hang", 16 / 10),
        # In real time: a frame is one step.
        case("pbd-hang-wind", 8),
        case("pbd-drop", 8),
        case("pbd-drop-floor", 3),
        case("pbd-drop-floor-dual", 3),
        case("jello", 1.0 / 5, "fps=2000", "frames=4000", "sim.substeps=1"),
    ]


def gpu_cases(settings: Settings) -> list[Case]:
    """Their targets are for an H100. Each runs beside the CPU solver on all of the cores."""
    cores = os.cpu_count() or 1

    def race(
        name: str,
        scene: Callable[[], Any],
        engine: Callable[..., engines.Run],
        limits: dict[str, float],
    ) -> list[Case]:
        def beside_gpu() -> Any:
            if not engines.has_real_gpu():
                raise scenes.UnavailableError("there is no real GPU")
            return scene()

        cpu = Case("gpu", f"{name}, CPU", beside_gpu, partial(engine, threads=cores))
        on_gpu = partial(engine, threads=cores, device="gpu")
        return [cpu, Case("gpu", name, beside_gpu, on_gpu, baseline=cpu, limits=limits)]

    sheet = partial(engines.rumple, settings=settings.get("C2-256", {}))
    dress = partial(garments.outfit, "dress_dance", "dress")
    taut = {"mean_stretch": 1.0, "crossings": 0}
    return [
        *race("C2-256", partial(scenes.drape, 256), sheet, taut | {"ms": 16}),
        *race("C2-512", partial(scenes.drape, 512), sheet, taut | {"ms": 60}),
        *race("G2", dress, garments.rumple, {"ms": 16, "p99_stretch": 25, "crossings": 0}),
    ]


def sheet_cases(settings: Settings) -> list[Case]:
    def rumple(scene: str, threads: int = 1, draft: bool = False) -> engines.Engine:
        nodes = settings.get(scene, {})
        own = drafted(nodes) if draft else {"cloth": nodes.get("cloth", {})}
        return partial(engines.rumple, settings=own, threads=threads)

    c1 = partial(Case, "C1", scene=scenes.hang)
    jolt = c1(
        "Jolt",
        engine=partial(engines.peer_sheet, peer="jolt", substeps=90, setting=1e-3),
        peer="jolt",
    )
    c1 = partial(c1, baseline=jolt)
    bullet = c1(
        "Bullet",
        engine=partial(engines.peer_sheet, peer="bullet", substeps=44, setting=4),
        peer="bullet",
    )
    swings = {"mean_stretch": 1, "p99_stretch": 2, "motion_error": 0.1, "megabytes": 64}
    swung = c1("Rumple", engine=rumple("C1"), speedups=((4, jolt),), limits=swings)

    c2 = partial(Case, "C2", scene=partial(scenes.drape, 64))
    drapes: dict[str, float] = {"mean_stretch": 1, "crossings": 0, "depth": 0}
    blender = c2("Blender", engine=engines.blender, peer="blender")
    draped = c2(
        "Rumple", engine=rumple("C2"), baseline=blender, speedups=((60, blender),), limits=drapes
    )
    fine = Case(
        "C2-128",
        "Rumple, draft",
        partial(scenes.drape, 128),
        rumple("C2-128", draft=True),
        baseline=blender,
        speedups=((4, blender),),
        limits=drapes | {"megabytes": 150},
    )
    worn: dict[str, float] = {"mean_stretch": 2, "crossings": 0}
    jacket = Case("jacket", "Rumple", scenes.jacket, rumple("jacket"), limits=worn)
    return [
        *(jolt, bullet, swung, paired(swung, rumple("C1", threads=2), 1.7)),
        draft_of(swung, rumple("C1", draft=True), (8, jolt)),
        *(blender, draped, draft_of(draped, rumple("C2", draft=True)), fine),
        *(jacket, draft_of(jacket, rumple("jacket", draft=True))),
    ]


def garment_cases() -> list[Case]:
    def race(name: str, file: str, garment: str, speedup: float, most_stray: int) -> list[Case]:
        case = partial(Case, name, scene=partial(garments.outfit, file, garment))
        release = case("release 0.1.0", engine=garments.release, peer="release")
        blender = case("Blender", engine=garments.blender, peer="blender", baseline=release)
        ours = case(
            "Rumple",
            engine=partial(garments.rumple, threads=1),
            baseline=release,
            speedups=((speedup, release),),
            limits={"p99_stretch": 25, "crossings": 0, "stray": most_stray, "slowest": 5},
        )
        return [release, blender, ours]

    # One point in a thousand may be stray.
    release, blender, tee = race("G1", "tee_walk", "tee", 3, most_stray=5)
    tee = replace(
        tee, speedups=(*tee.speedups, (20, blender)), limits=tee.limits | {"megabytes": 150}
    )
    return [
        *(release, blender, tee, paired(tee, partial(garments.rumple, threads=2), 1.7)),
        *race("G2", "dress_dance", "dress", 6, most_stray=10),
    ]


def rod_cases(tee: Case) -> list[Case]:
    h1 = partial(Case, "H1", scene=strands.Bundle)
    peer = partial(strands.jolt_bundle, inertia=8)
    jolt = h1("Jolt", engine=partial(peer, substeps=80, give=0.7), peer="jolt")
    h1 = partial(h1, baseline=jolt)
    bars = {"mean_stretch": 0.05, "motion_error": 0.01}
    final = h1("Rumple", engine=strands.rumple_bundle, speedups=((2, jolt),), limits=bars)
    groom = partial(Case, baseline=tee, speedups=((1 / 3, tee),), limits={"megabytes": 300})
    return [
        jolt,
        h1("Jolt, at 1% stretch", engine=partial(peer, substeps=20, give=0.85), peer="jolt"),
        final,
        groom("H2", "Rumple", partial(volumes.Timed, "head"), strands.rumple_head),
        groom(
            "H2", "the example", partial(volumes.Timed, "hair"), partial(volumes.example, threads=1)
        ),
    ]


def all_cases(settings: Settings) -> list[Case]:
    """In the order of running, with each baseline before the cases that are held against it."""
    worn = garment_cases()
    return [
        *sheet_cases(settings),
        *worn,
        *rod_cases(next(case for case in worn if case.title == "G1 Rumple")),
        *rigid_cases(settings),
        *volume_cases(settings),
        *classic_cases(),
        *gpu_cases(settings),
    ]


def chosen_cases(cases: list[Case], scene_names: list[str]) -> list[Case]:
    """The cases of those scenes, and their baselines."""
    chosen = [case for case in cases if case.scene_name in scene_names]
    baselines = [case.baseline for case in chosen]
    return [case for case in cases if case in chosen or case in baselines]
