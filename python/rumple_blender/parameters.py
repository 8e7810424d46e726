"""The parameters of Rumple's nodes, and the Blender properties that are made from them.

A parameter NAME has the property NAME, with `_` for each dot. One that has no default also has
`use_NAME`. One that can be painted also has `NAME_group` and `NAME_painted`, its value at weight 1.
"""

import re
import zlib
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import bpy
import numpy as np

OVERRIDABLE = {"override": {"LIBRARY_OVERRIDABLE"}}

# These come from the pin group, the loose edges and the scene's gravity.
FROM_BLENDER = {"pin", "seams", "gravity"}
# A bake is played from a point cache, which cannot gain points.
NOT_OFFERED = {"tear"}
# In Blender an object is one rigid body, however many pieces it has.
BLENDER_DEFAULTS = {"compound": True}
SIGNS = str.maketrans({"*": "·", "^": "", "2": "²", "3": "³"})


@dataclass(frozen=True)
class Parameter:
    name: str
    facts: dict[str, Any]
    """As `rumple nodes --json` gives them."""
    by_fabric: dict[str, Any]
    """What each fabric gives it, if they do."""

    @cached_property
    def key(self) -> str:
        return self.name.replace(".", "_")

    @property
    def kind(self) -> str:
        return str(self.facts["type"])

    @property
    def group(self) -> str:
        """The outermost group that holds it, if any does."""
        return self.name.partition(".")[0] if "." in self.name else ""

    @cached_property
    def size(self) -> int:
        """The most numbers that it takes, or 0 if it takes something else."""
        found = re.fullmatch(r"(?:1 or )?(\d )?(?:number|integer)s?", self.kind)
        return int(found[1] or 1) if found else 0

    @property
    def is_optional(self) -> bool:
        """Whether it needs a tick, as no value of its own stands for leaving it out."""
        has_blank = not self.size and self.kind not in ("choice", "boolean")
        return self.facts["default"] is None and not has_blank

    @property
    def has_own_group(self) -> bool:
        """The pin group paints `pin_weight`."""
        return bool(self.facts["painted"]) and self.name != "pin_weight"

    @property
    def label(self) -> str:
        title = label_of(self.name.removeprefix(self.group + "."))
        unit = self.facts["unit"].translate(SIGNS)
        return f"{title} ({unit})" if unit else title


def label_of(name: str) -> str:
    return re.sub(r"[._]", " ", name).title().replace("Uv", "UV")


def parameters_of(node_type: dict[str, Any]) -> list[Parameter]:
    fabrics = node_type.get("fabrics", {}).items()
    return [
        Parameter(name, facts, {each: given[name] for each, given in fabrics if name in given})
        for name, facts in node_type["parameters"].items()
        if name not in FROM_BLENDER | NOT_OFFERED and facts["type"] != "group"
    ]


def number_property(parameter: Parameter, **options: Any) -> Any:
    low, high = parameter.facts["range"] or (-1e9, 1e9)
    default = parameter.facts["default"]
    if default is None:
        default = min(max(0, low), high)
    if parameter.size > 1:
        options["size"] = parameter.size
        default = default if isinstance(default, list) else [default] * parameter.size
    if "integer" in parameter.kind:
        make = bpy.props.IntVectorProperty if parameter.size > 1 else bpy.props.IntProperty
        return make(default=default, min=int(low), max=int(min(high, 2**31 - 1)), **options)
    make = bpy.props.FloatVectorProperty if parameter.size > 1 else bpy.props.FloatProperty
    is_tiny = any(0 < np.min(each) < 0.01 for each in parameter.by_fabric.values())
    is_tiny |= parameter.name == "radius"  # A hair's is 0.00004 m.
    return make(default=default, min=low, max=high, precision=6 if is_tiny else 3, **options)


def value_property(parameter: Parameter, **options: Any) -> Any:
    default = BLENDER_DEFAULTS.get(parameter.name, parameter.facts["default"])
    if parameter.size:
        return number_property(parameter, **options)
    if parameter.kind == "boolean":
        return bpy.props.BoolProperty(default=bool(default), **options)
    if parameter.kind == "node":
        return bpy.props.PointerProperty(type=bpy.types.Object, **options)
    if parameter.kind == "choice":
        # A .blend stores the number, which must not change when a release adds a choice.
        items = [
            (choice, label_of(choice), "", zlib.crc32(choice.encode()) >> 8)
            for choice in parameter.facts["choices"]
        ]
        return bpy.props.EnumProperty(items=items, default=default or items[0][0], **options)
    return bpy.props.StringProperty(default=default or "", **options)


def start_from_fabric(parameter: Parameter, settings: bpy.types.PropertyGroup) -> None:
    """So that a tick changes nothing until a number is changed."""
    for key in (parameter.key, f"{parameter.key}_painted"):
        if parameter.by_fabric and hasattr(settings, key) and not settings.is_property_set(key):
            setattr(settings, key, parameter.by_fabric[settings.fabric])


def properties_of(parameter: Parameter) -> dict[str, Any]:
    key = parameter.key
    fixed = {"options": set(), **OVERRIDABLE}
    # Blender ends each tooltip with a full stop of its own.
    told = {"name": parameter.label, "description": parameter.facts["help"].removesuffix(".")}
    varying = {**fixed, **told, "options": {"ANIMATABLE"} if parameter.facts["keyed"] else set()}
    properties, ticking = {}, {}
    if parameter.is_optional:
        properties[f"use_{key}"] = bpy.props.BoolProperty(
            update=lambda settings, _context: start_from_fabric(parameter, settings),
            **told,
            **fixed,
        )
        ticking["update"] = lambda settings, _context: setattr(settings, f"use_{key}", True)
    properties[key] = value_property(parameter, **varying, **ticking)
    if parameter.has_own_group:
        properties[f"{key}_group"] = bpy.props.StringProperty(
            name="Vertex Group", description="The vertex group that paints it", **fixed, **ticking
        )
        properties[f"{key}_painted"] = value_property(
            parameter, **{**varying, "description": "Its value where the weight is 1"}
        )
    return properties
