"""The faces of a Mesh prim, with its primvars as UVs and attributes, and its subsets as groups."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from answers import BadStageError
from pxr import Sdf, Usd, UsdGeom
from surfaces import COLORS, Indices, Numbers, Surface

Warn = Callable[[str], None]


def indices_of(attribute: Usd.Attribute, time: float) -> Indices:
    return np.array(attribute.Get(time) or [], np.int64).reshape(-1)


def lies_within(indices: Indices, count: int) -> bool:
    return bool(((indices >= 0) & (indices < count)).all())


def name_of(prim: Usd.Prim) -> str:
    return str(prim.GetMetadata("displayName") or prim.GetName())


@dataclass
class Primvar:
    name: str
    interpolation: str
    values: Numbers  # A row of one to four numbers for each.
    indices: Indices  # The row of each element.
    is_uv: bool

    def columns(self, rows: Numbers) -> dict[str, Numbers]:
        """Named so that a formula can read them."""
        plain = self.name.replace(":", "_")
        names = {"displayColor": COLORS[:3], "displayOpacity": COLORS[3:]}.get(plain, (plain,))
        if len(names) != rows.shape[1]:
            names = tuple(f"{plain}_{axis}" for axis in "xyzw")
        return dict(zip(names, rows.T, strict=False))


def read_primvars(
    prim: Usd.Prim, time: float, elements: dict[str, int], warn: Warn
) -> Iterator[Primvar]:
    """Those that hold numbers. `elements` has the count that each interpolation calls for."""
    found: dict[str, tuple[str, Any, Any, int, str]] = {}
    if (mesh := UsdGeom.Mesh(prim)) and (normals := mesh.GetNormalsAttr().Get(time)):
        found["normals"] = (mesh.GetNormalsInterpolation(), normals, None, 1, "")
    if (curves := UsdGeom.BasisCurves(prim)) and (widths := curves.GetWidthsAttr().Get(time)):
        # Many programs write one width, and leave its interpolation at the default.
        spread = "constant" if len(widths) == 1 else curves.GetWidthsInterpolation()
        found["widths"] = (spread, widths, None, 1, "")
    for each in UsdGeom.PrimvarsAPI(prim).FindPrimvarsWithInheritance():
        if not each.GetPrimvarName().startswith("skel:"):
            found[each.GetPrimvarName()] = (
                each.GetInterpolation(),
                each.Get(time),
                each.GetIndices(time) if each.IsIndexed() else None,
                each.GetElementSize(),
                each.GetTypeName().role,
            )
    for name, (interpolation, given, chosen, element_size, role) in found.items():
        numbers = np.array(given)
        if numbers.dtype.kind not in "biuf" or numbers.size == 0:
            continue
        count = elements.get(interpolation, 0)
        indices = np.arange(count) if chosen is None else np.array(chosen, np.int64)
        if chosen is None and interpolation == "constant":
            numbers, element_size = numbers.reshape(1, -1), 1
        width = numbers.size // len(numbers) * element_size
        values = (
            numbers.astype(np.float64).reshape(-1, width) if numbers.size % width == 0 else None
        )
        if width > 4:
            warn(f"{prim.GetPath()}: the primvar {name} has over four numbers, and is left out")
        elif (
            values is None
            or len(indices) != count
            or (chosen is None and len(values) != count)
            or not lies_within(indices, len(values))
            or not np.isfinite(values).all()
        ):
            warn(
                f"{prim.GetPath()}: the primvar {name} is left out: as it is {interpolation}, it "
                f"should have {count} finite values"
            )
        else:
            is_uv = role == Sdf.ValueRoleNames.TextureCoordinate or name in ("st", "uv")
            yield Primvar(name, interpolation, values, indices, is_uv and width == 2)


def add_primvars(prim: Usd.Prim, time: float, surface: Surface, warn: Warn) -> None:
    size, corners = surface.size, surface.corners
    face_count = len(surface.counts)
    elements = {"constant": 1, "uniform": face_count, "faceVarying": len(corners)}
    element_of_corner = {
        "constant": np.zeros_like(corners),
        "uniform": np.repeat(np.arange(face_count), surface.counts),
        "faceVarying": np.arange(len(corners)),
    }
    primvars = list(read_primvars(prim, time, elements | {"vertex": size, "varying": size}, warn))
    uvs = min((each for each in primvars if each.is_uv), key=lambda p: p.name != "st", default=None)
    for primvar in primvars:
        at_corners = primvar.indices[element_of_corner.get(primvar.interpolation, corners)]
        if primvar is uvs:
            surface.uvs, surface.corner_uvs = primvar.values, at_corners
            continue
        if primvar.interpolation in ("uniform", "faceVarying"):  # A point has its corners' mean.
            sums = [np.bincount(corners, column, size) for column in primvar.values[at_corners].T]
            rows = np.stack(sums, 1) / np.bincount(corners, minlength=size).clip(1)[:, None]
        else:
            rows = np.broadcast_to(primvar.values[primvar.indices], (size, primvar.values.shape[1]))
        surface.attributes |= primvar.columns(rows)


def add_subsets(mesh: UsdGeom.Mesh, time: float, surface: Surface, warn: Warn) -> None:
    for subset in UsdGeom.Subset.GetAllGeomSubsets(mesh):
        members = indices_of(subset.GetIndicesAttr(), time)
        has_faces = subset.GetElementTypeAttr().Get() == "face"  # An edge is a pair of points.
        if not lies_within(members, len(surface.counts) if has_faces else surface.size):
            warn(f"{subset.GetPath()}: has an index that its mesh lacks, and is left out")
            continue
        if has_faces:
            is_chosen = np.isin(np.arange(len(surface.counts)), members)
            members = surface.corners[np.repeat(is_chosen, surface.counts)]
        name = name_of(subset.GetPrim())
        surface.groups[name] = np.union1d(surface.groups.get(name, members), members)


def read_faces(mesh: UsdGeom.Mesh, time: float, size: int) -> tuple[Indices, Indices]:
    both = mesh.GetFaceVertexCountsAttr(), mesh.GetFaceVertexIndicesAttr()
    counts, corners = (indices_of(attribute, time) for attribute in both)
    if (counts < 0).any() or counts.sum() != len(corners) or not lies_within(corners, size):
        raise BadStageError(
            f"{mesh.GetPath()}: its faceVertexCounts and faceVertexIndices do not fit each other "
            f"and its {size} points. Export it again"
        )
    for attribute, first in zip(both, (counts, corners), strict=True):
        for later in attribute.GetTimeSamples():
            if not np.array_equal(indices_of(attribute, later), first):
                raise BadStageError(
                    f"{mesh.GetPath()}: its faces change at time code {later:g}. Export every "
                    "frame with the same faces"
                )
    return counts, corners


def read_surface(mesh: UsdGeom.Mesh, time: float, size: int, warn: Warn) -> Surface:
    counts, corners = read_faces(mesh, time, size)
    is_left_handed = mesh.GetOrientationAttr().Get() == "leftHanded"
    surface = Surface(
        size, counts, corners, np.full(len(counts), is_left_handed), np.full(len(corners), -1)
    )
    surface.groups[name_of(mesh.GetPrim())] = np.arange(size)
    add_primvars(mesh.GetPrim(), time, surface, warn)
    add_subsets(mesh, time, surface, warn)

    is_kept = counts >= 3
    if not is_kept.all():
        warn(f"{mesh.GetPath()}: its faces of under three corners are left out")
    is_kept &= ~np.isin(np.arange(len(counts)), indices_of(mesh.GetHoleIndicesAttr(), time))
    of_corners = np.repeat(is_kept, counts)
    return replace(
        surface,
        counts=counts[is_kept],
        mirrored=surface.mirrored[is_kept],
        corners=corners[of_corners],
        corner_uvs=surface.corner_uvs[of_corners],
    )
