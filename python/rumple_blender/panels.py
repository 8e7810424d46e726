"""The panels in the Physics and Scene tabs. Their rows come from the program's parameters."""

import json
import textwrap
from collections.abc import Callable
from functools import partial

import bpy
from bpy.types import Context, UILayout

from .parameters import Parameter, label_of
from .progress import Running
from .settings import BODY_TYPES, PARAMETERS, SCENE_TYPES, can_be_pinned, has_roots
from .shot import gravity_scale

LETTER_WIDTH = 6.5  # Pixels, at an interface scale of 1. A label does not wrap by itself.
ICONS = {"INFO": "INFO", "WARNING": "ERROR", "ERROR": "CANCEL"}


def left_out_text(values: bpy.types.PropertyGroup, parameter: Parameter) -> str:
    return f"As {values.fabric.title()}" if parameter.by_fabric else "Default"


def groups_of(owner: bpy.types.ID) -> tuple[bpy.types.ID, str]:
    """Where its groups are listed. Hair has attributes in their place."""
    is_hair = getattr(owner, "type", None) == "CURVES"
    return (owner.data, "attributes") if is_hair else (owner, "vertex_groups")


def draw_parameter(
    layout: UILayout, owner: bpy.types.ID, node_type: str, parameter: Parameter
) -> None:
    values, key = getattr(owner.rumple, node_type), parameter.key
    if parameter.is_optional:
        row = layout.row(heading=parameter.label)
        is_given = getattr(values, f"use_{key}")
        row.prop(values, f"use_{key}", text="" if is_given else left_out_text(values, parameter))
        if not is_given:
            return
        row.prop(values, key, text="")
    elif parameter.kind == "selection":
        layout.prop_search(values, key, *groups_of(owner))
    else:
        layout.prop(values, key)
    if parameter.has_own_group and getattr(*groups_of(owner), None):
        layout.prop_search(values, f"{key}_group", *groups_of(owner), text="Painted By")
        if getattr(values, f"{key}_group"):
            layout.prop(values, f"{key}_painted", text="At Weight 1")


def draw_message(layout: UILayout, context: Context, level: str, text: str) -> None:
    letters = context.region.width / context.preferences.system.ui_scale / LETTER_WIDTH - 8
    column = layout.column(align=True)
    for number, line in enumerate(textwrap.wrap(text, max(int(letters), 20))):
        column.label(text=line, icon="BLANK1" if number else ICONS[level], translate=False)


def draw_baking(layout: UILayout, context: Context) -> None:
    if task := Running.task:
        bar = layout.row()
        bar.use_property_split = False
        bar.prop(context.window_manager, "rumple_progress", text=task, slider=True)
        layout.label(text="Press Esc to stop")
        return
    row = layout.row(align=True)
    row.operator("rumple.bake", icon="PHYSICS")
    row.operator("rumple.free", icon="TRASH")
    if not PARAMETERS:
        advice = "Choose the rumple program under Preferences > Add-ons > Rumple"
        draw_message(layout, context, "ERROR", advice)
    for level, text in json.loads(context.scene.rumple.messages or "[]"):
        draw_message(layout, context, level, text)


def is_first_choice(node_type: str, parameter: Parameter) -> bool:
    """The choice that a node lists first, such as the fabric, goes on the main panel."""
    return parameter.kind == "choice" and parameter is PARAMETERS[node_type][0]


def draw_object(layout: UILayout, context: Context) -> None:
    obj = context.object
    node_type = obj.rumple.role.lower()
    layout.prop(obj.rumple, "role")
    for parameter in PARAMETERS.get(node_type, []):
        if is_first_choice(node_type, parameter):
            draw_parameter(layout, obj, node_type, parameter)
    if has_roots(obj):
        layout.prop(obj.rumple, "pin_roots")
    if can_be_pinned(node_type) and obj.type != "CURVE":
        layout.prop_search(obj.rumple, "pin_group", *groups_of(obj))
    if node_type != "none":
        draw_baking(layout, context)


def draw_scene(layout: UILayout, context: Context) -> None:
    scene = context.scene
    for name in ("begin", "ease", "samples", "use_wind"):
        layout.prop(scene.rumple, name)
    strength = scene.gravity.length * gravity_scale(scene, [scene.gravity]) * scene.use_gravity
    layout.label(text=f"Gravity is {strength:.3g} m/s²", translate=False)
    draw_baking(layout, context)
    layout.operator("rumple.save_scene", icon="EXPORT")


def draw_group(node_type: str, group: str, layout: UILayout, context: Context) -> None:
    owner = context.scene if node_type in SCENE_TYPES else context.object
    column = layout.column()
    for parameter in PARAMETERS[node_type]:
        if parameter.group == group and not is_first_choice(node_type, parameter):
            draw_parameter(column, owner, node_type, parameter)


def has_surface(context: Context) -> bool:
    kinds = ("MESH", "CURVE", "CURVES", "SURFACE", "FONT")
    return bool(context.object) and context.object.type in kinds


def is_in_use(node_type: str, context: Context) -> bool:
    if node_type in BODY_TYPES:
        return has_surface(context) and context.object.rumple.role.lower() == node_type
    return node_type != "wind" or context.scene.rumple.use_wind


def panel(
    name: str,
    draw: Callable[[UILayout, Context], None],
    poll: Callable[[Context], bool],
    **members: object,
) -> type:
    def draw_split(self: bpy.types.Panel, context: Context) -> None:
        self.layout.use_property_split = True
        draw(self.layout, context)

    members |= {"bl_space_type": "PROPERTIES", "bl_region_type": "WINDOW", "draw": draw_split}
    members["poll"] = classmethod(lambda _class, context: poll(context))
    return type(f"RUMPLE_PT_{name}", (bpy.types.Panel,), members)


def panel_classes() -> list[type]:
    """Each node has a panel under the main one, and each of its groups has one under that."""
    classes = [
        panel("physics", draw_object, has_surface, bl_label="Rumple", bl_context="physics"),
        panel("scene", draw_scene, lambda _context: True, bl_label="Rumple", bl_context="scene"),
    ]
    for node_type, parameters in PARAMETERS.items():
        tab = "scene" if node_type in SCENE_TYPES else "physics"
        for group in dict.fromkeys(["", *(each.group for each in parameters)]):
            classes.append(
                panel(
                    f"{node_type}_{group}" if group else node_type,
                    partial(draw_group, node_type, group),
                    partial(is_in_use, node_type),
                    bl_label=label_of(group or node_type),
                    bl_context=tab,
                    bl_parent_id=f"RUMPLE_PT_{node_type if group else tab}",
                    bl_options={"DEFAULT_CLOSED"},
                )
            )
    return classes
