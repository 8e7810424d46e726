"""A BasisCurves prim as polylines, with its widths as radii and its primvars as attributes.

A cubic curve is evaluated, as its control points need not lie on it. It is sampled at even steps of
its parameter, as often as it has control points, so that the prim keeps its count of points.
"""

import numpy as np
from answers import BadStageError
from mesh_surface import Warn, indices_of, name_of, read_primvars
from pxr import UsdGeom
from surfaces import RADIUS, Indices, Numbers, Surface

# The weights of a span's four control points are (u^3, u^2, u, 1) times these.
BASES = {
    "bezier": np.array([[-1, 3, -3, 1], [3, -6, 3, 0], [-3, 3, 0, 0], [1, 0, 0, 0]]),
    "bspline": np.array([[-1, 3, -3, 1], [3, -6, 3, 0], [-3, 0, 3, 0], [1, 4, 1, 0]]) / 6,
    "catmullRom": np.array([[-1, 3, -3, 1], [2, -5, 4, -1], [-1, 0, 1, 0], [0, 2, 0, 0]]) / 2,
}


def firsts_of(counts: Indices) -> Indices:
    return np.cumsum(counts) - counts


class Polylines:
    def __init__(self, curves: UsdGeom.BasisCurves, time: float, size: int) -> None:
        self._curves, self._time, self._size = curves, time, size
        is_cubic = curves.GetTypeAttr().Get() == "cubic"
        self._basis: str = curves.GetBasisAttr().Get() if is_cubic else ""
        wrap = curves.GetWrapAttr().Get()
        self._is_closed = wrap == "periodic"
        self._is_pinned = wrap == "pinned" and self._basis != "bezier"
        self._step = 3 if self._basis == "bezier" else 1  # Control points, from span to span.
        counts = self._counts = indices_of(curves.GetCurveVertexCountsAttr(), time)
        spans = self._count_spans()
        self._knots = spans + (0 if self._is_closed else 1)

        # For each point: its curve, its span, and how far along that it is.
        owner = self._owner = np.repeat(np.arange(len(counts)), counts)
        place = np.arange(size) - firsts_of(counts)[owner]
        if self._is_closed and self._basis and self._step == 1:
            place = (place - 1) % counts[owner]  # A span starts beside its second control point.
        along = place * spans[owner] / (counts[owner] - (0 if self._is_closed else 1))
        self._span = np.minimum(along.astype(np.int64), spans[owner] - 1)
        self._part = along - self._span
        if self._basis:
            self._sources, self._weights = self._cubic_stencils()

    def _refuse(self, what: str) -> BadStageError:
        return BadStageError(f"{self._curves.GetPath()}: {what}")

    def _count_spans(self) -> Indices:
        counts, attribute = self._counts, self._curves.GetCurveVertexCountsAttr()
        if self._basis and self._basis not in BASES:
            raise self._refuse(f"its basis {self._basis} is not one of {', '.join(BASES)}")
        # The control points of an open curve that start no span.
        spare = (
            0 if self._is_closed else 1 if self._is_pinned or not self._basis else 4 - self._step
        )
        spans, left = np.divmod(counts - spare, self._step)
        if (
            counts.sum() != self._size
            or left.any()
            or (spans < (3 if self._is_closed else 1) / self._step).any()
        ):
            raise self._refuse(
                f"its curveVertexCounts do not fit its {self._size} points, its basis and its wrap"
            )
        for later in attribute.GetTimeSamples():
            if not np.array_equal(indices_of(attribute, later), counts):
                raise self._refuse(f"its curves change at time code {later:g}")
        return spans

    def _cubic_stencils(self) -> tuple[Indices, Numbers]:
        weights = np.vander(self._part, 4) @ BASES[self._basis]
        sources = (self._span * self._step - self._is_pinned)[:, None] + np.arange(4)
        count = self._counts[self._owner, None]
        if self._is_pinned:  # Beyond each end is a phantom point: twice the end, less the next.
            for phantom, end, inner in ((0, 1, 2), (3, 2, 1)):
                is_beyond = (sources[:, phantom] < 0) | (sources[:, phantom] >= count[:, 0])
                moved = weights[:, phantom] * is_beyond
                weights[:, [phantom, end, inner]] += np.outer(moved, (-1, 2, -1))
        return sources % count + firsts_of(self._counts)[self._owner, None], weights

    def sample(self, rows: Numbers) -> Numbers:
        """From a row for each control point."""
        if not self._basis:
            return rows
        sampled: Numbers = np.einsum("pk,pkc->pc", self._weights, rows[self._sources])
        return sampled

    def _at_points(self, rows: Numbers, interpolation: str) -> Numbers:
        if interpolation == "vertex":  # Catmull and Rom's curve overshoots, which paint must not.
            return self.sample(rows).clip(rows.min(axis=0), rows.max(axis=0))
        if interpolation in ("constant", "uniform"):
            return rows[self._owner if interpolation == "uniform" else np.zeros_like(self._owner)]
        first, count = firsts_of(self._knots)[self._owner], self._knots[self._owner]
        start, end = rows[first + self._span], rows[first + (self._span + 1) % count]
        between: Numbers = start + (end - start) * self._part[:, None]
        return between

    def surface(self, warn: Warn) -> Surface:
        none, counts, prim = np.empty(0, np.int64), self._counts, self._curves.GetPrim()
        surface = Surface(self._size, none, none, np.empty(0, bool), none)
        surface.groups[name_of(prim)] = surface.curve_points = np.arange(self._size)
        surface.curve_counts = counts + self._is_closed
        if self._is_closed:
            surface.curve_points = np.insert(
                surface.curve_points, np.cumsum(counts), firsts_of(counts)
            )
        elements = dict.fromkeys(("varying", "faceVarying"), int(self._knots.sum()))
        elements |= {"constant": 1, "uniform": len(counts), "vertex": self._size}
        for primvar in read_primvars(prim, self._time, elements, warn):
            rows = self._at_points(primvar.values[primvar.indices], primvar.interpolation)
            is_width = primvar.name == "widths"
            surface.attributes |= {RADIUS: rows[:, 0] / 2} if is_width else primvar.columns(rows)
        return surface
