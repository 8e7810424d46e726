"""For OpenUSD's Python: prints each mesh's points at each frame of the stage that it is given."""

import json
import sys

from pxr import Gf, Usd, UsdGeom

stage = Usd.Stage.Open(sys.argv[1])
frames = range(int(stage.GetStartTimeCode()), int(stage.GetEndTimeCode()) + 1)
found = {}
for prim in stage.Traverse():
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
        points = mesh.GetPointsAttr().Get(frame)
        entry["frames"].append([list(place.Transform(Gf.Vec3d(point))) for point in points])
        by_corner = UsdGeom.PrimvarsAPI(prim).GetPrimvar("normals")
        if by_corner:
            assert by_corner.GetInterpolation() == "faceVarying"
            normals = by_corner.ComputeFlattened(frame)
        else:
            assert mesh.GetNormalsInterpolation() == "vertex"
            normals = mesh.GetNormalsAttr().Get(frame)
        entry["normals"].append([list(place.TransformDir(Gf.Vec3d(each))) for each in normals])
print("FOUND", json.dumps(found))
