"""An object's evaluated mesh as arrays, in world space and Blender's units, and as a PLY file."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import bpy
import numpy as np
from numpy.typing import NDArray

from .point_cache import Points
from .progress import BakeError

Indices = NDArray[np.integer]


def column(items: Any, name: str, number: type, width: int = 1) -> NDArray[Any]:
    values: NDArray[Any] = np.empty(len(items) * width, number)
    items.foreach_get(name, values)
    return values.reshape(-1, width) if width > 1 else values


@contextmanager
def mesh_of(evaluated: bpy.types.Object, **options: Any) -> Iterator[bpy.types.Mesh]:
    if evaluated.type == "MESH" and not options:
        yield evaluated.data
        return
    try:
        mesh = evaluated.to_mesh(**options)
    except RuntimeError:  # An empty, an armature or a light.
        mesh = None
    try:
        if not mesh or not mesh.polygons:
            raise BakeError(
                f'"{evaluated.name}" has no faces. If it is made of instances, realise them'
            )
        yield mesh
    finally:
        evaluated.to_mesh_clear()


def in_world(evaluated: bpy.types.Object, local: Points) -> Points:
    matrix = np.array(evaluated.matrix_world)
    points: Points = (local @ matrix[:3, :3].T + matrix[:3, 3]).astype(np.float32)
    if not np.isfinite(points).all():
        raise BakeError(f'"{evaluated.name}" has a vertex whose place is not a number')
    return points


def world_points(evaluated: bpy.types.Object, mesh: bpy.types.Mesh) -> Points:
    return in_world(evaluated, column(mesh.vertices, "co", np.float32, 3))


def weights_of(evaluated: bpy.types.Object, mesh: bpy.types.Mesh, group: str) -> Points:
    weights = np.zeros(len(mesh.vertices), np.float32)
    # Geometry nodes may have made the group an attribute, or written one in its place.
    attribute = mesh.attributes.get(group)
    if attribute and (attribute.domain, attribute.data_type) == ("POINT", "FLOAT"):
        attribute.data.foreach_get("value", weights)
        return weights.clip(0, 1)
    found = evaluated.vertex_groups.get(group) or evaluated.original.vertex_groups.get(group)
    if not found:
        raise BakeError(f'"{evaluated.name}" has no vertex group "{group}"; choose another')
    index = found.index
    for vertex in mesh.vertices:
        for membership in vertex.groups:
            if membership.group == index:
                weights[vertex.index] = membership.weight
    return weights


def uvs_of(layer: bpy.types.MeshUVLoopLayer) -> Points:
    if hasattr(layer, "uv"):  # From Blender 3.5, which deprecates the other.
        return column(layer.uv, "vector", np.float32, 2)
    return column(layer.data, "uv", np.float32, 2)


@dataclass
class Surface:
    points: Points
    sizes: Indices
    """How many corners each face has."""
    corners: Indices
    uvs: Points | None
    """One for each corner."""
    loose_edges: Indices
    weights: dict[str, Points]


def read_surface(
    obj: bpy.types.Object, depsgraph: bpy.types.Depsgraph, groups: set[str]
) -> Surface:
    evaluated = obj.evaluated_get(depsgraph)
    # The viewport's own mesh may have dropped the weights and the UVs that it does not draw.
    with mesh_of(evaluated, preserve_all_data_layers=True, depsgraph=depsgraph) as mesh:
        sizes = column(mesh.polygons, "loop_total", np.int32)
        turns = np.arange(sizes.sum()) - np.repeat(np.cumsum(sizes) - sizes, sizes)
        if evaluated.matrix_world.is_negative:
            # A mirror turns faces inside out. Keeping the first corner keeps a quad's diagonal.
            turns = -turns % np.repeat(sizes, sizes)
        loops = np.repeat(column(mesh.polygons, "loop_start", np.int32), sizes) + turns
        layer = mesh.uv_layers.active if obj.rumple.role == "CLOTH" else None
        edges = column(mesh.edges, "vertices", np.int32, 2)
        return Surface(
            points=world_points(evaluated, mesh),
            sizes=sizes,
            corners=column(mesh.loops, "vertex_index", np.int32)[loops],
            uvs=uvs_of(layer)[loops] if layer else None,
            loose_edges=np.delete(edges, column(mesh.loops, "edge_index", np.int32), axis=0),
            weights={group: weights_of(evaluated, mesh, group) for group in groups},
        )


def write_ply(path: Path, surface: Surface, attributes: dict[str, Points]) -> None:
    sizes = surface.sizes
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(surface.points)}"]
    header += [f"property float {name}" for name in (*"xyz", *attributes)]
    header += [f"element face {len(sizes)}", "property list int int vertex_indices"]
    # Every field has four bytes, so the faces' lists are laid out as one array of integers.
    lists = [(sizes, surface.corners)]
    if surface.uvs is not None:
        header.append("property list int float texcoord")
        lists.append((2 * sizes, surface.uvs.ravel().view(np.int32)))
    # Beside faces, loose edges are stitches and no curves.
    edges = surface.loose_edges[: 0 if len(sizes) else None]
    if len(edges):
        header += [f"element edge {len(edges)}", "property int vertex1", "property int vertex2"]
    faces = np.arange(len(sizes))
    owners = [each for counts, _ in lists for each in (faces, np.repeat(faces, counts))]
    fields = np.concatenate([each for pair in lists for each in pair])
    with path.open("wb") as file:
        file.write("\n".join([*header, "end_header\n"]).encode())
        file.write(np.column_stack([surface.points, *attributes.values()]).astype("<f4").tobytes())
        file.write(
            fields[np.argsort(np.concatenate(owners), kind="stable")].astype("<i4").tobytes()
        )
        file.write(edges.astype("<i4").tobytes())
