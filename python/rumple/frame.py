"""What a scene's output holds at one time."""

import warnings
from collections.abc import Iterator, Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from . import _core
from .errors import SceneWarning


class Body:
    """A mesh, with its input's points in order, its faces, curves and UVs. The arrays are yours.

    Cloth that has torn has copies of some points after those.
    """

    def __init__(self, name: str, frame: _core.Frame, index: int) -> None:
        self.name = name
        self._frame = frame
        self._index = index

    @cached_property
    def points(self) -> NDArray[np.float64]:
        """(n, 3), in metres."""
        return self._frame.points(self._index)

    @cached_property
    def _topology(self) -> "_core._Topology":
        return self._frame.topology(self._index)

    @property
    def triangles(self) -> NDArray[np.uint32]:
        """(m, 3): the faces, cut into triangles."""
        return self._topology["triangles"]

    @cached_property
    def faces(self) -> list[NDArray[np.uint32]]:
        """The points of each."""
        return np.split(self._topology["corners"], self._topology["starts"][1:])[:-1]

    @cached_property
    def curves(self) -> list[NDArray[np.uint32]]:
        """The points of each. A closed one names its first point again at its end."""
        return np.split(self._topology["curve_points"], self._topology["curve_starts"][1:])[:-1]

    @property
    def uvs(self) -> NDArray[np.float64] | None:
        """(c, 2): at each corner of each face in turn, and NaN where a face has none."""
        return self._topology["uvs"] if self._topology["uvs"].size else None

    @property
    def attributes(self) -> dict[str, NDArray[np.float64]]:
        """Each has a number for each point."""
        return self._topology["attributes"]

    def __repr__(self) -> str:
        return f"<Body {self.name!r} of {len(self.points)} points>"


class Frame(Mapping[str, Body]):
    """The bodies by name. It stays as it is when its world goes on."""

    def __init__(self, frame: _core.Frame, painter: _core.Painter) -> None:
        self.number = frame.number
        self.time = frame.time
        self._frame = frame
        self._painter = painter
        self._bodies = {name: Body(name, frame, k) for k, name in enumerate(frame.names())}

    def __getitem__(self, name: str) -> Body:
        if name not in self._bodies:
            raise KeyError(f"there is no body {name!r}; the frame has {', '.join(list(self)[:20])}")
        return self._bodies[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._bodies)

    def __len__(self) -> int:
        return len(self._bodies)

    def render(self, size: tuple[int, int] = (720, 480)) -> NDArray[np.uint8]:
        """A picture of this width and height, as sRGB of shape (height, width, 3)."""
        width, height = size
        pixels, messages = self._painter.draw(self._frame, width, height)
        for message in messages:
            warnings.warn(message, SceneWarning, stacklevel=2)
        return pixels.reshape(height, width, 3)

    def __repr__(self) -> str:
        return f"<Frame {self.number} of {', '.join(self)}>"
