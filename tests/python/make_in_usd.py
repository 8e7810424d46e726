"""For OpenUSD's Python: saves a skinned arm in centimetres with Z up, and prints where OpenUSD's
baking puts its points at each frame. The arguments are a folder, and the skinning method."""

import json
import math
import sys
from pathlib import Path

from pxr import Gf, Sdf, Usd, UsdGeom, UsdSkel, UsdUtils

folder, method = Path(sys.argv[1]), sys.argv[2]
stage = Usd.Stage.CreateNew(str(folder / "arm.usdc"))
UsdGeom.SetStageUpAxis(stage, "Z")
UsdGeom.SetStageMetersPerUnit(stage, 0.01)
stage.SetTimeCodesPerSecond(48)
codes = range(100, 125, 2)
stage.SetStartTimeCode(codes[0])
stage.SetEndTimeCode(codes[-1])

root = UsdSkel.Root.Define(stage, "/arm")
stage.SetDefaultPrim(root.GetPrim())
walk = root.AddTranslateOp()
for code in codes:
    walk.Set((2.0 * (code - 100), 0, 0), code)


def raised(z, x=0):
    return Gf.Matrix4d().SetTranslate((x, 0, z))


# It was bound 7 cm to the side of where it now stands.
skeleton = UsdSkel.Skeleton.Define(stage, "/arm/skeleton")
skeleton.AddTranslateOp().Set((0, 30, 0))
skeleton.CreateJointsAttr(["upper", "upper/lower", "upper/lower/hand"])
skeleton.CreateBindTransformsAttr([raised(z, 7) for z in (10, 60, 110)])
skeleton.CreateRestTransformsAttr([raised(z) for z in (10, 50, 50)])

animation = UsdSkel.Animation.Define(stage, "/arm/skeleton/wave")
animation.CreateJointsAttr(["upper/lower", "upper"])  # In another order, and without the hand.
animation.CreateBlendShapesAttr(["unused", "bulge"])
animation.CreateTranslationsAttr([(0, 0, 50), (0, 0, 10)])
animation.CreateScalesAttr([(1, 1, 1)] * 2)
for code in codes:
    turns = [Gf.Rotation((1, 0, 0), 90 - 3 * (code - 100)), Gf.Rotation((0, 1, 0), code - 100)]
    animation.CreateRotationsAttr().Set([Gf.Quatf(turn.GetQuat()) for turn in turns], code)
    animation.CreateBlendShapeWeightsAttr().Set([1, (code - 100) / 24], code)
UsdSkel.BindingAPI.Apply(skeleton.GetPrim()).CreateAnimationSourceRel().AddTarget(
    animation.GetPath()
)


def add_tube(name, heights):
    mesh = UsdGeom.Mesh.Define(stage, f"/arm/{name}")
    turns = [k * math.pi / 2 for k in range(4)]
    mesh.CreatePointsAttr([(5 * math.cos(a), 5 * math.sin(a), z) for z in heights for a in turns])
    rings = range(0, 4 * len(heights) - 4, 4)
    quads = [
        (r + k, r + (k + 1) % 4, r + (k + 1) % 4 + 4, r + k + 4) for r in rings for k in range(4)
    ]
    mesh.CreateFaceVertexCountsAttr([4] * len(quads))
    mesh.CreateFaceVertexIndicesAttr([point for quad in quads for point in quad])
    binding = UsdSkel.BindingAPI.Apply(mesh.GetPrim())
    binding.CreateSkeletonRel().AddTarget(skeleton.GetPath())
    binding.CreateGeomBindTransformAttr(raised(10, 7))
    binding.CreateSkinningMethodAttr(method)
    return mesh, binding


skin, binding = add_tube("skin", [0, 25, 50, 75, 100])
skin.AddTranslateOp().Set((999, 0, 0))  # A skinned mesh's own transform does not count.
binding.CreateJointsAttr(["upper/lower", "upper"])
binding.CreateJointIndicesPrimvar(False, 2).Set([0, 1] * 20)
shares = [share for share in (0, 0.1, 0.5, 0.9, 1) for _ in range(4)]
binding.CreateJointWeightsPrimvar(False, 2).Set([w for share in shares for w in (share, 1 - share)])
bulge = UsdSkel.BlendShape.Define(stage, "/arm/skin/bulge")
bulge.CreatePointIndicesAttr([4, 6])
bulge.CreateOffsetsAttr([(4, 0, 0), (-4, 0, 0)])
halfway = bulge.CreateInbetween("halfway")
halfway.SetWeight(0.5)
halfway.SetOffsets([(0, 3, 0), (0, 3, 0)])
binding.CreateBlendShapesAttr(["bulge"])
binding.CreateBlendShapeTargetsRel().AddTarget(bulge.GetPath())

cuff, binding = add_tube("cuff", [105, 115])
binding.CreateJointIndicesPrimvar(True, 1).Set([2])
binding.CreateJointWeightsPrimvar(True, 1).Set([1])
stage.Save()
stage.Export(str(folder / "arm.usda"))
UsdUtils.CreateNewUsdzPackage(Sdf.AssetPath(str(folder / "arm.usdc")), str(folder / "arm.usdz"))

baked = Usd.Stage.Open(stage.Flatten())
assert UsdSkel.BakeSkinning(baked.Traverse())
meshes = [UsdGeom.Mesh(baked.GetPrimAtPath(mesh.GetPath())) for mesh in (skin, cuff)]
frames = [
    [
        list(mesh.ComputeLocalToWorldTransform(code).Transform(Gf.Vec3d(point)))
        for mesh in meshes
        for point in mesh.GetPointsAttr().Get(code)
    ]
    for code in codes
]
print("FOUND", json.dumps(frames))
