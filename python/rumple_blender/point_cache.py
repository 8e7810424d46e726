"""The PC2 format, which both Rumple and Blender's Mesh Cache modifier read."""

import struct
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

    def add(self, poses: Points) -> None:
        """One pose, or an array of them."""
        with self.path.open("ab") as file:
            file.write(poses.astype(NUMBER).tobytes())


def read_poses(path: Path) -> Points:
    """By pose, point and axis. They stay on the disk until they are used."""
    with path.open("rb") as file:
        _, _, points, _, _, poses = HEADER.unpack(file.read(HEADER.size))
    return np.memmap(path, NUMBER, "r", HEADER.size, (poses, points, 3))
