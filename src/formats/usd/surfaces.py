"""All of a mesh but the places of its points, and how much of that a stage may have."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from answers import BadStageError
from numpy.typing import NDArray

Numbers = NDArray[np.float64]
Indices = NDArray[np.int64]

COLORS = ("red", "green", "blue", "alpha")
RADIUS = "radius"


@dataclass
class Surface:
    size: int  # Points.
    counts: Indices  # The corners of each face.
    corners: Indices  # The point at each corner.
    mirrored: NDArray[np.bool_]  # Whether each face is to be turned over.
    corner_uvs: Indices  # -1 where a corner has none.
    uvs: Numbers = field(default_factory=lambda: np.empty((0, 2)))
    attributes: dict[str, Numbers] = field(default_factory=dict)
    groups: dict[str, Indices] = field(default_factory=dict)
    curve_counts: Indices = field(default_factory=lambda: np.empty(0, np.int64))
    curve_points: Indices = field(default_factory=lambda: np.empty(0, np.int64))

    def scale_radii(self, factors: Numbers) -> None:
        """Of the curves, by a factor for each point."""
        if len(self.curve_points) and RADIUS in self.attributes:
            radii = self.attributes[RADIUS] = self.attributes[RADIUS].copy()
            radii[self.curve_points] *= factors[self.curve_points]

    def put_curves_last(self) -> Indices:
        """So that curves change no number of a mesh's point. Returns where each point was."""
        is_on_curve = np.zeros(self.size, bool)
        is_on_curve[self.curve_points] = True
        order = np.argsort(is_on_curve, kind="stable")
        numbers = np.argsort(order)
        self.corners, self.curve_points = numbers[self.corners], numbers[self.curve_points]
        self.attributes = {name: values[order] for name, values in self.attributes.items()}
        self.groups = {name: numbers[members] for name, members in self.groups.items()}
        return order


@dataclass
class Budget:
    most_prims: int
    most_points: int
    most_corners: int
    most_values: int  # Points, times their attributes.

    def check(self, prims: int = 0, points: int = 0, corners: int = 0, values: int = 0) -> None:
        for count, most, what in (
            (prims, self.most_prims, "prims"),
            (points, self.most_points, "points"),
            (corners, self.most_corners, "corners"),
            (values, self.most_values, "values in its attributes"),
        ):
            if count > most:
                raise BadStageError(
                    f"with its instances it has {count} {what} or more, and the limit is {most}. "
                    "Export less of it"
                )


def join(parts: Sequence[Surface], budget: Budget) -> Surface:
    """One after another. A point that lacks an attribute has 0 there, or is white and opaque."""

    def chain(arrays: list[NDArray[Any]], kind: type = np.int64) -> NDArray[Any]:
        return np.concatenate([np.empty(0, kind), *arrays])

    sizes = np.array([part.size for part in parts], np.int64)
    corner_counts = np.array([len(part.corners) for part in parts], np.int64)
    uv_counts = np.array([len(part.uvs) for part in parts], np.int64)
    curve_sizes = np.array([len(part.curve_points) for part in parts], np.int64)
    names = {name for part in parts for name in part.attributes}
    size = int(sizes.sum())
    budget.check(len(parts), size, int(corner_counts.sum()), size * len(names))

    starts = np.cumsum(sizes) - sizes
    corner_uvs = chain([part.corner_uvs for part in parts])
    first_uvs = np.repeat(np.cumsum(uv_counts) - uv_counts, corner_counts)
    attributes = {name: np.full(size, float(name in COLORS)) for name in names}
    groups = defaultdict(list)
    for part, start in zip(parts, starts, strict=True):
        for name, values in part.attributes.items():
            attributes[name][start : start + part.size] = values
        for name, members in part.groups.items():
            groups[name].append(members + start)
    return Surface(
        size=size,
        counts=chain([part.counts for part in parts]),
        corners=chain([part.corners for part in parts]) + np.repeat(starts, corner_counts),
        mirrored=chain([part.mirrored for part in parts], bool),
        corner_uvs=np.where(corner_uvs < 0, -1, corner_uvs + first_uvs),
        uvs=np.concatenate([np.empty((0, 2)), *(part.uvs for part in parts)]),
        attributes=attributes,
        groups={name: chain(members) for name, members in groups.items()},
        curve_counts=chain([part.curve_counts for part in parts]),
        curve_points=chain([part.curve_points for part in parts]) + np.repeat(starts, curve_sizes),
    )
