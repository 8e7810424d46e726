"""Which program to run, and how. The settings and the panels are made anew for each program."""

import bpy

from . import panels, settings
from .parameters import OVERRIDABLE, parameters_of
from .program import describe_nodes, find_program
from .progress import BakeError

REGISTERED: list[type] = []


def remove_interface() -> None:
    if REGISTERED:
        del bpy.types.Object.rumple, bpy.types.Scene.rumple, bpy.types.WindowManager.rumple_progress
    while REGISTERED:
        bpy.utils.unregister_class(REGISTERED.pop())
    settings.PARAMETERS.clear()


def rebuild_interface() -> None:
    """Without a program there are only the roles and pins. The other values stay in the .blend."""
    remove_interface()
    try:
        nodes = describe_nodes()
        types = settings.BODY_TYPES + settings.SCENE_TYPES
        settings.PARAMETERS.update({each: parameters_of(nodes[each]) for each in types})
    except (BakeError, KeyError) as error:
        print(f"Rumple: {error}")
    groups = settings.settings_classes()
    for each in groups + panels.panel_classes():
        bpy.utils.register_class(each)
        REGISTERED.append(each)
    bpy.types.Object.rumple = bpy.props.PointerProperty(type=groups[-2], **OVERRIDABLE)
    bpy.types.Scene.rumple = bpy.props.PointerProperty(type=groups[-1], **OVERRIDABLE)
    bpy.types.WindowManager.rumple_progress = bpy.props.FloatProperty(
        name="Progress", subtype="PERCENTAGE", min=0, max=100, precision=0
    )


class RumplePreferences(bpy.types.AddonPreferences):
    bl_idname = __package__
    __annotations__ = {
        "program": bpy.props.StringProperty(
            name="Program",
            description="The rumple program. By default, the one that wrote this add-on, or else "
            "the one on PATH",
            subtype="FILE_PATH",
            update=lambda _preferences, _context: rebuild_interface(),
        ),
        "device": bpy.props.EnumProperty(
            name="Device",
            description="Where to simulate",
            items=[("auto", "Automatic", ""), ("cpu", "CPU", ""), ("gpu", "GPU", "")],
        ),
        "threads": bpy.props.IntProperty(
            name="Threads", description="0 takes one for each core", min=0, max=1024
        ),
    }

    def draw(self, _context: bpy.types.Context) -> None:
        self.layout.use_property_split = True
        for name in ("program", "device", "threads"):
            self.layout.prop(self, name)
        try:
            self.layout.label(text=f"Using {find_program()}", icon="CHECKMARK", translate=False)
        except BakeError as error:
            self.layout.label(text=str(error), icon="ERROR", translate=False)
