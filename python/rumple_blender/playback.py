"""A result is a point cache under Blender's own Mesh Cache modifier, so it needs no add-on."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path

import bpy
import numpy as np

from . import folders
from .hair_player import add_player, cache_of, remove_modifier
from .names import key_of
from .point_cache import PointCache, Points, read_poses
from .sleeve import Sleeve
from .threads import Thread

# The modifier for the viewport, and one for renders if those have another mesh.
SUFFIXES = {"Rumple": ".pc2", "Rumple (render)": ".render.pc2"}
POINTS_AT_ONCE = 100_000


@dataclass(frozen=True)
class Timeline:
    start: int
    """Blender's first frame."""
    frames: int
    lead: int
    """The frames that are simulated before that, to ease out of the rest pose."""
    fps: float
    metres: float
    """In one of Blender's units."""


@dataclass
class Result:
    name: str
    key: str
    spans: list[slice]
    """Where the output has its mesh of the viewport, and that of a render if it differs."""
    matrices: Points
    """The object's place in the world, at each frame."""
    threads: list[Thread]
    sleeves: dict[int, Sleeve] = field(default_factory=dict)
    """By the index of a span: the points that ride on it, and are played in its place."""

    def count(self, index: int) -> int:
        """Of the points that are played for a span."""
        span, sleeve = self.spans[index], self.sleeves.get(index)
        return sleeve.size if sleeve else int(span.stop - span.start)


def file_of(modifier: bpy.types.Modifier) -> Path:
    path = bpy.path.abspath(modifier.filepath, library=modifier.id_data.library)
    return Path(bpy.path.native_pathsep(path)).resolve()


def own_modifiers(obj: bpy.types.Object) -> list[bpy.types.Modifier]:
    """They are known by their files, as the artist may rename them, or name others alike."""
    if not obj.rumple.baked_as:
        return []
    files = tuple(obj.rumple.baked_as + suffix for suffix in SUFFIXES.values())
    return [
        each
        for each in obj.modifiers
        if (cache := cache_of(each)) and cache.filepath.endswith(files)
    ]


def own_caches(obj: bpy.types.Object) -> list[bpy.types.Modifier]:
    return [cache for each in own_modifiers(obj) if (cache := cache_of(each))]


def modifiers_after(obj: bpy.types.Object) -> list[bpy.types.Modifier]:
    """The artist's modifiers that work on the result, and so are no part of the input."""
    stack, own = list(obj.modifiers), own_modifiers(obj)
    if own:
        return [each for each in stack[stack.index(own[0]) :] if each not in own]
    return [each for each in stack if getattr(each, "use_pin_to_last", False)]  # From Blender 4.2.


def write_result(result: Result, folder: Path, timeline: Timeline) -> None:
    """Takes its points from those of all the bodies, into the object's own space at each frame."""
    matrices = result.matrices
    is_still = bool((matrices == matrices[0]).all())
    # An object that is scaled to nothing has no true inverse.
    inverses = np.linalg.pinv(matrices[: 1 if is_still else None, :3, :3]).transpose(0, 2, 1)
    inverses = np.broadcast_to(inverses, (len(matrices), 3, 3))
    poses = read_poses(folder / folders.RAW_RESULT)[timeline.lead :]
    for index, (span, suffix) in enumerate(zip(result.spans, SUFFIXES.values(), strict=False)):
        count, order = result.count(index), np.arange(span.stop - span.start)
        for thread in result.threads if span is result.spans[0] else []:
            order[thread.between] = thread.ends[0]  # Or it would be left behind.
        cache = PointCache(folder / f"{result.key}.part", count, timeline.frames)
        batch = max(1, POINTS_AT_ONCE // count)
        for frames in (slice(k, k + batch) for k in range(0, timeline.frames, batch)):
            world: Points = poses[frames, span][:, order].astype(float) / timeline.metres
            if sleeve := result.sleeves.get(index):
                world = sleeve.follow(world)
            cache.add((world - matrices[frames, None, :3, 3]) @ inverses[frames])
        cache.path.replace(folder / (result.key + suffix))


def detach(obj: bpy.types.Object) -> None:
    for modifier in own_modifiers(obj):
        remove_modifier(obj, modifier)
    obj.rumple.property_unset("baked_as")


def attach(
    obj: bpy.types.Object, scene: bpy.types.Scene, result: Result, folder: Path, start: int
) -> None:
    """A new result takes the old one's place in the stack."""
    following = len(modifiers_after(obj))
    detach(obj)
    obj.rumple.baked_as = result.key
    place = len(obj.modifiers) - following
    for index, (name, suffix) in enumerate(list(SUFFIXES.items())[: len(result.spans)]):
        if obj.type == "CURVES":
            modifier = add_player(obj, name, result.count(index))
        else:
            modifier = obj.modifiers.new(name, "MESH_CACHE")
        cache = cache_of(modifier)
        assert cache
        cache.cache_format = "PC2"
        cache.filepath = folders.stored_path(folder / (result.key + suffix))
        # It plays the pose frame_scale * time - frame_start, where the time is remapped.
        cache.frame_start = start
        cache.frame_scale = scene.render.frame_map_new / scene.render.frame_map_old
        modifier.show_viewport = index == 0
        modifier.show_render = index == len(result.spans) - 1
        modifier.show_expanded = False
        if obj.modifiers.find(modifier.name) != place + index:
            with bpy.context.temp_override(object=obj):
                bpy.ops.object.modifier_move_to_index(modifier=modifier.name, index=place + index)


def files_in_use() -> set[Path]:
    modifiers = [each for obj in bpy.data.objects for each in obj.modifiers]
    return {file_of(each) for each in modifiers if each.type == "MESH_CACHE"}


def free(scene: bpy.types.Scene) -> None:
    """Files outside this .blend's folder are spared: the .blend that it came from plays them."""
    used = {folders.folder_of(scene).resolve()}
    for obj in scene.objects:
        if not obj.library:
            used |= {file_of(cache).parent for cache in own_caches(obj)}
            detach(obj)
    others = {key_of(each) for each in bpy.data.scenes if each != scene}
    for folder in used:
        if folder.parent == folders.root().resolve() and folder.name not in others:
            folders.delete_bake(folder, spared=files_in_use())


def bring_home() -> bool:
    """Moves what was baked before the first save to beside the .blend. Says if there was any."""
    if not bpy.data.filepath or not folders.temporary_root().exists():
        return False
    temporary = folders.temporary_root().resolve()
    strays = [
        (modifier, path)
        for obj in bpy.data.objects
        for modifier in own_caches(obj)
        if (path := file_of(modifier)).is_relative_to(temporary) and path.exists()
    ]
    for folder in {path.parent for _, path in strays}:
        shutil.copytree(folder, folders.root() / folder.name, dirs_exist_ok=True)
    for modifier, path in strays:
        modifier.filepath = folders.stored_path(folders.root() / path.relative_to(temporary))
    return bool(strays)
