"""Points that ride on simulated curves, such as those of the bevel about a curve object."""

import numpy as np
from mathutils.kdtree import KDTree

from .point_cache import Points
from .surface import Indices


def unit(vectors: Points) -> Points:
    scaled: Points = vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-30)
    return scaled


def turned(turns: Points, vectors: Points) -> Points:
    return (turns @ vectors[..., None])[..., 0]


def aimed(turns: Points, rest: Points, now: Points) -> Points:
    """The nearest turns that take one unit vector to the other. Two mirrors make the difference."""
    for normal in (unit(turned(turns, rest) + now), now):
        turns = turns - 2 * normal[..., None] * (normal[..., None, :] @ turns)
    return turns


def levels_of(neighbours: list[list[int]]) -> tuple[list[Indices], Indices]:
    """The points by their steps from the first of their piece, and the point before each."""
    depths, parents = [-1] * len(neighbours), np.arange(len(neighbours))
    for first in range(len(neighbours)):
        if depths[first] >= 0:
            continue
        depths[first], reached = 0, [first]
        for point in reached:
            for other in neighbours[point]:
                if depths[other] < 0:
                    depths[other], parents[other] = depths[point] + 1, point
                    reached.append(other)
    return np.split(np.argsort(depths), np.cumsum(np.bincount(depths))[:-1]), parents


class Sleeve:
    """Each point of a curve turns as the one before it does, and then as its tangent asks.

    A point of the sleeve is carried by the two ends of the segment that it lies beside.
    """

    def __init__(self, rest: Points, edges: Indices, points: Points) -> None:
        neighbours: list[list[int]] = [[] for _ in rest]
        for start, end in edges.tolist():
            neighbours[start].append(end)
            neighbours[end].append(start)
        self.levels, self.parents = levels_of(neighbours)
        self.beside = np.array([(own + [point] * 2)[:2] for point, own in enumerate(neighbours)])
        self.tangents = self.tangents_of(rest.astype(float))
        self.first_turns: Points = np.tile(np.eye(3), (len(self.levels[0]), 1, 1))

        tree = KDTree(len(rest))
        for index, point in enumerate(rest.tolist()):
            tree.insert(point, index)
        tree.balance()
        nearest = np.array([tree.find(point)[1] for point in points.tolist()])
        arms = rest[self.beside[nearest]] - rest[nearest, None]
        reaches = (arms * (points - rest[nearest])[:, None]).sum(axis=2)
        shares = (reaches / np.square(arms).sum(axis=2).clip(1e-30)).clip(0, 1)
        self.ends = np.stack([nearest, self.beside[nearest, shares.argmax(axis=1)]])
        self.weights = np.stack([1 - shares.max(axis=1), shares.max(axis=1)])[..., None]
        self.offsets = points.astype(float) - rest[self.ends]
        self.size = len(points)

    def tangents_of(self, points: Points) -> Points:
        before, after = (unit(points[..., side, :] - points) for side in self.beside.T)
        return unit(after - before)

    def follow(self, poses: Points) -> Points:
        """Takes the frames in order, any number at a time."""
        tangents = self.tangents_of(poses)
        turns = np.empty((*poses.shape, 3))
        firsts = self.levels[0]
        for frame, now in enumerate(tangents[:, firsts]):
            turns[frame, firsts] = self.first_turns = aimed(
                self.first_turns, self.tangents[firsts], now
            )
        for level in self.levels[1:]:
            before = turns[:, self.parents[level]]
            turns[:, level] = aimed(before, self.tangents[level], tangents[:, level])
        carried = poses[:, self.ends] + turned(turns[:, self.ends], self.offsets)
        points: Points = (self.weights * carried).sum(axis=1)
        return points
