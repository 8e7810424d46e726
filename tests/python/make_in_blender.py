"""For Blender: exports an FBX file. The arguments are that file, and what goes into it:

- A .glb, with a clip for each of its own.
- Or the exporter's options as JSON, for a skinned tube with shape keys and a mirrored, moving prop.
  Their points at each frame are then printed, in Rumple's axes.
"""

import json
import sys

import bpy
import numpy as np

if "bool" not in dir(np):  # Debian's Blender 3.4 uses a name that its NumPy has dropped.
    np.bool = bool

target, source = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps = 30


def key(thing, path, values):
    for frame, value in values.items():
        setattr(thing, path, value)
        thing.keyframe_insert(path, frame=frame)


def add_mesh(name, points, faces):
    mesh = bpy.data.meshes.new(name)
    mesh.from_pydata(points, [], faces)
    thing = bpy.data.objects.new(name, mesh)
    scene.collection.objects.link(thing)
    return thing


def add_skeleton():
    bpy.ops.object.armature_add(location=(0.5, 0.2, 0), rotation=(0, 0.3, 0), enter_editmode=True)
    skeleton = bpy.context.object
    lower = skeleton.data.edit_bones.new("lower")
    lower.head, lower.tail, lower.parent = (0, 0, 1), (0, 0, 2), skeleton.data.edit_bones[0]
    bpy.ops.object.mode_set(mode="OBJECT")
    skeleton.pose.bones["lower"].rotation_mode = "XYZ"
    key(skeleton.pose.bones["lower"], "rotation_euler", {1: (0.4, 0, 0), 9: (1.2, 0.3, 0.5)})
    key(skeleton, "location", {1: (0.5, 0.2, 0), 9: (1, 0, 0.3)})
    return skeleton


def add_tube(skeleton):
    """Its faces meet its points from the last to the first, and two of those are at one place."""
    points = [(x, y, z) for z in (0, 1, 2) for x, y in ((0.1, 0), (0, 0.1), (-0.1, 0), (0, -0.1))]
    quads = [
        (r + k, r + (k + 1) % 4, r + (k + 1) % 4 + 4, r + k + 4) for r in (4, 0) for k in range(4)
    ]
    tube = add_mesh("tube", [*points, points[0]], [(8, 9, 10, 11), *quads, (3, 2, 1, 12)])
    tube.parent, tube.location = skeleton, (0.02, 0, 0.1)
    tube.modifiers.new("skin", "ARMATURE").object = skeleton
    for bone, shares in {"Bone": (1, 0.4, 0), "lower": (0, 0.6, 1)}.items():
        group = tube.vertex_groups.new(name=bone)
        for point in range(13):
            group.add([point], shares[point // 4 % 3], "REPLACE")
    for k in range(2):
        tube.data.materials.append(bpy.data.materials.new(f"paint {k}"))
    tube.data.polygons[3].material_index = 1
    tube.data.uv_layers.new()
    tube.data.vertex_colors.new()
    for corner in tube.data.loops:
        tube.data.uv_layers[0].data[corner.index].uv = (corner.vertex_index / 16, 0.25)
        tube.data.vertex_colors[0].data[corner.index].color = (corner.vertex_index % 2, 0, 1, 1)
    tube.shape_key_add(name="basis")
    for point, (name, values) in enumerate(
        {"swell": {1: 0, 9: 1}, "dent": {3: 0.8, 7: 0}, "held": {}}.items()
    ):
        shape = tube.shape_key_add(name=name, from_mix=False)
        shape.data[4 + point].co.x += 0.2
        shape.value = 0.5
        key(shape, "value", values)
    return tube


def add_prop():
    points = [(0, 0, 0), (1, 0, 0), (0, 1, 0), (0, 0, 1), (5, 5, 5)]  # No face uses the last.
    prop = add_mesh("my prop é", points, [(1, 2, 3), (0, 2, 1), (0, 1, 3), (0, 3, 2)])
    prop.scale = (-0.5, 1, 2)
    key(prop, "rotation_euler", {1: (0, 0, 0), 9: (1, 2, 0)})
    return prop


def points_of(thing):
    posed = thing.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return [[x, z, -y] for x, y, z in (posed.matrix_world @ v.co for v in posed.data.vertices)]


found = {}
if source.endswith(".glb"):
    bpy.ops.import_scene.gltf(filepath=source)
    # By default the exporter drops keys, and that alone moves points by up to 3.3 mm.
    bpy.ops.export_scene.fbx(
        filepath=target, bake_anim_use_nla_strips=False, bake_anim_simplify_factor=0
    )
else:
    things = [add_tube(add_skeleton()), add_prop()]
    scene.frame_end = 9
    for frame in range(9, 0, -1):
        scene.frame_set(frame)
        for thing in things:
            found.setdefault(thing.name, []).insert(0, points_of(thing))
    one_clip = {"bake_anim_use_nla_strips": False, "bake_anim_use_all_actions": False}
    bpy.ops.export_scene.fbx(filepath=target, **one_clip, **json.loads(source))
print("FOUND", json.dumps(found))
