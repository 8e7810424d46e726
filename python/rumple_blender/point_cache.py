"""The PC2 format, which both Rumple and Blender's Mesh Cache modifier read."""

import struct
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.floating]

# The signature and version; the points; the first frame, the frames between poses; the poses.
HEADER = struct.Struct("<12siiffi")
NUMBER = np.dtype("<f4")


class PointCache:
    """It is opened anew for each pose, as a scene may have more objects than open files."""

    def __init__(self, path: Path, points: int, poses: int, spacing: float = 1) -> None:
        self.path = path
        path.write_bytes(HEADER.pack(b"POINTCACHE2", 1, points, 0, spacing, poses))

    def add(self, poses: Iterable[Points]) -> None:
        with self.path.open("ab") as file:
            for pose in poses:
                file.write(pose.astype(NUMBER).tobytes())


def read_poses(path: Path, points: slice, start: int, stop: int) -> Iterator[Points]:
    with path.open("rb") as file:
        count = HEADER.unpack(file.read(HEADER.size))[2]
        point_bytes = 3 * NUMBER.itemsize
        for pose in range(start, stop):
            file.seek(HEADER.size + point_bytes * (pose * count + points.start))
            numbers = np.frombuffer(file.read(point_bytes * (points.stop - points.start)), NUMBER)
            yield numbers.reshape(-1, 3)
