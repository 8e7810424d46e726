"""What a stage draws, as a tree of meshes, curves and point instancers that can be posed."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from answers import BadStageError
from basis_curves import Polylines
from layers import check_value_clips
from mesh_surface import indices_of, lies_within, name_of, read_primvars, read_surface
from pxr import Usd, UsdGeom, UsdSkel
from skins import find_skin
from surfaces import Budget, Numbers, Surface, join

DEEPEST_INSTANCERS = 16


class Moment:
    def __init__(self, time: float, start: float, weight: float = 1) -> None:
        self.time, self.weight = time, weight  # A time code; and 0 is the bind pose.
        # What has no joints has its first frame as its bind pose, and eases in by playing on.
        self.eased = start + (time - start) * weight if weight < 1 else time
        self._transforms = UsdGeom.XformCache(self.eased)

    def placing(self, prim: Usd.Prim, anchor: Usd.Prim | None) -> Numbers:
        """A matrix for row vectors, to the world or to the space of `anchor`."""
        if anchor is None:
            return np.array(self._transforms.GetLocalToWorldTransform(prim))
        return np.array(self._transforms.ComputeRelativeTransform(prim, anchor)[0])


def placed(points: Numbers, matrices: Numbers) -> Numbers:
    """By one matrix, or by each of several."""
    return points @ matrices[..., :3, :3] + matrices[..., 3:, :3]


class Shape(Protocol):
    surface: Surface

    def points_at(self, moment: Moment) -> Numbers: ...


@dataclass
class Reading:
    """What the shapes of one stage share."""

    start: Moment
    budget: Budget
    purposes: tuple[str, ...]
    skeletons: UsdSkel.Cache = field(default_factory=UsdSkel.Cache)
    warnings: list[str] = field(default_factory=list)
    has_skins: bool = False
    movers: set[Usd.Attribute] = field(default_factory=set)  # Those that move points.
    _watched: set[Usd.Prim] = field(default_factory=set)

    def watch(self, *attributes: Usd.Attribute) -> None:
        self.movers.update(each for each in attributes if each.ValueMightBeTimeVarying())

    def watch_placing(self, prim: Usd.Prim) -> None:
        while prim and prim not in self._watched:
            self._watched.add(prim)
            if own := UsdGeom.Xformable(prim):
                self.watch(*(step.GetAttr() for step in own.GetOrderedXformOps()))
            prim = prim.GetParent()


class MeshShape:
    """A Mesh, or BasisCurves."""

    def __init__(self, prim: Usd.Prim, anchor: Usd.Prim | None, reading: Reading) -> None:
        time, warn = reading.start.time, reading.warnings.append
        self._points, self._anchor = UsdGeom.PointBased(prim).GetPointsAttr(), anchor
        size = len(self._points.Get(time) or [])
        curves = UsdGeom.BasisCurves(prim)
        self._lines = Polylines(curves, time, size) if curves else None
        if self._lines:
            self.surface = self._lines.surface(warn)
        else:
            self.surface = read_surface(UsdGeom.Mesh(prim), time, size, warn)
        self._skin = find_skin(prim, reading.skeletons) if size else None
        self._placer = self._skin.placer if self._skin else prim
        reading.watch(self._points)
        reading.watch_placing(self._placer)
        handedness = np.linalg.det(reading.start.placing(self._placer, anchor))
        if self._skin:
            reading.has_skins = True
            handedness *= self._skin.handedness(time)
            if self._skin.animation:
                reading.watch(*self._skin.animation.GetPrim().GetAttributes())
        self.surface.mirrored ^= handedness < 0
        self.surface.scale_radii(np.full(size, np.cbrt(abs(handedness))))
        for later in self._points.GetTimeSamples():  # So that a bad frame shows at the start.
            self._given_at(later)
        self._still = None if self._points in reading.movers else self._given_at(time)

    def _given_at(self, time: float) -> Numbers:
        points = np.array(self._points.Get(time) or [], np.float64).reshape(-1, 3)
        if len(points) != self.surface.size or not np.isfinite(points).all():
            raise BadStageError(
                f"{self._points.GetPath()}: at time code {time:g} it should have "
                f"{self.surface.size} finite points. Export every frame with the same points"
            )
        return points

    def points_at(self, moment: Moment) -> Numbers:
        points = self._given_at(moment.eased) if self._still is None else self._still
        if self._skin:
            points = self._skin.deform(points, moment.time, moment.weight)
        if self._lines:
            points = self._lines.sample(points)
        return placed(points, moment.placing(self._placer, self._anchor))


class InstancerShape:
    """Its instances follow one another. One that is masked at the start is left out."""

    def __init__(
        self, prim: Usd.Prim, anchor: Usd.Prim | None, reading: Reading, depth: int
    ) -> None:
        self._prim, self._anchor = prim, anchor
        own = self._instancer = UsdGeom.PointInstancer(prim)
        if depth >= DEEPEST_INSTANCERS:
            raise self._refuse(f"is inside itself, or inside {DEEPEST_INSTANCERS} other instancers")
        time = reading.start.time
        kinds = indices_of(own.GetProtoIndicesAttr(), time)
        self._count = len(kinds)
        reading.budget.check(prims=self._count)
        roots = [prim.GetStage().GetPrimAtPath(to) for to in own.GetPrototypesRel().GetTargets()]
        if not all(roots) or not lies_within(kinds, len(roots)):
            raise self._refuse("names a prototype that is not there")
        for later in own.GetProtoIndicesAttr().GetTimeSamples():
            if not np.array_equal(indices_of(own.GetProtoIndicesAttr(), later), kinds):
                raise self._refuse(f"has other instances at time code {later:g} than at the start")
        self._shown = np.flatnonzero(list(own.ComputeMaskAtTime(time)) or np.ones(self._count))
        self._kinds = kinds[self._shown]
        self._prototypes = {
            kind: Assembly(roots[kind], roots[kind].GetParent(), reading, depth + 1)
            for kind in np.unique(self._kinds).tolist()
        }
        parts = [self._prototypes[kind].surface for kind in self._kinds.tolist()]
        self.surface: Surface = join(parts, reading.budget)
        sizes = np.array([part.size for part in parts], np.int64)
        self._starts = np.cumsum(sizes) - sizes
        self.surface.groups[name_of(prim)] = np.arange(self.surface.size)
        volumes = np.linalg.det(self._placings(reading.start))
        self.surface.mirrored ^= np.repeat(volumes < 0, [len(part.counts) for part in parts])
        self.surface.scale_radii(np.repeat(np.cbrt(abs(volumes)), sizes))

        counts = dict.fromkeys(("vertex", "varying", "faceVarying"), self._count)
        counts |= {"constant": 1, "uniform": 1}
        for primvar in read_primvars(prim, time, counts, reading.warnings.append):
            rows = primvar.values[np.broadcast_to(primvar.indices, self._count)[self._shown]]
            reading.budget.check(values=self.surface.size * (len(self.surface.attributes) + 1))
            self.surface.attributes |= primvar.columns(np.repeat(rows, sizes, axis=0))
        moving = ("positions", "orientations", "orientationsf", "scales")
        reading.watch(*filter(None, map(prim.GetAttribute, moving)))
        reading.watch_placing(prim)

    def _refuse(self, what: str) -> BadStageError:
        return BadStageError(f"{self._prim.GetPath()}: {what}. Export it again")

    def _placings(self, moment: Moment) -> Numbers:
        own = self._instancer
        given = own.ComputeInstanceTransformsAtTime(
            moment.eased, moment.eased, own.ExcludeProtoXform, own.IgnoreMask
        )
        if len(given) != self._count:
            raise self._refuse(f"lacks a place for each instance at time code {moment.eased:g}")
        matrices = np.array(given).reshape(-1, 4, 4)[self._shown]
        return matrices @ moment.placing(self._prim, self._anchor)

    def points_at(self, moment: Moment) -> Numbers:
        points, placings = np.empty((self.surface.size, 3)), self._placings(moment)
        for kind, prototype in self._prototypes.items():
            chosen = self._kinds == kind
            rows = self._starts[chosen, None] + np.arange(prototype.surface.size)
            points[rows] = placed(prototype.points_at(moment), placings[chosen])
        return points


def is_hidden(prim: Usd.Prim, time: float) -> bool:
    own = UsdGeom.Imageable(prim)
    return bool(own) and own.GetVisibilityAttr().Get(time) == "invisible"


def shown_prims(root: Usd.Prim, rule: object, time: float) -> Iterator[Usd.Prim]:
    """Depth first. What is under a point instancer is drawn only as its prototype."""
    walk = iter(Usd.PrimRange(root, rule))
    for prim in walk:
        is_shown = not is_hidden(prim, time)
        if is_shown:
            yield prim
        if not is_shown or prim.IsA(UsdGeom.PointInstancer):
            walk.PruneChildren()


class Assembly:
    """All that is drawn at and under a prim, in the world or in the space of `anchor`."""

    def __init__(
        self, root: Usd.Prim, anchor: Usd.Prim | None, reading: Reading, depth: int = 0
    ) -> None:
        # Prototypes are often kept under an `over` or a `class`, so that nothing else draws them.
        rule = Usd.TraverseInstanceProxies(
            Usd.PrimIsActive & Usd.PrimIsLoaded if anchor else Usd.PrimDefaultPredicate
        )
        self._shapes: list[Shape] = []
        points = corners = 0
        for prim in shown_prims(root, rule, reading.start.time):
            check_value_clips(prim)
            if prim.IsA(UsdSkel.Root):
                reading.skeletons.Populate(UsdSkel.Root(prim), rule)
            own = UsdGeom.Imageable(prim)
            if not own or own.ComputePurpose() not in reading.purposes:
                continue
            if prim.IsA(UsdGeom.Mesh):
                self._shapes.append(MeshShape(prim, anchor, reading))
            elif prim.IsA(UsdGeom.BasisCurves):
                try:
                    self._shapes.append(MeshShape(prim, anchor, reading))
                except BadStageError as error:  # Curves that are damaged cost no mesh.
                    reading.warnings.append(f"{error}. These curves are left out")
                    continue
            elif prim.IsA(UsdGeom.PointInstancer):
                self._shapes.append(InstancerShape(prim, anchor, reading, depth))
            else:
                if prim.IsA(UsdGeom.Gprim):
                    reading.warnings.append(
                        f"{prim.GetPath()}: a {prim.GetTypeName()} is no mesh, and is left out"
                    )
                continue
            points += self._shapes[-1].surface.size
            corners += len(self._shapes[-1].surface.corners)
            reading.budget.check(points=points, corners=corners)
        self.surface: Surface = join([shape.surface for shape in self._shapes], reading.budget)

    def points_at(self, moment: Moment) -> Numbers:
        parts = (shape.points_at(moment) for shape in self._shapes)
        return np.concatenate([np.empty((0, 3)), *parts])
