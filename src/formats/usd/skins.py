"""A mesh's blend shapes and joints. UsdSkel does the deforming; this adds the bind pose."""

import numpy as np
from answers import BadStageError
from pxr import Gf, Usd, UsdSkel, Vt
from surfaces import Numbers


def blend(first: Gf.Matrix4d, second: Gf.Matrix4d, share: float) -> Gf.Matrix4d:
    """The turn is blended apart from the stretch and the shift, so that limbs keep their length."""
    turns = [each.RemoveScaleShear().ExtractRotationQuat() for each in (first, second)]
    rests = [
        each * Gf.Matrix4d().SetRotate(turn.GetInverse())
        for each, turn in zip((first, second), turns, strict=True)
    ]
    stretch = (rests[0] * (1 - share) + rests[1] * share).SetTranslateOnly(Gf.Vec3d())
    shift = Gf.Lerp(share, first.ExtractTranslation(), second.ExtractTranslation())
    return (stretch * Gf.Matrix4d().SetRotate(Gf.Slerp(share, *turns))).SetTranslateOnly(shift)


class Skin:
    def __init__(self, prim: Usd.Prim, query: UsdSkel.SkinningQuery, joints: UsdSkel.SkeletonQuery):
        self._path, self._query, self._joints = prim.GetPath(), query, joints
        self.animation = joints.GetAnimQuery()
        # A skinned mesh is placed by its skeleton's transform, and not by its own.
        self.placer = joints.GetPrim() if query.HasJointInfluences() else prim
        self._shapes = None
        if query.HasBlendShapes() and self.animation:
            self._shapes = UsdSkel.BlendShapeQuery(UsdSkel.BindingAPI(prim))
            self._shape_points = self._shapes.ComputeBlendShapePointIndices()
            self._shape_offsets = self._shapes.ComputeSubShapePointOffsets()
        if query.HasJointInfluences():
            self._find_bind_pose()

    def _refuse(self, what: str) -> BadStageError:
        return BadStageError(f"{self._path}: its {what}. Export it again")

    def _find_bind_pose(self) -> None:
        """Bind transforms are in the world as it was then, so the roots go where they rest."""
        bound = self._joints.GetJointWorldBindTransforms()
        parents = list(self._joints.GetTopology().GetParentIndices())
        if not bound or len(bound) != len(parents):
            raise self._refuse("skeleton lacks a bind transform for each joint")
        self._unbind = [each.GetInverse() for each in bound]
        rest = self._joints.GetSkeleton().GetRestTransformsAttr().Get()
        to_skeleton = self._unbind[0] * rest[0] if rest else Gf.Matrix4d(1)
        self._bind_pose = [
            each * (self._unbind[parent] if parent >= 0 else to_skeleton)
            for each, parent in zip(bound, parents, strict=True)
        ]

    def _morph(self, points: Vt.Vec3fArray, time: float, weight: float) -> None:
        if not self._shapes or not (weights := self.animation.ComputeBlendShapeWeights(time)):
            return
        names = self.animation.GetBlendShapeOrder()
        by_name = dict(zip(names, np.array(weights) * weight, strict=True))
        own = [float(by_name.get(name, 0)) for name in self._query.GetBlendShapeOrder()]
        chosen = self._shapes.ComputeSubShapeWeights(Vt.FloatArray(own))
        if not self._shapes.ComputeDeformedPoints(
            *chosen, self._shape_points, self._shape_offsets, points
        ):
            raise self._refuse("blend shapes do not fit its points")

    def _joint_moves(self, time: float, weight: float) -> Vt.Matrix4dArray:
        pose = self._joints.ComputeJointLocalTransforms(time)
        if not pose:
            raise self._refuse("skeleton has neither a rest transform nor keys for each joint")
        if weight < 1:
            pairs = zip(self._bind_pose, pose, strict=True)
            pose = Vt.Matrix4dArray([blend(bound, posed, weight) for bound, posed in pairs])
        placed = UsdSkel.ConcatJointTransforms(self._joints.GetTopology(), pose)
        return Vt.Matrix4dArray(self._unbind) * placed

    def handedness(self, time: float) -> float:
        """Negative if the root joint carries the mesh mirrored."""
        if not self._query.HasJointInfluences():
            return 1
        move = self._query.GetGeomBindTransform(time) * self._joint_moves(time, 1)[0]
        return float(move.GetDeterminant())

    def deform(self, given: Numbers, time: float, weight: float) -> Numbers:
        """Into the space of `placer`. A weight of 0 gives the bind pose."""
        points = Vt.Vec3fArray.FromNumpy(given)
        self._morph(points, time, weight)
        if self._query.HasJointInfluences() and not self._query.ComputeSkinnedPoints(
            self._joint_moves(time, weight), points, time
        ):
            raise self._refuse("joint indices and weights do not fit its points and skeleton")
        return np.array(points)


def find_skin(prim: Usd.Prim, cache: UsdSkel.Cache) -> Skin | None:
    """The cache has been filled from each SkelRoot above the prim."""
    query = cache.GetSkinningQuery(prim)
    skeleton = query and UsdSkel.BindingAPI(prim).GetInheritedSkeleton()
    if not skeleton:
        return None
    joints = cache.GetSkelQuery(skeleton)
    if not joints:
        raise BadStageError(f"{skeleton.GetPath()}: lists a joint before its parent. Mend that")
    return Skin(prim, query, joints)
