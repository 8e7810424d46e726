"""Runs a scene with Blender's cloth. bench/engines.py runs it inside Blender.

It takes the path of a JSON description, and writes beside it every frame's points as floats
(frames.bin) and the mean ms of a frame (time.txt). A body's poses are beside it in the same form
(poses.bin). Blender's Python may have no NumPy.
"""

import json
import math
import struct
import sys
import time
from array import array
from pathlib import Path
from typing import Any

import bpy

COLLIDER_THICKNESS = 0.001  # m; the least that Blender takes.


def add_mesh(name: str, points: list[list[float]], faces: list[list[int]]) -> Any:
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], faces)
    body = bpy.data.objects.new(name, mesh)
    bpy.context.scene.collection.objects.link(body)
    return body


def add_ball_and_floor(ball: dict[str, Any]) -> list[Any]:
    bpy.ops.mesh.primitive_ico_sphere_add(
        subdivisions=4, radius=ball["radius"], location=ball["center"]
    )
    corners: list[list[float]] = [[-5, 0, -5], [-5, 0, 5], [5, 0, 5], [5, 0, -5]]
    return [bpy.context.object, add_mesh("floor", corners, [[0, 1, 2, 3]])]


def add_character(shot: dict[str, Any], poses: Path) -> Any:
    body = add_mesh("body", shot["body"]["points"], shot["body"]["triangles"])
    header = (b"POINTCACHE2", 1, len(shot["body"]["points"]), 0, 1, shot["frames"] + 1)
    cache = poses.with_suffix(".pc2")
    cache.write_bytes(struct.pack("<12siiffi", *header) + poses.read_bytes())
    motion = body.modifiers.new("motion", "MESH_CACHE")
    motion.cache_format, motion.filepath, motion.frame_start = "PC2", str(cache), 1
    return body


def add_colliders(shot: dict[str, Any], poses: Path) -> None:
    for body in (
        add_ball_and_floor(shot["ball"]) if "ball" in shot else [add_character(shot, poses)]
    ):
        body.modifiers.new("collision", "COLLISION")
        body.collision.thickness_outer = COLLIDER_THICKNESS
        body.collision.cloth_friction = 100 * shot["friction"]


def add_cloth(shot: dict[str, Any]) -> Any:
    sheet = add_mesh("sheet", shot["points"], shot["triangles"])
    cloth = sheet.modifiers.new("cloth", "CLOTH")
    cloth.point_cache.frame_end = shot["frames"] + 1
    settings, contact = cloth.settings, cloth.collision_settings
    settings.quality = 8
    settings.tension_stiffness = settings.compression_stiffness = settings.shear_stiffness = 60
    settings.bending_stiffness = 0.05
    settings.air_damping = 0
    # Blender's cloth ignores the frame rate: at speed 1, a frame lasts sqrt(0.001) s.
    settings.time_scale = 1 / shot["fps"] / math.sqrt(0.001)
    contact.collision_quality = 4
    contact.distance_min = shot["thickness"] - COLLIDER_THICKNESS
    contact.use_self_collision = True
    contact.self_distance_min = 0.003
    contact.self_friction = 100 * shot["friction"]
    return sheet


def main(path: Path) -> None:
    shot = json.loads(path.read_text())
    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    scene.gravity = (0, -9.81, 0)
    scene.render.fps = shot["fps"]
    add_colliders(shot, path.with_name("poses.bin"))
    sheet = add_cloth(shot)

    points = array("f", [0]) * (3 * len(shot["points"]))
    seconds = []
    with path.with_name("frames.bin").open("wb") as frames:
        for frame in range(shot["frames"] + 1):
            start = time.perf_counter()
            scene.frame_set(frame + 1)  # Blender's starting state is its frame 1.
            seconds.append(time.perf_counter() - start)
            moved = sheet.evaluated_get(bpy.context.evaluated_depsgraph_get())
            moved.data.vertices.foreach_get("co", points)
            points.tofile(frames)
    path.with_name("time.txt").write_text(str(1000 * sum(seconds[1:]) / shot["frames"]))


main(Path(sys.argv[-1]))
