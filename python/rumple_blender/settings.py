"""What a .blend stores of Rumple: `object.rumple` and `scene.rumple`."""

from typing import Any

import bpy
from bpy.props import BoolProperty, EnumProperty, FloatProperty, PointerProperty, StringProperty

from .parameters import OVERRIDABLE, Parameter, properties_of

# A role is the type of its node, in capitals. A .blend stores its number.
ROLES = [
    ("NONE", "None", "Rumple leaves it out", "X", 0),
    ("CLOTH", "Cloth", "A sheet that stretches, bends and collides", "MOD_CLOTH", 1),
    ("SOFT", "Soft Body", "An elastic solid that fills its surface", "MOD_SOFT", 2),
    ("RIGID", "Rigid Body", "A solid that keeps its shape", "RIGID_BODY", 3),
    ("COLLIDER", "Collider", "It keeps its own animation, and others meet it", "MOD_PHYSICS", 4),
    ("ROD", "Rod", "Curves, hair or loose edges that bend, twist and stretch", "CURVES", 5),
]
BEGINNINGS = [
    ("AUTO", "The Pose That Fits", "The rest pose, if cloth crosses colliders much less there", 0),
    ("FIRST", "The First Frame", "Armatures start as they are posed in the first frame", 1),
    ("REST", "The Rest Pose", "Armatures ease from their rest pose into the first frame", 2),
]
BODY_TYPES = [role[0].lower() for role in ROLES[1:]]
SCENE_TYPES = ["simulate", "wind"]

PARAMETERS: dict[str, list[Parameter]] = {}
"""Of each of those types, once the program has described them."""

FIXED = {"options": set(), **OVERRIDABLE}


def property_group(name: str, properties: dict[str, Any]) -> type:
    return type(f"Rumple{name}", (bpy.types.PropertyGroup,), {"__annotations__": properties})


def settings_classes() -> list[type]:
    """In the order in which to register them. The last two are an object's and a scene's."""
    nodes = {
        node_type: property_group(
            node_type.title(),
            {key: made for each in parameters for key, made in properties_of(each).items()},
        )
        for node_type, parameters in PARAMETERS.items()
    }

    def pointers(types: list[str]) -> dict[str, Any]:
        return {key: PointerProperty(type=nodes[key], **OVERRIDABLE) for key in types if nodes}

    of_object = {
        "role": EnumProperty(name="Role", items=ROLES, **FIXED),
        "pin_group": StringProperty(
            name="Pin Group", description="The vertices that follow the object's animation", **FIXED
        ),
        "pin_roots": BoolProperty(
            name="Pin Roots",
            description="Without a pin group, each curve's first point follows the animation",
            default=True,
            **FIXED,
        ),
        # The start of the names of its result's files, by which its modifiers are known.
        "baked_as": StringProperty(options={"HIDDEN"}, **OVERRIDABLE),
        **pointers(BODY_TYPES),
    }
    of_scene = {
        "begin": EnumProperty(name="Begin In", items=BEGINNINGS, **FIXED),
        "ease": FloatProperty(
            name="Ease (s)",
            description="The time before the first frame in which armatures leave their rest pose",
            default=0.5,
            min=0.05,
            max=60,
            **FIXED,
        ),
        "samples": bpy.props.IntProperty(
            name="Samples per Frame",
            description="How often animation is read in each frame. 0 chooses",
            min=0,
            max=100,
            **FIXED,
        ),
        "use_wind": BoolProperty(name="Wind", description="Blow on the cloth", **FIXED),
        # What the last bake said, as a JSON list of [level, text].
        "messages": StringProperty(options={"HIDDEN"}),
        **pointers(SCENE_TYPES),
    }
    return [*nodes.values(), property_group("Object", of_object), property_group("Scene", of_scene)]


def moves(obj: bpy.types.Object) -> bool:
    """Whether the simulation moves it."""
    return obj.rumple.role not in ("NONE", "COLLIDER")


def has_roots(obj: bpy.types.Object) -> bool:
    """The edges of a mesh run no way in particular."""
    return obj.rumple.role == "ROD" and obj.type in ("CURVE", "CURVES")


def can_be_pinned(node_type: str) -> bool:
    return any(each.name == "pin_weight" for each in PARAMETERS.get(node_type, []))
