"""A scene that is stepped a frame at a time."""

import json
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._values import to_vectors
from .errors import InputError, SceneWarning
from .frame import Frame


@dataclass(frozen=True, eq=False)
class Hit:
    """Where a ray meets a body. The normal faces the ray."""

    body: str
    distance: float
    point: NDArray[np.float64]
    normal: NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Contact:
    """The force, in N, is on the first body, and the normal points toward that."""

    bodies: tuple[str, str]
    point: NDArray[np.float64]
    normal: NDArray[np.float64]
    force: NDArray[np.float64]


def _one_vector(name: str, value: ArrayLike) -> NDArray[np.float64]:
    vectors = to_vectors(name, value)
    if len(vectors) != 1:
        raise InputError(f"{name}: give one vector of three numbers, and not {len(vectors)}")
    return vectors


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

    def set_pose(self, body: str, center: ArrayLike, orientation: ArrayLike = (0, 0, 0, 1)) -> None:
        """Puts a rigid body's centre of mass there at once. It keeps its velocity.

        The orientation is its turn since the start, as the report has it: (x, y, z, w).
        """
        turn = np.asarray(orientation)
        if turn.shape != (4,) or turn.dtype.kind not in "fiu":
            raise InputError("orientation: give a quaternion of four numbers, (x, y, z, w)")
        self._world.set_pose(body, _one_vector("center", center), *map(float, turn))

    def set_velocity(self, body: str, velocity: ArrayLike, spin: ArrayLike = (0, 0, 0)) -> None:
        """Of a rigid body: m/s, and rad/s."""
        self._world.set_velocity(body, _one_vector("velocity", velocity), _one_vector("spin", spin))

    def remove(self, body: str) -> None:
        """Takes it out, with its joints and ties. What rested on it wakes. Later frames lack it."""
        self._world.remove(body)

    def raycast(self, origin: ArrayLike, direction: ArrayLike) -> Hit | None:
        """The nearest place at which a ray meets any body."""
        hit = self._world.raycast(
            _one_vector("origin", origin), _one_vector("direction", direction)
        )
        return Hit(hit[0], hit[1], np.array(hit[2]), np.array(hit[3])) if hit else None

    def contacts(self) -> list[Contact]:
        """Those that bore a load as the latest frame ended."""
        return [
            Contact(bodies, np.array(point), np.array(normal), np.array(force))
            for bodies, point, normal, force in self._world.contacts()
        ]

    def save(self) -> bytes:
        """All of its state, for `restore` in a world of the same scene and the same build."""
        return self._world.save()

    def restore(self, state: bytes) -> None:
        """What follows has the same bits as what followed the `save`."""
        self._cook(self._world.restore(bytes(state)), with_incidents=False)

    def _cook(self, number: int, *, with_incidents: bool) -> None:
        self._cooked = self._world.cook(number)
        if number == 0:
            self._painter = _core.Painter(self._world, self._cooked)
        self._latest = Frame(self._cooked, self._painter)
        self._warn(with_incidents=with_incidents)

    def _warn(self, *, with_incidents: bool) -> None:
        for message in self._world.take_warnings(with_incidents):
            warnings.warn(message, SceneWarning, stacklevel=3)
