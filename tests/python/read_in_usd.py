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
print("FOUND", json.dumps(found))
