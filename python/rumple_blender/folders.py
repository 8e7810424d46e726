"""Where a bake keeps its files. It deletes them by their names, and so spares any others."""

import re
import shutil
from contextlib import suppress
from pathlib import Path

import bpy

from .names import KEY, key_of

SCENE_FILE, RAW_RESULT, CACHE = "shot.json", "result.pc2", "cache"
OWN_FILE = re.compile(rf"{KEY}(\.render)?\.(ply|pc2|part)|shot\.json|result\.pc2|\.partial-.*")
OWN_SHOT = re.compile(r"shot-[0-9a-f]{16}-[0-9a-f]+-[cg]pu")
SHOTS_KEPT = 3  # So that going back on a change needs no simulation.


def temporary_root() -> Path:
    """For a file that has never been saved. Blender deletes it when it quits."""
    return Path(bpy.app.tempdir, "rumple")


def root() -> Path:
    blend = Path(bpy.data.filepath)
    return blend.with_name(f"{blend.stem}_rumple") if bpy.data.filepath else temporary_root()


def folder_of(scene: bpy.types.Scene) -> Path:
    return root() / key_of(scene)


def stored_path(path: Path) -> str:
    """Relative to the .blend where that can be, so that the two can move together."""
    if bpy.data.filepath and path.is_relative_to(root()):
        return "//" + path.relative_to(root().parent).as_posix()
    return str(path)


def delete_files(folder: Path, spared: set[Path]) -> None:
    for path in folder.glob("*"):
        if OWN_FILE.fullmatch(path.name) and path.resolve() not in spared:
            path.unlink()


def delete_inputs(folder: Path) -> None:
    delete_files(folder / "shot_files", set())


def delete_old_shots(folder: Path, kept: int = SHOTS_KEPT) -> None:
    shots = [path for path in (folder / CACHE).glob("*") if OWN_SHOT.fullmatch(path.name)]
    for shot in sorted(shots, key=lambda path: -path.stat().st_mtime)[kept:]:
        shutil.rmtree(shot, ignore_errors=True)


def delete_bake(folder: Path, spared: set[Path]) -> None:
    delete_files(folder, spared)
    delete_inputs(folder)
    delete_old_shots(folder, kept=0)
    for each in (folder / "shot_files", folder / CACHE, folder, folder.parent):
        with suppress(OSError):  # It holds something else.
            each.rmdir()
