"""Tells whether a shot should begin in the armatures' rest pose, on which garments are modelled."""

from contextlib import ExitStack

import bpy
import numpy as np
from mathutils.bvhtree import BVHTree

from .staging import show_rest_pose
from .surface import column, mesh_of, world_points


def count_crossings(context: bpy.types.Context, objects: list[bpy.types.Object]) -> int:
    """The pairs of a cloth's triangle and a collider's that pass through each other."""
    depsgraph = context.evaluated_depsgraph_get()

    def trees(role: str) -> list[BVHTree]:
        made = []
        for evaluated in (
            obj.evaluated_get(depsgraph) for obj in objects if obj.rumple.role == role
        ):
            with mesh_of(evaluated) as mesh:
                mesh.calc_loop_triangles()
                triangles = column(mesh.loop_triangles, "vertices", np.int32, 3).tolist()
                points = world_points(evaluated, mesh).tolist()
            made.append(BVHTree.FromPolygons(points, triangles, all_triangles=True))
        return made

    cloths = trees("CLOTH")
    colliders = trees("COLLIDER") if cloths else []
    return sum(len(cloth.overlap(collider)) for cloth in cloths for collider in colliders)


def begins_at_rest(context: bpy.types.Context, objects: list[bpy.types.Object]) -> bool:
    scene = context.scene
    if scene.rumple.begin != "AUTO" or not bpy.data.armatures:
        return bool(scene.rumple.begin == "REST")
    scene.frame_set(scene.frame_start)
    posed = count_crossings(context, objects)
    if not posed:
        return False
    with ExitStack() as undo:
        show_rest_pose(undo)
        return 2 * count_crossings(context, objects) < posed
