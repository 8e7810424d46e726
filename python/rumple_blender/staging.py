"""The passing changes under which Blender's scene is read. An ExitStack undoes each of them."""

from contextlib import ExitStack
from typing import Any

import bpy

from .playback import modifiers_after, own_modifiers
from .settings import moves

# By type of modifier, a setting of the viewport and that of a render.
RENDER_SETTINGS = {
    "SUBSURF": ("levels", "render_levels"),
    "MULTIRES": ("levels", "render_levels"),
    "SCREW": ("steps", "render_steps"),
    "OCEAN": ("viewport_resolution", "resolution"),
}


def change(undo: ExitStack, owner: Any, name: str, value: Any) -> bool:
    """Returns whether it had another value."""
    old = getattr(owner, name)
    if old != value:
        setattr(owner, name, value)
        undo.callback(setattr, owner, name, old)
    return bool(old != value)


def curves_of(obj: bpy.types.Object) -> list[bpy.types.FCurve]:
    """Its drivers, and the curves of its action."""
    animation = obj.animation_data
    if not animation:
        return []
    # An action's curves are its own before Blender 5, and in its layers from 4.4.
    action = animation.action
    strips = [strip for layer in getattr(action, "layers", []) for strip in layer.strips]
    holders = [action, *(bag for strip in strips for bag in strip.channelbags)]
    curves = [curve for holder in holders for curve in getattr(holder, "fcurves", [])]
    return [*animation.drivers, *curves]


def show_inputs(undo: ExitStack, scene: bpy.types.Scene, objects: list[bpy.types.Object]) -> None:
    """Hides every earlier result, and what follows one, and has Blender evaluate these objects."""
    for obj in scene.objects:
        for modifier in own_modifiers(obj) + (modifiers_after(obj) if moves(obj) else []):
            change(undo, modifier, "show_viewport", False)
    for obj in objects:
        # Blender skips an object that is disabled in viewports, or whose collections all are.
        if not obj.visible_get() and scene.collection not in obj.users_collection:
            scene.collection.objects.link(obj)
            undo.callback(scene.collection.objects.unlink, obj)
        for curve in curves_of(obj):
            if curve.data_path == "hide_viewport":
                change(undo, curve, "mute", True)
        change(undo, obj, "hide_viewport", False)
        if obj.data:  # A script may have changed the mesh without telling Blender.
            obj.data.update_tag()
        skip_normals(undo, obj)


def skip_normals(undo: ExitStack, obj: bpy.types.Object) -> None:
    """Before 4.1, Blender spends most of a skinned mesh's frame on normals that move no point."""
    is_only_skinned = all(each.type == "ARMATURE" for each in obj.modifiers if each.show_viewport)
    if is_only_skinned and hasattr(obj.data, "use_auto_smooth") and obj.data.users == 1:
        change(undo, obj.data, "use_auto_smooth", False)


def show_center_lines(undo: ExitStack, objects: list[bpy.types.Object]) -> None:
    """Takes from each curve object that is a rod all that gives it faces."""
    for obj in objects:
        if (obj.rumple.role, obj.type) != ("ROD", "CURVE"):
            continue
        for name, bare in (("bevel_depth", 0), ("extrude", 0), ("bevel_object", None)):
            change(undo, obj.data, name, bare)
        if obj.data.dimensions == "2D":
            change(undo, obj.data, "fill_mode", "NONE")


def show_rest_pose(undo: ExitStack) -> None:
    for armature in bpy.data.armatures:
        change(undo, armature, "pose_position", "REST")


def show_as_rendered(undo: ExitStack, scene: bpy.types.Scene, obj: bpy.types.Object) -> bool:
    """Returns whether a render may give the object's result another mesh than the viewport does."""
    render, changes = scene.render, []
    if render.use_simplify:
        level = render.simplify_subdivision_render
        change(undo, render, "simplify_subdivision", level)
    if obj.type == "CURVE" and (steps := obj.data.render_resolution_u):
        changes += [change(undo, each, "resolution_u", steps) for each in obj.data.splines]
    left_out = own_modifiers(obj) + modifiers_after(obj)
    for modifier in obj.modifiers:
        if modifier in left_out:
            continue
        changes.append(change(undo, modifier, "show_viewport", modifier.show_render))
        if modifier.type in RENDER_SETTINGS:
            shown, rendered = RENDER_SETTINGS[modifier.type]
            changes.append(change(undo, modifier, shown, getattr(modifier, rendered)))
    return any(changes) or bool(render.use_simplify and changes)
