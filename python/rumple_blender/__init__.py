"""Rumple's add-on for Blender. Its manual is docs/guides/blender.md."""

import bpy

from . import operators, preferences

# Blender 4.2 and later read blender_manifest.toml instead.
bl_info = {
    "name": "Rumple",
    "description": "Bake cloth, hair, soft bodies and rigid bodies with Rumple",
    "blender": (3, 4, 0),
    "location": "Properties > Physics, and Properties > Scene",
    "category": "Physics",
}

CLASSES = (preferences.RumplePreferences, operators.Bake, operators.Free, operators.SaveScene)


def register() -> None:
    for each in CLASSES:
        bpy.utils.register_class(each)
    preferences.rebuild_interface()
    bpy.app.handlers.save_post.append(operators.after_saving)


def unregister() -> None:
    bpy.app.handlers.save_post.remove(operators.after_saving)
    preferences.remove_interface()
    for each in reversed(CLASSES):
        bpy.utils.unregister_class(each)
