"""A whole stage as one mesh with one clip, in the stage's own units and axes."""

import functools
import math

import numpy as np
from answers import BadStageError
from layers import open_stage
from pxr import Usd, UsdGeom
from shapes import Assembly, Moment, Reading, shown_prims
from surfaces import Budget, Numbers


def survey(stage: Usd.Stage, time: float, budget: Budget) -> bool:
    """Checks its size without going into each instance. Returns whether any of it is `render`."""

    @functools.cache
    def weigh(root: Usd.Prim) -> tuple[int, int, bool]:
        prims, points, renders = 0, 0, False
        for prim in shown_prims(root, Usd.PrimDefaultPredicate, time):
            inside = weigh(prim.GetPrototype()) if prim.IsInstance() else (0, 0, False)
            is_read = prim.IsA(UsdGeom.Mesh) or prim.IsA(UsdGeom.BasisCurves)
            own = is_read and UsdGeom.PointBased(prim).GetPointsAttr().Get(time)
            purpose = UsdGeom.Imageable(prim) and UsdGeom.Imageable(prim).GetPurposeAttr().Get()
            prims += 1 + inside[0]
            points += len(own or []) + inside[1]
            renders |= purpose == "render" or inside[2]
            budget.check(prims, points)
        return prims, points, renders

    return weigh(stage.GetPseudoRoot())[2]


class StageMesh:
    def __init__(self, path: str, budget: Budget) -> None:
        stage = self._stage = open_stage(path)
        self.unit = UsdGeom.GetStageMetersPerUnit(stage)  # m.
        self.z_up = UsdGeom.GetStageUpAxis(stage) == "Z"
        self._rate = stage.GetTimeCodesPerSecond()
        for name, value in (("metersPerUnit", self.unit), ("timeCodesPerSecond", self._rate)):
            if not 0 < value < math.inf:
                raise BadStageError(f"its {name} is {value:g}, and must be over 0")

        self._start, end = stage.GetStartTimeCode(), stage.GetEndTimeCode()
        reading = self._read(budget)
        times = [time for mover in reading.movers for time in mover.GetTimeSamples()]
        if times and end <= self._start:  # It states no range, so its samples give one.
            end = max(times)
            if min(times) != self._start:
                self._start = min(times)
                reading = self._read(budget)
        self.duration = max(end - self._start, 0) / self._rate if reading.movers else 0  # s.
        if not math.isfinite(self.duration):
            raise BadStageError("its startTimeCode and endTimeCode must be finite")
        if self.shape.surface.size == 0:
            lack = "has no mesh with points that is visible, and no curves"
            raise BadStageError(
                "; ".join([lack, *reading.warnings[:1]])
                + ". Check that it is complete, and turn other shapes into meshes"
            )
        surface = self.shape.surface
        self._order = surface.put_curves_last() if len(surface.curve_points) else slice(None)
        self.has_skins, self.warnings = reading.has_skins, reading.warnings
        if not UsdGeom.StageHasAuthoredMetersPerUnit(stage):
            self.warnings.insert(0, "states no metersPerUnit, which in USD means centimetres")

    def _read(self, budget: Budget) -> Reading:
        # A proxy stands in for what is rendered, so only one of the two is read.
        detail = "render" if survey(self._stage, self._start, budget) else "proxy"
        reading = Reading(Moment(self._start, self._start), budget, ("default", detail))
        self.shape = Assembly(self._stage.GetPseudoRoot(), None, reading)
        return reading

    def points_at(self, seconds: float, weight: float) -> Numbers:
        time = self._start + seconds * self._rate
        if abs(time - round(time)) < 1e-9:  # Rounding must not fall short of a held sample.
            time = round(time)
        points = self.shape.points_at(Moment(time, self._start, weight))[self._order]
        if not np.isfinite(points).all():
            raise BadStageError(f"a point is out of range at time code {time:g}. Check its keys")
        return points
