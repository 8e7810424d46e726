"""Small scenes for the add-on's cases, which run inside Blender."""

import json
import tempfile
import unittest
from pathlib import Path

import bpy
import numpy as np


class InBlend(unittest.TestCase):
    """A saved file with nothing in it, and nine frames at 24 a second."""

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()), "-my #1 shots é")
        self.folder.mkdir()
        self.start_afresh()
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "take #2.blend"))

    def start_afresh(self):
        bpy.ops.wm.read_homefile(use_empty=True)
        self.scene = bpy.context.scene
        self.scene.frame_end = 9
        self.scene.rumple.simulate.air = 0

    def bake(self):
        """Gives the warnings, and then the summary."""
        self.assertEqual(bpy.ops.rumple.bake(), {"FINISHED"})
        return [text for _, text in json.loads(self.scene.rumple.messages)]

    def saved_scene(self):
        bpy.ops.rumple.save_scene(filepath=str(self.folder / "farm #1.json"))
        return json.loads((self.folder / "farm #1.json").read_text())


def added(name, role):
    obj = bpy.context.object
    obj.name, obj.rumple.role = name, role
    return obj


def sheet(name="Sheet", role="CLOTH", cuts=4, size=1, **placing):
    bpy.ops.mesh.primitive_grid_add(x_subdivisions=cuts, y_subdivisions=cuts, size=size, **placing)
    return added(name, role)


def ball(name="Ball", role="COLLIDER", radius=0.3, **placing):
    bpy.ops.mesh.primitive_ico_sphere_add(subdivisions=3, radius=radius, **placing)
    return added(name, role)


def cube(name, role, size=0.2, **placing):
    bpy.ops.mesh.primitive_cube_add(size=size, **placing)
    return added(name, role)


def paint(obj, name, where):
    chosen = [vertex.index for vertex in obj.data.vertices if where(vertex.co)]
    obj.vertex_groups.new(name=name).add(chosen, 1, "REPLACE")
    return chosen


def pin(obj, where=lambda point: point.y > 0.49):
    obj.rumple.pin_group = 'top "edge" é'
    return paint(obj, obj.rumple.pin_group, where)


def key(owner, name, values):
    """`values` maps frames to values."""
    for frame, value in values.items():
        setattr(owner, name, value)
        owner.keyframe_insert(name, frame=frame)


def rig(obj):
    """Gives the one bone that moves all of it."""
    bpy.ops.object.armature_add()
    armature = bpy.context.object
    paint(obj, "Bone", lambda _: True)
    obj.modifiers.new("Armature", "ARMATURE").object = armature
    armature.pose.bones[0].rotation_mode = "XYZ"
    return armature.pose.bones[0]


def points(obj, frame):
    """As Blender shows them, in the world."""
    bpy.context.scene.frame_set(frame)
    shown = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return np.array([shown.matrix_world @ vertex.co for vertex in shown.data.vertices])


def film(obj):
    scene = bpy.context.scene
    return np.array([points(obj, frame) for frame in range(scene.frame_start, scene.frame_end + 1)])
