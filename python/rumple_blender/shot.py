"""Writes Blender's scene as one of Rumple's. It keeps Blender's axes, so Z is up."""

import json
import math
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy

from . import staging
from .body import Body, node_for, results_of
from .names import MOVING
from .playback import Result, Timeline
from .progress import BakeError, Step, Work
from .rest_pose import begins_at_rest
from .settings import SCENE_TYPES, has_roots, moves
from .values import NodeValues, keyed, keys_of, written

EARTH = 9.81  # m/s², and the length of a new scene's gravity.


@dataclass
class Shot:
    """What is needed to bring the simulation back. It holds none of Blender's data."""

    timeline: Timeline
    results: list[Result]
    names: dict[str, str]
    """Each object's, by its key."""
    warnings: list[str]


def metres_per_unit(scene: bpy.types.Scene) -> float:
    units = scene.unit_settings
    return 1.0 if units.system == "NONE" else float(written((units.scale_length,)))


def gravity_scale(scene: bpy.types.Scene, samples: Sequence[Sequence[float]]) -> float:
    """Gravity is in Blender's units. But a change of unit leaves it 9.81, which means Earth's."""
    is_earth = any(math.isclose(math.hypot(*each), EARTH, rel_tol=1e-5) for each in samples)
    return 1.0 if is_earth else metres_per_unit(scene)


def timeline_of(scene: bpy.types.Scene, eases: bool) -> Timeline:
    fps = scene.render.fps / written((scene.render.fps_base,))
    return Timeline(
        start=scene.frame_start,
        frames=scene.frame_end - scene.frame_start + 1,
        lead=math.ceil(round(scene.rumple.ease * fps, 3)) if eases else 0,
        fps=fps,
        metres=metres_per_unit(scene),
    )


def choose_objects(context: bpy.types.Context, warnings: list[str]) -> list[bpy.types.Object]:
    """Those with a role, and those that they name, in an order that no outliner changes."""
    context.view_layer.update()
    present, chosen = set(context.view_layer.objects), set()
    for obj in context.scene.objects:
        if obj.rumple.role == "NONE":
            continue
        if obj not in present:
            warnings.append(f'"{obj.name}" is left out, as its collection is excluded')
            continue
        if obj.type == "CURVES" and obj.rumple.role != "ROD":
            raise BakeError(f'"{obj.name}" is hair, and can only be a rod')
        if moves(obj) and obj.type != "MESH" and not has_roots(obj):
            roles = "a collider or a rod" if obj.type == "CURVE" else "a collider"
            raise BakeError(f'"{obj.name}" can only be {roles}; convert it to a mesh')
        if moves(obj) and obj.library:
            raise BakeError(f'"{obj.name}" is linked; make it local, or a library override')
        chosen.add(obj)
    if not any(map(moves, chosen)):
        raise BakeError(
            "Nothing moves; give an object the role Cloth, Soft Body, Rigid Body or Rod"
        )
    for obj in list(chosen):
        for named in NodeValues(obj, obj.rumple.role.lower()).references():
            if named.rumple.role != "NONE" and named not in present:
                raise BakeError(f'"{obj.name}" needs "{named.name}", which is not in this scene')
            chosen.add(named)
    return sorted(chosen, key=lambda obj: str(obj.name_full))


def read_bodies(
    context: bpy.types.Context, objects: list[bpy.types.Object], folder: Path, timeline: Timeline
) -> list[Body]:
    """As they are when the simulation begins."""
    scene = context.scene
    with ExitStack() as undo:
        if timeline.lead:
            staging.show_rest_pose(undo)
        scene.frame_set(timeline.start)
        with ExitStack() as undo_bare:
            staging.show_center_lines(undo_bare, objects)
            depsgraph = context.evaluated_depsgraph_get()
            bodies = [Body(obj, depsgraph, folder, timeline.frames) for obj in objects]
        depsgraph.update()
        for body in bodies:
            if body.is_rod:
                body.read_sleeve()
        differing = [
            body
            for body in bodies
            if moves(body.obj) and staging.show_as_rendered(undo, scene, body.obj)
        ]
        depsgraph.update()
        for body in differing:
            body.read_rendered()
    return bodies


def read_between_frames(
    scene: bpy.types.Scene, bodies: list[Body], timeline: Timeline
) -> Iterator[Step]:
    """Rumple moves points straight from sample to sample, which would shrink what turns fast."""
    moving = [(body, body.motion) for body in bodies if body.motion and body.motion.cache]
    needs = [motion.samples_needed(timeline.metres, timeline.fps) for _, motion in moving]
    samples = scene.rumple.samples or max(needs, default=1)
    if samples == 1 or not moving:
        return
    for _, motion in moving:
        motion.begin_refining(samples)
    for number in range(timeline.frames):
        for sample in range(1, samples if number else 0):
            scene.frame_set(timeline.start + number - 1, subframe=sample / samples)
            for body, motion in moving:
                motion.add_between(body.points())
        for _, motion in moving:
            motion.copy_frame(number)
        yield Step("Reading between frames", number + 1, timeline.frames)


def write_shot(context: bpy.types.Context, path: Path, is_bake: bool) -> Work[Shot]:
    """Writes the scene file, and its meshes into a folder beside it.

    The output of a bake is only what Blender is to play. Otherwise it has the colliders too.
    """
    scene = context.scene
    warnings: list[str] = []
    if context.mode.startswith("EDIT"):  # Until then, the edits are not in the mesh.
        bpy.ops.object.mode_set(mode="OBJECT")
    objects = choose_objects(context, warnings)
    folder = path.with_name(f"{path.stem}_files")
    folder.mkdir(parents=True, exist_ok=True)
    in_use = [each for each in SCENE_TYPES if each != "wind" or scene.rumple.use_wind]
    simulation, *forces = (NodeValues(scene, each) for each in in_use)
    gravity = []
    with ExitStack() as undo:
        undo.callback(scene.frame_set, scene.frame_current, subframe=scene.frame_subframe)
        staging.show_inputs(undo, scene, objects)
        timeline = timeline_of(scene, eases=begins_at_rest(context, objects))
        bodies = read_bodies(context, objects, folder, timeline)
        staging.show_center_lines(undo, objects)
        context.view_layer.update()
        is_animated = scene.animation_data or not all(body.is_still for body in bodies)
        for number in range(timeline.frames):
            if is_animated:
                scene.frame_set(timeline.start + number)
            for each in (simulation, *forces):
                each.sample()
            for body in bodies:
                body.sample()
            gravity.append(tuple(scene.gravity) if scene.use_gravity else (0.0, 0.0, 0.0))
            yield Step("Reading frame", number + 1, timeline.frames)
        yield from read_between_frames(scene, bodies, timeline)

    times = [(timeline.lead + number) / timeline.fps for number in range(timeline.frames)]
    nodes: dict[str, dict[str, Any]] = {}
    for body in bodies:
        nodes |= body.write(times, timeline.metres)
        warnings += body.warnings()
    nodes |= {force.node_type: force.describe(times, {}, node_for)[0] for force in forces}
    scale = gravity_scale(scene, gravity)
    nodes["sim"] = {
        **simulation.describe(times, {}, node_for)[0],
        "in": [body.node for body in bodies if body.values] + [each.node_type for each in forces],
        "gravity": keyed(keys_of([tuple(scale * g for g in each) for each in gravity], times)),
    }
    nodes[MOVING] = {"type": "pick", "in": "sim", "body": MOVING}
    output, results = results_of([body for body in bodies if moves(body.obj)])
    write_scene(path, timeline, nodes, output if is_bake else ["sim"])
    return Shot(timeline, results, {body.key: body.obj.name for body in bodies}, warnings)


def write_scene(
    path: Path, timeline: Timeline, nodes: dict[str, dict[str, Any]], output: list[str]
) -> None:
    frames = timeline.lead + timeline.frames - 1
    head = {"rumple": 1, "fps": timeline.fps, "frames": frames, "up": "z", "output": output}
    lines = [f"    {json.dumps(name)}: {json.dumps(node)}" for name, node in nodes.items()]
    body = ",\n".join(lines)
    path.write_text(f'{json.dumps(head)[:-1]},\n  "nodes": {{\n{body}\n  }}\n}}\n')
