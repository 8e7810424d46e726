"""The curves of a rod: a mesh's loose edges, a curve object's splines, or the strands of hair."""

from collections.abc import Iterator
from contextlib import contextmanager

import bpy
import numpy as np

from .point_cache import Points
from .progress import BakeError
from .surface import Indices, Surface, column, in_world, weights_of, world_points

# It stands for a pin group of each curve's first point. No name in Blender holds this letter.
ROOTS = "\0roots"


@contextmanager
def edges_of(evaluated: bpy.types.Object, **options: object) -> Iterator[bpy.types.Mesh]:
    try:
        mesh = evaluated.to_mesh(**options)
        if not mesh or not mesh.edges:
            raise BakeError(f'"{evaluated.name}" has no curves, and no edges')
        yield mesh
    finally:
        evaluated.to_mesh_clear()


def shown_points(obj: bpy.types.Object, depsgraph: bpy.types.Depsgraph) -> Points:
    """Those that a modifier at the end of its stack would move."""
    evaluated = obj.evaluated_get(depsgraph)
    if obj.type == "CURVES":
        places = evaluated.data.attributes["position"].data
        return in_world(evaluated, column(places, "vector", np.float32, 3))
    with edges_of(evaluated) as mesh:
        return world_points(evaluated, mesh)


def hair_edges(hair: bpy.types.Curves) -> Indices:
    offsets = column(hair.curve_offset_data, "value", np.int32)
    firsts, lasts = offsets[:-1], offsets[1:] - 1
    starts = np.delete(np.arange(offsets[-1]), lasts)
    edges = np.column_stack([starts, starts + 1])
    if cyclic := hair.attributes.get("cyclic"):
        closings = np.column_stack([lasts, firsts])[column(cyclic.data, "value", bool)]
        edges = np.concatenate([edges, closings[closings[:, 0] > closings[:, 1] + 1]])
    return edges


def hair_weights(evaluated: bpy.types.Object, name: str) -> Points:
    attribute = evaluated.data.attributes.get(name)
    if not attribute or (attribute.domain, attribute.data_type) != ("POINT", "FLOAT"):
        raise BakeError(f'"{evaluated.name}" has no float attribute "{name}" on its points')
    return column(attribute.data, "value", np.float32).clip(0, 1)


def read_curves(obj: bpy.types.Object, depsgraph: bpy.types.Depsgraph, groups: set[str]) -> Surface:
    evaluated = obj.evaluated_get(depsgraph)
    named = groups - {ROOTS}
    if obj.type == "CURVES":
        if len(evaluated.data.points) <= len(evaluated.data.curves):
            raise BakeError(f'"{obj.name}" has no strands')
        edges = hair_edges(evaluated.data)
        weights = {name: hair_weights(evaluated, name) for name in named}
    else:
        with edges_of(evaluated, preserve_all_data_layers=True, depsgraph=depsgraph) as mesh:
            if mesh.polygons:
                advice = (
                    "convert its particle hair to Curves, and give those the role"
                    if obj.particle_systems
                    else "add a modifier that gives it faces after the first bake"
                )
                raise BakeError(f'"{obj.name}" has faces, and a rod is only edges; {advice}')
            edges = column(mesh.edges, "vertices", np.int32, 2)
            weights = {name: weights_of(evaluated, mesh, name) for name in named}
    points = shown_points(obj, depsgraph)
    if ROOTS in groups:
        weights[ROOTS] = (np.bincount(edges[:, 1], minlength=len(points)) == 0).astype(np.float32)
    none = np.empty(0, np.int32)
    return Surface(points, none, none, None, edges, weights)
