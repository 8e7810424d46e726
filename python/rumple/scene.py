"""Scenes: loading, building, editing and running them."""

import itertools
import json
import os
import shutil
import tempfile
import warnings
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from . import _core
from ._ending import end_by, on_request_to_end
from ._nodes import NodeMaker
from ._values import AnyPath, Device, to_device, to_json
from .errors import InputError, SceneWarning
from .frame import Frame
from .gif import Gif
from .world import World


class Scene(NodeMaker):
    """A graph of nodes, as a scene file has it. An edit that is refused changes nothing."""

    def __init__(self, *, fps: float = 60, frames: int = 120) -> None:
        self._scene = _core.Scene()
        self.set("fps", fps)
        self.set("frames", frames)

    @classmethod
    def _of(cls, native: _core.Scene) -> "Scene":
        scene = cls()
        scene._scene = native
        return scene

    @classmethod
    def from_json(cls, text: str, *, name: str = "scene", folder: AnyPath = "") -> "Scene":
        """Messages call it `name`, and its paths start at `folder`."""
        return cls._of(_core.Scene.parse(text, name, os.fspath(folder)))

    def to_json(self) -> str:
        """As a scene file, with absolute paths."""
        return self._scene.text(None)

    def save(self, path: AnyPath) -> None:
        """Atomically, with paths from the new file's folder. It replaces no file that it reads."""
        self._scene.save(os.fspath(path))

    def copy(self) -> "Scene":
        return self._of(self._scene.copy())

    __copy__ = copy

    def __getstate__(self) -> tuple[str, str, list[str], list[str]]:
        return self.to_json(), self.name, self._scene.files, self._scene.imported

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        text, name, *sources = state
        self._scene = _core.Scene.parse(text, name, "")
        self._scene.files, self._scene.imported = sources or ([], [])

    @property
    def name(self) -> str:
        return self._scene.source

    @property
    def fps(self) -> float:
        return self._scene.fps

    @property
    def frames(self) -> int:
        """The last frame."""
        return self._scene.frames

    @property
    def nodes(self) -> dict[str, dict[str, Any]]:
        """A copy of each node, with only the values that it was given."""
        return dict(json.loads(self.to_json())["nodes"])

    def get(self, target: str) -> Any:
        """The value of "NODE.PARAMETER", or else its default: None where the node chooses."""
        nodes = self.nodes
        name = max((name for name in nodes if target.startswith(f"{name}.")), key=len, default="")
        key = target[len(name) + 1 :]
        declared = node_types()[nodes[name]["type"]]["parameters"] if name else {}
        if not name or (key not in declared and key not in nodes[name]):
            self.copy().set(target, None)  # It knows the nearest name.
            raise InputError(f"{target}: expected NODE.PARAMETER")
        value: Any = nodes[name]
        for part in [key] if key in value else key.split("."):
            value = value.get(part) if isinstance(value, dict) else None
        return declared[key]["default"] if value is None and key in declared else value

    def set(self, target: str, value: object) -> None:
        """As `--set`: "NODE.PARAMETER", "fps", "frames" or "output". None restores a default."""
        self._scene.assign(target, to_json(target, value))

    def add(
        self,
        type: str,
        inputs: str | Sequence[str] = (),
        /,
        *,
        name: str | None = None,
        **parameters: object,
    ) -> str:
        """Adds a node, and returns its name: by default its type, numbered if that is taken.

        Where a node makes an attribute or a group, `name` names that, and the node after it.
        """
        stem = type
        if name is not None and _core.has_own_name(type):
            parameters["name"] = name
            stem, name = str(name), None
        if name is None:
            taken = frozenset(self._scene.names())
            numbered = (f"{stem}{number}" for number in itertools.count(2))
            name = next(each for each in itertools.chain([stem], numbered) if each not in taken)
        self._scene.add(name, to_json(name, {"type": type, "in": inputs, **parameters}))
        return name

    def remove(self, name: str) -> None:
        """With its wires."""
        self._scene.remove(name)

    def start(self, *, device: Device = "auto", threads: int = 0, cache: AnyPath = "") -> World:
        """At frame 0. Later edits to the scene do not reach it. 0 threads is one for each core."""
        return World(_core.World(self._scene, threads, to_device(device), _anchored(cache)))

    def run(
        self,
        frames: int | None = None,
        *,
        device: Device = "auto",
        threads: int = 0,
        cache: AnyPath = "",
    ) -> Iterator[Frame]:
        """Frames 0 to `frames`, each simulated when it is asked for."""
        scene = self._until(frames)
        return _play(scene.start(device=device, threads=threads, cache=cache), scene.frames)

    def export(
        self,
        *outputs: AnyPath,
        frames: int | None = None,
        report: AnyPath | None = None,
        only: str | Sequence[str] = (),
        source_space: bool = False,
        size: tuple[int, int] | None = None,
        device: Device = "auto",
        threads: int = 0,
        cache: AnyPath = "",
    ) -> None:
        """Simulates the shot and writes it, just as `rumple run` does."""
        options = _core.RunOptions()
        options.outputs = [os.fspath(output) for output in outputs]
        options.report = None if report is None else os.fspath(report)
        options.only = [only] if isinstance(only, str) else list(only)
        options.source_space = source_space
        options.size = None if size is None else f"{size[0]}x{size[1]}"
        options.device = to_device(device)
        options.threads = threads
        options.cache = os.fspath(cache)
        with on_request_to_end(_end_tidily):
            said = self._until(frames)._scene.run(options)
        for line in said.splitlines():
            if line.startswith("warning: "):
                warnings.warn(line.removeprefix("warning: "), SceneWarning, stacklevel=2)

    def gif(
        self,
        frames: int | None = None,
        *,
        size: tuple[int, int] = (480, 320),
        device: Device = "auto",
        threads: int = 0,
        cache: AnyPath = "",
    ) -> Gif:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "shot.gif")
            with on_request_to_end(partial(_end_tidily, scratch=folder)):
                self.export(
                    path, frames=frames, size=size, device=device, threads=threads, cache=cache
                )
            return Gif(path.read_bytes())

    def _until(self, frames: int | None) -> "Scene":
        scene = self.copy()
        if frames is not None:
            scene.set("frames", frames)
        return scene

    def __repr__(self) -> str:
        return f"<Scene {self.name!r} of {len(self._scene.names())} nodes>"


def _anchored(cache: AnyPath) -> str:
    return os.fspath(Path(cache).absolute()) if os.fspath(cache) else ""


def _end_tidily(number: int, scratch: str | None = None) -> NoReturn:
    _core.discard_leftovers()
    if scratch:
        shutil.rmtree(scratch, ignore_errors=True)
    end_by(number)


def _play(world: World, last: int) -> Iterator[Frame]:
    try:
        for number in range(1, last + 1):
            yield world.frame
            world._cook(number, with_incidents=False)
        world._world.close_cache()  # A caller may never ask past the last frame.
        yield world.frame
    finally:
        world._world.close_cache()
        world._warn(with_incidents=True)


def load(source: AnyPath) -> Scene:
    """Whatever `rumple run` takes: a scene file, another program's, or an example's name."""
    native = _core.Scene.load(os.fspath(source))
    native.check()
    return Scene._of(native)


def node_types() -> dict[str, Any]:
    """As `rumple nodes --json`."""
    return dict(json.loads(_core.node_types()))
