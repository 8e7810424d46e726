"""Turns the settings of one node into its parameters in a scene: plain, keyed or painted."""

import json
from collections.abc import Callable, Sequence
from typing import Any

import bpy
import numpy as np

from .curves import ROOTS
from .parameters import Parameter
from .point_cache import Points
from .progress import BakeError
from .settings import PARAMETERS, has_roots

Numbers = tuple[float, ...]
Keys = list[tuple[float, Numbers]]

MOST_KEYS_IN_FORMULA = 64  # A formula has at most 20,000 letters, and a key may take over 100.


def numbers_of(value: Any) -> Numbers:
    return (value,) if isinstance(value, int | float) else tuple(value)


def written(numbers: Numbers) -> Any:
    """As it was typed: in single precision 1e-6 is a little less, and so out of its range."""
    typed = [each if isinstance(each, int) else float(str(np.float32(each))) for each in numbers]
    return typed if len(typed) > 1 else typed[0]


def keys_of(samples: Sequence[Numbers], times: Sequence[float]) -> Keys:
    """Without the samples that only hold a value, so that a longer shot has the same keys."""
    last = len(samples) - 1
    keys = [
        (times[k], each)
        for k, each in enumerate(samples)
        if each != samples[max(k - 1, 0)] or each != samples[min(k + 1, last)]
    ]
    return keys or [(times[0], samples[0])]


def thinned(keys: Keys) -> Keys:
    """Those that matter most: each is the furthest from the line through those before it."""
    times, numbers = (np.array(each) for each in zip(*keys, strict=True))
    kept = sorted({0, len(keys) - 1})
    while len(kept) < min(len(keys), MOST_KEYS_IN_FORMULA):
        errors = sum(abs(np.interp(times, times[kept], each[kept]) - each) for each in numbers.T)
        kept = sorted({*kept, int(np.argmax(errors))})
        if np.max(errors) == 0:
            break
    return [keys[k] for k in kept]


def keyed(keys: Keys) -> Any:
    if len(keys) == 1:
        return written(keys[0][1])
    return {"keys": [[time, written(numbers)] for time, numbers in keys]}


def formula_of(keys: Keys, axis: int) -> str:
    """The same line through the keys, as a formula of t. Its depth is the log of their count."""
    if len(keys) == 1:
        return repr(written((keys[0][1][axis],)))
    if len(keys) > 2:
        half = len(keys) // 2
        early, late = formula_of(keys[: half + 1], axis), formula_of(keys[half:], axis)
        return f"(t<{keys[half][0]:.6g}?{early}:{late})"
    (start, first), (end, last) = keys
    share = f"min(max((t-{start:.6g})/{end - start:.6g},0),1)"
    low, high = written((first[axis], last[axis]))
    return f"({low!r}+({high!r}-({low!r}))*{share})"


class NodeValues:
    """The settings of one node of an object or a scene, sampled at each frame."""

    def __init__(self, owner: bpy.types.ID, node_type: str) -> None:
        self.owner, self.node_type = owner, node_type
        self.settings = getattr(owner.rumple, node_type)
        self.parameters = [
            each
            for each in PARAMETERS[node_type]
            if not each.is_optional or getattr(self.settings, f"use_{each.key}")
        ]
        self.samples: dict[str, list[Numbers]] = {}

    def group_of(self, parameter: Parameter) -> str:
        """The vertex group that paints or selects it, if one does."""
        if parameter.name == "pin_weight":
            pins_roots = has_roots(self.owner) and self.owner.rumple.pin_roots
            return str(self.owner.rumple.pin_group) or (ROOTS if pins_roots else "")
        key = parameter.key if parameter.kind == "selection" else f"{parameter.key}_group"
        return str(getattr(self.settings, key, ""))

    def groups(self) -> set[str]:
        return {self.group_of(each) for each in self.parameters} - {""}

    def references(self) -> list[bpy.types.Object]:
        named = [
            getattr(self.settings, each.key) for each in self.parameters if each.kind == "node"
        ]
        return [each for each in named if each]

    def follows_input(self) -> bool:
        """Whether the body needs its own animation after the first frame."""
        names = {each.name for each in self.parameters if each.size and self.group_of(each)}
        has_limit = any(each.name == "max_distance" for each in self.parameters)
        return self.node_type == "collider" or "pin_weight" in names or has_limit

    def sample(self) -> None:
        if self.samples and not self.owner.animation_data:
            return
        for parameter in filter(lambda each: each.size, self.parameters):
            for key in (parameter.key, f"{parameter.key}_painted"):
                is_wanted = parameter.facts["keyed"] or key not in self.samples
                if is_wanted and hasattr(self.settings, key):
                    self.samples.setdefault(key, []).append(numbers_of(getattr(self.settings, key)))

    def describe(
        self,
        times: Sequence[float],
        weights: dict[str, Points],
        name_node: Callable[[bpy.types.Object], str],
    ) -> tuple[dict[str, Any], dict[str, Points]]:
        """The parameters that are not the node's defaults, and the attributes that they read."""
        node: dict[str, Any] = {"type": self.node_type}
        attributes: dict[str, Points] = {}
        for parameter in self.parameters:
            group, default = self.group_of(parameter), parameter.facts["default"]
            if group:
                value = self.painted(parameter, times, weights[group], attributes)
            elif parameter.size:
                value = keyed(keys_of(self.samples[parameter.key], times))
            else:
                value = self.plain(parameter, name_node)
            if value not in (None, default, [default] * parameter.size):
                node[parameter.name] = value
        if "pin_release" in node:  # The artist counts from the first frame.
            node["pin_release"] += times[0]
        return node, attributes

    def plain(self, parameter: Parameter, name_node: Callable[[bpy.types.Object], str]) -> Any:
        value = getattr(self.settings, parameter.key)
        if parameter.kind in ("boolean", "choice"):
            return value
        if not value:
            return None
        if parameter.kind == "node":
            return name_node(value)
        try:
            return value if parameter.kind == "text" else json.loads(value)
        except ValueError as error:
            raise BakeError(f'"{self.owner.name}", {parameter.label}: write it as JSON') from error

    def painted(
        self,
        parameter: Parameter,
        times: Sequence[float],
        weights: Points,
        attributes: dict[str, Points],
    ) -> Any:
        name = parameter.key
        if parameter.kind == "selection":
            attributes[name] = weights
            return {"group": name}
        ends = [keys_of(self.samples[name], times)]
        if parameter.has_own_group:
            ends.append(keys_of(self.samples[f"{name}_painted"], times))
        else:
            ends.insert(0, [(0, (0.0,))])
        low, high = ends
        if parameter.size == 3:  # A painted vector is an attribute for each axis.
            for axis, start, end in zip("xyz", low[0][1], high[0][1], strict=True):
                attributes[f"{name}_{axis}"] = start + (end - start) * weights
            return {"attribute": name}
        attributes[name] = weights
        if len(low) == len(high) == 1:
            return {"attribute": name, "range": [keyed(low), keyed(high)]}
        low, high = thinned(low), thinned(high)
        formulas = [
            f"{formula_of(low, axis)}*(1-{name})+{formula_of(high, axis)}*{name}"
            for axis in range(parameter.size)
        ]
        return {"formula": formulas if len(formulas) > 1 else formulas[0]}
