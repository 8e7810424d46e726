"""For Blender: prints each mesh's points, in Rumple's axes, at each frame of a shot.

Its arguments are the frame rate, the last frame, and a .glb; or an .obj and a point cache.
"""

import json
import sys

import bpy
import numpy as np

if "bool" not in dir(np):  # Debian's Blender 3.4 uses a name that its NumPy has dropped.
    np.bool = bool

fps, last, mesh, *cache = sys.argv[sys.argv.index("--") + 1 :]
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps = int(fps)
if cache:
    bpy.ops.wm.obj_import(filepath=mesh)
    modifier = scene.objects[0].modifiers.new("Rumple", "MESH_CACHE")
    modifier.cache_format = cache[0][-3:].upper()
    modifier.filepath = cache[0]
else:
    bpy.ops.import_scene.gltf(filepath=mesh)

found = {}
for frame in range(int(last) + 1):
    scene.frame_set(frame)
    for thing in scene.objects:
        if thing.type != "MESH":
            continue
        posed = thing.evaluated_get(bpy.context.evaluated_depsgraph_get())
        points = [posed.matrix_world @ vertex.co for vertex in posed.data.vertices]
        entry = found.setdefault(thing.name, {"frames": []})
        entry["frames"].append([[x, z, -y] for x, y, z in points])
        entry["deforms"] = thing.data.shape_keys is not None
        entry["edges"] = [list(edge.vertices) for edge in thing.data.edges]
        entry["uvs"] = [list(corner.uv) for layer in thing.data.uv_layers for corner in layer.data]
        if not cache:
            shader = thing.active_material.node_tree.nodes["Principled BSDF"]
            entry["color"] = list(shader.inputs["Base Color"].default_value)[:3]
print("FOUND", json.dumps(found))
