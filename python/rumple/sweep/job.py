"""One variant with all that it needs, so that a worker shares no disk with the caller."""

import hashlib
import json
import os
import tempfile
import time
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

from .. import _core
from .._values import Device
from ..errors import Error, InputError
from ..scene import Scene, node_types

Row: TypeAlias = dict[str, Any]

PICTURE = "picture.png"
REPORT = "report.json"
FIGURES = ("kinetic", "potential", "elastic", "contacts")


@dataclass(frozen=True)
class Settings:
    outputs: tuple[str, ...]
    size: tuple[int, int]
    device: Device
    threads: int = field(repr=False)  # No result depends on it, so it is no part of a job's key.


@dataclass(frozen=True)
class Job:
    name: str = field(repr=False)
    frames: int = field(repr=False)
    scene: str
    files: dict[str, str]  # The digest of each, by its path from the scene.
    settings: Settings

    @property
    def key(self) -> str:
        return _digest(repr(self).encode())

    @property
    def outputs(self) -> list[str]:
        return list(dict.fromkeys((*self.settings.outputs, PICTURE)))


@dataclass(frozen=True)
class Outcome:
    row: Row
    files: dict[str, bytes] = field(default_factory=dict)


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]


class Packer:
    def __init__(self, scene: Scene, settings: Settings, guard: _core.OutputGuard) -> None:
        """The guard is told of all that the scene and its variants read."""
        guard.protect(scene._scene)
        self._guard = guard
        self.files: dict[str, Path] = {}  # By digest.
        self._digests: dict[Path, str] = {}
        self._scene = scene
        self._settings = settings
        self._types = node_types()

    def pack(self, variant: dict[str, Any]) -> Job:
        scene = self._scene.copy()
        for target, value in variant.items():
            scene.set(target, value)
        self._guard.protect(scene._scene)
        document = json.loads(scene.to_json())
        files: dict[str, str] = {}
        for node in document["nodes"].values():
            node.pop("layout", None)
            for key, parameter in self._types[node["type"]]["parameters"].items():
                if parameter["type"] == "path" and node.get(key) and not node.get("bypass"):
                    node[key] = self._take(node[key], files)
        return Job(scene.name, scene.frames, json.dumps(document), files, self._settings)

    def _take(self, mesh: str, files: dict[str, str]) -> str:
        """Adds a mesh's files, which keep their places among themselves. Returns its new path."""
        paths = [Path(os.path.normpath(each)) for each in [mesh, *_core.files_of_mesh(mesh)]]
        top = os.path.commonpath([path.parent for path in paths])
        moved = [Path(f"input{len(files)}", path.relative_to(top)).as_posix() for path in paths]
        for path, name in zip(paths[1:], moved[1:], strict=True):
            if path not in self._digests:
                try:
                    self._digests[path] = _digest(path.read_bytes())
                except OSError as error:
                    raise InputError(f"{path}: cannot read: {error.strerror}") from None
            files[name] = self._digests[path]
            self.files[files[name]] = path
        return moved[0]


def failure_of(error: Exception) -> Outcome:
    message = str(error) if isinstance(error, Error) else f"{type(error).__name__}: {error}"
    return Outcome({"status": "failed", "error": message})


def perform(job: Job, contents: list[bytes]) -> Outcome:
    """On a worker. `contents` are those of the job's files, in order."""
    with tempfile.TemporaryDirectory(prefix="rumple-") as name:
        folder, settings, start = Path(name), job.settings, time.monotonic()
        for path, content in zip(job.files, contents, strict=True):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(content)
        out = folder / "out"
        options = _core.RunOptions()
        options.outputs = [str(out / each) for each in job.outputs]
        options.report = str(out / REPORT)
        options.size = "{}x{}".format(*settings.size)
        options.device = _core.Device(settings.device)
        options.threads = settings.threads
        try:
            _core.Scene.parse(job.scene, job.name, name).run(options)
        except Error as error:
            return failure_of(error)
        report = json.loads((out / REPORT).read_bytes())
        row = {"status": "done", "error": "", "seconds": round(time.monotonic() - start, 2)}
        row |= {key: report["frames"][-1][key] for key in FIGURES}
        row["warnings"] = "; ".join(report["warnings"])
        return Outcome(row, {path.name: path.read_bytes() for path in out.iterdir()})
