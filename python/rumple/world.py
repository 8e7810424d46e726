"""A scene that is stepped a frame at a time."""

import itertools
import json
import math
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._nodes import Drafts, NodeMaker, names_in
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


@dataclass(frozen=True, eq=False)
class Joint:
    """Its coordinate is in degrees or m. The force, in N, and the torque, in N·m, are on `body`."""

    coordinate: float
    force: NDArray[np.float64]
    torque: NDArray[np.float64]


def _quaternion(orientation: ArrayLike) -> list[float]:
    turn = np.asarray(orientation)
    if turn.shape != (4,) or turn.dtype.kind not in "fiu":
        raise InputError("orientation: give a quaternion of four numbers, (x, y, z, w)")
    return [float(part) for part in turn]


def _one_vector(name: str, value: ArrayLike) -> NDArray[np.float64]:
    vectors = to_vectors(name, value)
    if len(vectors) != 1:
        raise InputError(f"{name}: give one vector of three numbers, and not {len(vectors)}")
    return vectors


class World(NodeMaker):
    """Made by `Scene.start`. Bodies have the names that the report gives them."""

    def __init__(self, world: _core.World) -> None:
        self._world = world
        self._drafts = Drafts()
        self._numbers = itertools.count(1)
        self._cook(0, with_incidents=True)

    @property
    def frame(self) -> Frame:
        """The latest, with what has since been added, removed or put elsewhere."""
        if self._is_changed:
            self._cook(self._latest.number, with_incidents=False)
        return self._latest

    def step(self, frames: int = 1) -> Frame:
        for _ in range(frames):
            self._cook(self._latest.number + 1, with_incidents=False)
        self._warn(with_incidents=True)
        return self.frame

    def report(self) -> dict[str, Any]:
        """The latest frame's energies, contacts and bodies, as in the file of `--report`."""
        return dict(json.loads(self._world.report(self.frame._frame)))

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
        self._world.set_pose(body, _one_vector("center", center), *_quaternion(orientation))
        self._is_changed = True

    def set_velocity(self, body: str, velocity: ArrayLike, spin: ArrayLike = (0, 0, 0)) -> None:
        """Of a rigid body: m/s, and rad/s."""
        self._world.set_velocity(body, _one_vector("velocity", velocity), _one_vector("spin", spin))

    def add(
        self,
        type: str,
        inputs: str | Sequence[str] = (),
        /,
        *,
        name: str | None = None,
        simulation: object = "",
        **parameters: object,
    ) -> str:
        """As `Scene.add`. A body, a `joint` or an `attach` enters the world at once.

        Its name is by default its type, with a number that this world never gives again. Geometry
        only describes a body: pass on what is returned, as often as you like.
        """
        family = _core.family_of(type)
        node = {"type": type, "in": inputs, **parameters}
        if family in ("geometry", "modifier") or type == "material":
            for body in filter(self.__contains__, names_in(inputs)):
                raise InputError(
                    f"{type}: {body} is already in the world; change its geometry before adding it"
                )
            return self._drafts.add(name, node)
        if family != "body" and type not in ("joint", "attach"):
            raise InputError(
                f"{type}: a running world takes bodies, joints and ties; add this to its scene"
            )
        if name is None:
            numbered = (f"{type}_{number}" for number in self._numbers)
            name = next(each for each in numbered if not self._world.has(each))
        nodes = _core.Scene()
        for named in self._drafts.nodes_for(name, node).items():
            nodes.add(*named)
        self._world.add(nodes, str(simulation))
        self._is_changed = True
        self._warn(with_incidents=True)
        return name

    def remove(self, body: str) -> None:
        """Takes out a joint or a tie, or a body with its own. What rested on it wakes."""
        self._world.remove(body)
        self._is_changed = True

    def __contains__(self, name: object) -> bool:
        """Whether it has a body, a joint or a tie of this name."""
        return isinstance(name, str) and self._world.has(name)

    def move_collider(
        self,
        body: str,
        center: ArrayLike | None = None,
        orientation: ArrayLike = (0, 0, 0, 1),
        *,
        points: ArrayLike | None = None,
    ) -> None:
        """Sends its middle there through the next frame, with this turn since the start.

        A mesh may instead be given (n, 3) places for its points. It then stays until it is sent on.
        """
        if center is not None and points is None:
            middle = _one_vector("center", center)
            self._world.move_collider(body, middle, *_quaternion(orientation))
        elif center is None and points is not None:
            self._world.move_points(body, to_vectors("points", points))
        else:
            raise InputError(f"{body}: give either a center or points")

    def set_motor(
        self,
        joint: str,
        speed: float = 0,
        *,
        target: float | None = None,
        strength: float = math.inf,
    ) -> None:
        """As the `joint` node's motor, which it replaces: degrees or m, and N·m or N.

        At a speed of 0 it is a brake, and a strength of 0 turns it off.
        """
        if target is not None and speed != 0:
            raise InputError(f"{joint}: a motor with a target chooses its speed; give only one")
        self._world.set_motor(
            joint, float(speed), float(strength), None if target is None else float(target)
        )

    def joint(self, name: str, index: int = 0) -> Joint:
        """As the latest frame ended. The index picks one of a series."""
        joints = self._world.joints(name)
        if not -len(joints) <= index < len(joints):
            raise InputError(f"{name}: it has {len(joints)} joints, and none at the index {index}")
        coordinate, force, torque = joints[index]
        return Joint(coordinate, np.array(force), np.array(torque))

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
        """What follows has the same bits as what followed the `save`.

        Whatever has been removed since comes back, and whatever has been added goes.
        """
        self._cook(self._world.restore(bytes(state)), with_incidents=False)

    def _cook(self, number: int, *, with_incidents: bool) -> None:
        cooked = self._world.cook(number)
        if number == 0:
            self._painter = _core.Painter(self._world, cooked)
        self._latest = Frame(cooked, self._painter)
        self._is_changed = False
        self._warn(with_incidents=with_incidents)

    def _warn(self, *, with_incidents: bool) -> None:
        for message in self._world.take_warnings(with_incidents):
            warnings.warn(message, SceneWarning, stacklevel=3)
