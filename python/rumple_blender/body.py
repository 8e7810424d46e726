"""One of Blender's objects on its way into a scene: its mesh, its motion and its nodes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from .motion import Motion
from .names import key_of
from .playback import Result
from .point_cache import Points
from .progress import BakeError
from .settings import moves
from .surface import Surface, mesh_of, read_surface, world_points, write_ply
from .threads import seams_of, threads_of
from .values import NodeValues


def node_for(obj: bpy.types.Object) -> str:
    """The node that stands for an object in another's parameter."""
    return key_of(obj) + ("_mesh" if obj.rumple.role == "NONE" else "")


class Body:
    """An object with no role is here because another names it, as its rest shape."""

    def __init__(
        self, obj: bpy.types.Object, depsgraph: bpy.types.Depsgraph, folder: Path, frames: int
    ) -> None:
        self.obj, self.key, self.folder = obj, key_of(obj), folder
        self.depsgraph = depsgraph
        role = obj.rumple.role
        self.values = None if role == "NONE" else NodeValues(obj, role.lower())
        self.surface = read_surface(obj, depsgraph, self.values.groups() if self.values else set())
        self.rendered: Surface | None = None
        self.motion: Motion | None = None
        if not self.values or self.values.follows_input():
            self.motion = Motion(folder / f"{self.key}.pc2", self.surface.points, frames)
        self.threads = threads_of(self.surface) if role == "CLOTH" else []
        self.matrices: list[Points] = []

    def read_rendered(self) -> None:
        rendered = read_surface(self.obj, self.depsgraph, set())
        if not np.array_equal(rendered.points, self.surface.points):
            self.rendered = rendered

    def check_count(self, mesh: bpy.types.Mesh) -> None:
        if len(mesh.vertices) != len(self.surface.points):
            raise BakeError(
                f'"{self.obj.name}" has {len(mesh.vertices)} vertices at frame '
                f"{self.depsgraph.scene.frame_current}, but began with {len(self.surface.points)}. "
                "Turn off the modifier that changes their number in time"
            )

    def points(self) -> Points:
        evaluated = self.obj.evaluated_get(self.depsgraph)
        with mesh_of(evaluated) as mesh:
            self.check_count(mesh)
            return world_points(evaluated, mesh)

    def sample(self) -> None:
        evaluated = self.obj.evaluated_get(self.depsgraph)
        if self.values:
            self.values.sample()
        if self.motion:
            self.motion.add_frame(self.points())
        else:
            self.check_count(evaluated.data)
        if moves(self.obj):
            self.matrices.append(np.array(evaluated.matrix_world))

    def write(self, times: Sequence[float], metres: float) -> dict[str, dict[str, Any]]:
        """Writes its meshes, and gives its nodes. The shot eases in until the first time."""

        def file_node(suffix: str) -> dict[str, Any]:
            node = {"type": "file", "path": f"{self.folder.name}/{self.key}{suffix}"}
            return node if metres == 1 else {**node, "scale": metres}

        mesh = file_node(".ply")
        nodes = {f"{self.key}_mesh": mesh}
        if self.motion and self.motion.cache:
            mesh |= {"cache": file_node(".pc2")["path"], "ease": times[0]}
        attributes: dict[str, Points] = {}
        if self.values:
            body, attributes = self.values.describe(times, self.surface.weights, node_for)
            nodes[self.key] = {**body, "in": f"{self.key}_mesh"}
        if seams := seams_of(self.threads):
            nodes[self.key]["seams"] = seams
        write_ply(self.folder / f"{self.key}.ply", self.surface, attributes)
        if self.rendered:
            write_ply(self.folder / f"{self.key}.render.ply", self.rendered, {})
            nodes[f"{self.key}_detail"] = file_node(".render.ply")
        return nodes

    def outputs(self) -> dict[str, dict[str, Any]]:
        """The nodes that give what Blender is to play, in the order of the result's counts."""
        baked = f"{self.key}_baked"
        nodes: dict[str, dict[str, Any]] = {baked: {"type": "pick", "in": "sim", "body": self.key}}
        if self.rendered:
            nodes[f"{self.key}_render"] = {"type": "wrap", "in": [f"{self.key}_detail", baked]}
        return nodes

    def result(self) -> Result:
        counts = [len(each.points) for each in (self.surface, self.rendered) if each]
        return Result(self.obj.name, self.key, counts, np.array(self.matrices), self.threads)
