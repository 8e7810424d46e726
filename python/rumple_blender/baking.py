"""A whole bake: write the shot, run the program on it, and play what comes back."""

import re
import time

import bpy

from . import folders, playback, program
from .names import in_blender_terms
from .progress import BakeError, Work
from .settings import moves
from .shot import Shot, write_shot

# Warnings that are true, but not of a bake: Blender has the points, and changes are the rule.
NOT_FOR_ARTISTS = ("Blender drops such points", "has changed since this cache was made")


def pass_on(shot: Shot, said: list[str], status: int, warnings: list[str]) -> None:
    """Adds the program's warnings, and fails if it did."""

    def lines(prefix: str) -> list[str]:
        frame_zero = shot.timeline.start - shot.timeline.lead
        return [
            in_blender_terms(line.removeprefix(prefix), shot.names, frame_zero)
            for line in said
            if line.startswith(prefix) and not any(each in line for each in NOT_FOR_ARTISTS)
        ]

    warnings += lines("warning: ")
    if status:
        raise BakeError(
            " ".join(lines("error: "))
            or " ".join([f"The rumple program stopped, with status {status}.", *said[-1:]])
        )


def bake(context: bpy.types.Context, warnings: list[str], patience: float) -> Work[str]:
    """Gives a summary. An earlier result stays in place unless this one is finished."""
    began = time.monotonic()
    scene_name, folder = context.scene.name, folders.folder_of(context.scene)
    folders.delete_inputs(folder)
    shot = yield from write_shot(context, folder / folders.SCENE_FILE, is_bake=True)
    warnings += shot.warnings
    said: list[str] = []
    arguments = [folders.SCENE_FILE, "--cache", folders.CACHE, "-o", folders.RAW_RESULT]
    status = yield from program.run(arguments, folder, said, patience)
    pass_on(shot, said, status, warnings)

    # The artist may have undone, renamed or deleted things meanwhile, so they are looked up anew.
    scene = bpy.data.scenes.get((scene_name, None))
    if not scene:
        raise BakeError(f'The scene "{scene_name}" has gone, or has another name; bake again')
    for result in shot.results:
        if obj := bpy.data.objects.get((result.name, None)):
            playback.write_result(result, folder, shot.timeline)
            playback.attach(obj, scene, result, folder, shot.timeline.start)
        else:
            warnings.append(f'"{result.name}" has gone, or has another name; bake again')
    for obj in scene.objects:
        if obj.rumple.baked_as and not moves(obj) and not obj.library:
            playback.detach(obj)
    folders.delete_files(folder, playback.files_in_use() | {folder.resolve() / folders.SCENE_FILE})
    folders.delete_old_shots(folder)
    playback.bring_home()
    if not bpy.data.filepath:
        warnings.append("The bake is in a temporary folder until you save this file")
    start, frames = shot.timeline.start, shot.timeline.frames
    summary = f"Baked frames {start} to {start + frames - 1} in {time.monotonic() - began:.1f} s"
    if shot.timeline.lead:
        summary += ", after easing from the rest pose"
    return "; ".join([summary, *re.findall(r"\d+ frames? from the cache", "\n".join(said))])
