"""One of Blender's objects on its way into a scene: its mesh, its motion and its nodes."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import bpy
import numpy as np

from .curves import ROOTS, read_curves, shown_points
from .motion import Motion
from .names import MOVING, key_of
from .playback import Result
from .point_cache import Points
from .progress import BakeError
from .settings import moves
from .sleeve import Sleeve
from .surface import Surface, mesh_of, read_surface, world_points, write_ply
from .threads import seams_of, threads_of
from .values import NodeValues


def node_for(obj: bpy.types.Object) -> str:
    """Its body's node, or its mesh's if it has no role."""
    if obj.rumple.role == "NONE":
        return f"{key_of(obj)}_mesh"
    return f"{MOVING}.{key_of(obj)}" if moves(obj) else key_of(obj)


def is_still(obj: bpy.types.Object) -> bool:
    """Whether nothing can move it, so that one frame tells all."""
    handlers = bpy.app.handlers
    causes = (obj.animation_data, obj.constraints, obj.rigid_body, obj.type != "MESH")
    if any(causes) or handlers.frame_change_pre or handlers.frame_change_post:
        return False
    is_deformed = obj.data.animation_data or obj.data.shape_keys
    if is_deformed or any(each.show_viewport for each in obj.modifiers):
        return False
    return not obj.parent or is_still(obj.parent)


class Body:
    """An object with no role is here as the rest shape of another, or to carry its pins."""

    def __init__(
        self, obj: bpy.types.Object, depsgraph: bpy.types.Depsgraph, folder: Path, frames: int
    ) -> None:
        self.obj, self.key, self.folder = obj, key_of(obj), folder
        self.depsgraph, self.node, self.is_still = depsgraph, node_for(obj), is_still(obj)
        role = obj.rumple.role
        self.values = None if role == "NONE" else NodeValues(obj, role.lower())
        self.is_rod = role == "ROD"
        read = read_curves if self.is_rod else read_surface
        self.surface = read(obj, depsgraph, self.values.groups() if self.values else set())
        self.sleeves: list[Points] = []
        """The points that a rod shows in the viewport, and in a render if those differ."""
        self.rendered: Surface | None = None
        self.motion: Motion | None = None
        if not self.values or self.values.follows_input():
            self.motion = Motion(folder / f"{self.key}.pc2", self.surface.points, frames)
        self.threads = threads_of(self.surface) if role == "CLOTH" else []
        self.matrices: list[Points] = []

    def read_sleeve(self) -> None:
        points = shown_points(self.obj, self.depsgraph)
        if not self.sleeves or not np.array_equal(points, self.sleeves[0]):
            self.sleeves.append(points)

    def read_rendered(self) -> None:
        if self.is_rod:
            self.read_sleeve()
            return
        rendered = read_surface(self.obj, self.depsgraph, set())
        if not np.array_equal(rendered.points, self.surface.points):
            self.rendered = rendered

    def check_count(self, count: int) -> None:
        if count != len(self.surface.points):
            raise BakeError(
                f'"{self.obj.name}" has {count} vertices at frame '
                f"{self.depsgraph.scene.frame_current}, but began with {len(self.surface.points)}. "
                "Turn off the modifier that changes their number in time"
            )

    def points(self) -> Points:
        evaluated = self.obj.evaluated_get(self.depsgraph)
        if self.is_rod:
            points = shown_points(self.obj, self.depsgraph)
        else:
            with mesh_of(evaluated) as mesh:
                points = world_points(evaluated, mesh)
        self.check_count(len(points))
        return points

    def sample(self) -> None:
        if self.is_still and self.matrices:
            self.matrices.append(self.matrices[0])
            return
        evaluated = self.obj.evaluated_get(self.depsgraph)
        if self.values:
            self.values.sample()
        if self.motion:
            self.motion.add_frame(self.points())
        elif self.is_rod:
            self.points()
        else:
            self.check_count(len(evaluated.data.vertices))
        self.matrices.append(np.array(evaluated.matrix_world))

    def warnings(self) -> list[str]:
        faults = [
            f'no vertex has any weight in the group "{group}"'
            for group, weights in self.surface.weights.items()
            if not weights.any() and group != ROOTS
        ]
        if moves(self.obj) and np.linalg.matrix_rank(self.matrices[0][:3, :3]) < 3:
            faults.append("its scale of 0 flattens the result; apply the scale")
        return [f'"{self.obj.name}": {fault}' for fault in faults]

    def write(self, times: Sequence[float], metres: float) -> dict[str, dict[str, Any]]:
        """Writes its meshes, and gives its nodes. The shot eases in until the first time."""

        def file_node(suffix: str) -> dict[str, Any]:
            node = {"type": "file", "path": f"{self.folder.name}/{self.key}{suffix}"}
            # With no scale given, Rumple doubts the units of what is large. A floor may well be.
            is_doubted = metres == 1 and moves(self.obj) and suffix == ".ply"
            return node if is_doubted else {**node, "scale": metres}

        mesh = file_node(".ply")
        nodes = {f"{self.key}_mesh": mesh}
        if self.motion and self.motion.cache:
            mesh |= {"cache": file_node(".pc2")["path"], "ease": times[0]}
        attributes: dict[str, Points] = {}
        if self.values:
            body, attributes = self.values.describe(times, self.surface.weights, node_for)
            nodes[self.node] = {**body, "in": f"{self.key}_mesh"}
        if seams := seams_of(self.threads):
            nodes[self.node]["seams"] = seams
        write_ply(self.folder / f"{self.key}.ply", self.surface, attributes)
        if self.rendered:
            write_ply(self.folder / f"{self.key}.render.ply", self.rendered, {})
            detail, driver = f"{self.key}_detail", f"{self.key}_driver"
            nodes[detail] = file_node(".render.ply")
            nodes[driver] = {"type": "pick", "in": "sim", "body": self.node}
            nodes[f"{self.key}_render"] = {"type": "wrap", "in": [detail, driver]}
        return nodes


def results_of(moved: list[Body]) -> tuple[list[str], list[Result]]:
    """The nodes whose points Blender is to play, and where among those each object's are."""
    results = {
        body: Result(body.obj.name, body.key, [], np.array(body.matrices), body.threads)
        for body in moved
    }
    rendered = [(body, body.rendered) for body in moved if body.rendered]
    start = 0
    for body, surface in [(body, body.surface) for body in moved] + rendered:
        results[body].spans.append(slice(start, start + len(surface.points)))
        start += len(surface.points)
    for body in moved:
        rest, result = body.surface, results[body]
        for index, points in enumerate(body.sleeves):
            result.spans[index:] = result.spans[:1]
            if not np.array_equal(points, rest.points):
                result.sleeves[index] = Sleeve(rest.points, rest.loose_edges, points)
    return [MOVING, *(f"{body.key}_render" for body, _ in rendered)], list(results.values())
