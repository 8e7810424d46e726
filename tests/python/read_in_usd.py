"""For OpenUSD's Python: prints the points of a stage's meshes and curves at each frame."""

import json
import sys

from pxr import Gf, Usd, UsdGeom

stage = Usd.Stage.Open(sys.argv[1])
frames = range(int(stage.GetStartTimeCode()), int(stage.GetEndTimeCode()) + 1)
found = {}


def points_of(shape, frame):
    place = shape.ComputeLocalToWorldTransform(frame)
    return [list(place.Transform(Gf.Vec3d(point))) for point in shape.GetPointsAttr().Get(frame)]


for prim in stage.Traverse():
    if curves := UsdGeom.BasisCurves(prim):
        extents = [UsdGeom.Boundable.ComputeExtentFromPlugins(curves, frame) for frame in frames]
        place = curves.ComputeLocalToWorldTransform(0)
        found[prim.GetDisplayName()] = {
            "frames": [points_of(curves, frame) for frame in frames],
            "counts": list(curves.GetCurveVertexCountsAttr().Get()),
            "kind": [curves.GetTypeAttr().Get(), curves.GetWrapAttr().Get()],
            "widths": [w * place.GetDeterminant() ** (1 / 3) for w in curves.GetWidthsAttr().Get()],
            "extent_error": max(
                (Gf.Vec3d(ours) - Gf.Vec3d(theirs)).GetLength()
                for frame in frames
                for ours, theirs in zip(
                    curves.GetExtentAttr().Get(frame), extents[frame], strict=True
                )
            ),
        }
    mesh = UsdGeom.Mesh(prim)
    if not mesh:
        continue
    uvs = UsdGeom.PrimvarsAPI(prim).GetPrimvar("st")
    entry = found[prim.GetDisplayName()] = {
        "frames": [],
        "normals": [],
        "corners": [list(mesh.GetFaceVertexIndicesAttr().Get(frame)) for frame in frames],
        "deforms": mesh.GetPointsAttr().ValueMightBeTimeVarying(),
        "uvs": [list(uv) for uv in uvs.ComputeFlattened()] if uvs else [],
        "color": list(mesh.GetDisplayColorAttr().Get()[0]),
        "velocities": [list(v) for v in mesh.GetVelocitiesAttr().Get(1) or []],
        "stage": [
            UsdGeom.GetStageUpAxis(stage),
            UsdGeom.GetStageMetersPerUnit(stage),
            stage.GetTimeCodesPerSecond(),
        ],
    }
    for frame in frames:
        place = mesh.ComputeLocalToWorldTransform(frame)
        entry["frames"].append(points_of(mesh, frame))
        by_corner = UsdGeom.PrimvarsAPI(prim).GetPrimvar("normals")
        if by_corner:
            assert by_corner.GetInterpolation() == "faceVarying"
            normals = by_corner.ComputeFlattened(frame)
        else:
            assert mesh.GetNormalsInterpolation() == "vertex"
            normals = mesh.GetNormalsAttr().Get(frame)
        entry["normals"].append([list(place.TransformDir(Gf.Vec3d(each))) for each in normals])
print("FOUND", json.dumps(found))
