"""Cloth, soft bodies, rigid bodies and water in one world. The manual: docs/python.md."""

from ._core import version as __version__
from .errors import Error, InputError, SceneWarning, SimulationError
from .frame import Body, Frame
from .gif import Gif
from .scene import Scene, load, node_types
from .sweep import sweep
from .world import Contact, Hit, Joint, World

__all__ = [
    "Body",
    "Contact",
    "Error",
    "Frame",
    "Gif",
    "Hit",
    "InputError",
    "Joint",
    "Scene",
    "SceneWarning",
    "SimulationError",
    "World",
    "__version__",
    "load",
    "node_types",
    "sweep",
]
