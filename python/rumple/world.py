"""A scene that is stepped a frame at a time."""

import json
import warnings
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._values import to_vectors
from .errors import SceneWarning
from .frame import Frame


class World:
    """Made by `Scene.start`. Bodies have the names that the report gives them."""

    def __init__(self, world: _core.World) -> None:
        self._world = world
        self._cook(0, with_incidents=True)

    @property
    def frame(self) -> Frame:
        """The latest."""
        return self._latest

    def step(self, frames: int = 1) -> Frame:
        for _ in range(frames):
            self._cook(self.frame.number + 1, with_incidents=False)
        self._warn(with_incidents=True)
        return self.frame

    def report(self) -> dict[str, Any]:
        """The latest frame's energies, contacts and bodies, as in the file of `--report`."""
        return dict(json.loads(self._world.report(self._cooked)))

    def velocities(self, body: str) -> NDArray[np.float64]:
        """(n, 3), in m/s, at the points of cloth, a soft body or springs."""
        return self._world.velocities(body)

    def pinned(self, body: str) -> NDArray[np.uint32]:
        """The points that its `pin` selects. Those past its own are inside a soft body."""
        return self._world.pins(body)[0]

    def pins(self, body: str) -> NDArray[np.float64]:
        """(p, 3): where those are."""
        return self._world.pins(body)[1]

    def move_pins(self, body: str, targets: ArrayLike) -> None:
        """Sends them to (p, 3) places in the next frame, unless the body's input moves them."""
        self._world.move_pins(body, to_vectors("targets", targets))

    def set_force(self, body: str, force: ArrayLike, torque: ArrayLike = (0, 0, 0)) -> None:
        """N: (n, 3) for the points, or (3,) for the whole body. It acts until it is set again.

        Only a rigid body takes a torque, in N·m.
        """
        self._world.set_forces(body, to_vectors("force", force), to_vectors("torque", torque))

    def _cook(self, number: int, *, with_incidents: bool) -> None:
        self._cooked = self._world.cook(number)
        if number == 0:
            self._painter = _core.Painter(self._world, self._cooked)
        self._latest = Frame(self._cooked, self._painter)
        self._warn(with_incidents=with_incidents)

    def _warn(self, *, with_incidents: bool) -> None:
        for message in self._world.take_warnings(with_incidents):
            warnings.warn(message, SceneWarning, stacklevel=3)
