"""Records how an object's points move, as a point cache for its `file` node."""

import math
from pathlib import Path

import numpy as np

from .point_cache import PointCache, Points, read_poses

MOST_SHORTCUT = 0.002  # m: how far the straight line between two samples may be from the path.
MOST_SAMPLES = 240  # In a second. Rumple reads its inputs no more often.


class Motion:
    """Takes each frame in turn, and then perhaps the samples between them.

    What never leaves its first shape gets no file, so its shot can be lengthened from the cache.
    """

    def __init__(self, path: Path, first: Points, frames: int) -> None:
        self.path, self.first, self.frames = path, first, frames
        self.cache: PointCache | None = None
        self.recent: list[Points] = []
        self.count = 0
        self.shortcut = 0.0
        """The most by which a line from frame to frame misses a path, in Blender's units."""

    def add_frame(self, points: Points) -> None:
        if not self.cache and not np.array_equal(points, self.first):
            self.cache = PointCache(self.path, len(points), self.frames)
            for _ in range(self.count):
                self.cache.add(self.first)
        self.count += 1
        self.recent = [*self.recent[-2:], points]
        if self.cache:
            self.cache.add(points)
        if self.cache and len(self.recent) == 3:
            # A chord misses a parabola by an eighth of the second difference.
            before, middle, after = self.recent
            bend = np.square(before - 2 * middle + after).sum(axis=1).max()
            self.shortcut = max(self.shortcut, math.sqrt(bend) / 8)

    def samples_needed(self, metres: float, fps: float) -> int:
        """In each frame. n of them divide the shortcut by n²."""
        needed = math.ceil(math.sqrt(self.shortcut * metres / MOST_SHORTCUT))
        return max(1, min(needed, round(MOST_SAMPLES / fps)))

    def begin_refining(self, samples: int) -> None:
        poses = (self.frames - 1) * samples + 1
        self.cache = PointCache(self.path.with_suffix(".part"), len(self.first), poses, 1 / samples)

    def copy_frame(self, number: int) -> None:
        assert self.cache
        self.cache.add(read_poses(self.path)[number])
        if number == self.frames - 1:
            self.cache.path.replace(self.path)

    def add_between(self, points: Points) -> None:
        assert self.cache
        self.cache.add(points)
