"""The buttons: bake, free, and save the scene. A script's call returns once the work is done."""

import json
import time
from collections.abc import Callable
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any

import bpy
from bpy.types import Context
from bpy_extras.io_utils import ExportHelper

from . import playback
from .baking import bake
from .preferences import rebuild_interface
from .program import describe_nodes
from .progress import BakeError, Running, Step, Work
from .settings import PARAMETERS
from .shot import write_shot
from .staging import change

TICK = 0.05  # s: how often a bake is looked in on.
LONGEST_TURN = 2  # s: the most for which reading the scene keeps Esc waiting.
UNDOABLE = {"UNDO"}


def require_program() -> None:
    """It may have been installed since Blender started."""
    if not PARAMETERS:
        describe_nodes()
        rebuild_interface()
    if not PARAMETERS:
        raise BakeError("The program lacks a node that this add-on needs; write the add-on again")


def conclude(operator: bpy.types.Operator, warnings: list[str], level: str, text: str) -> set[str]:
    """Tells the artist how it went, and keeps that for the panels."""
    messages = [*(("WARNING", warning) for warning in warnings), (level, text)]
    bpy.context.scene.rumple.messages = json.dumps(messages)
    for each_level, each_text in messages:
        operator.report({each_level}, each_text)
    return {"FINISHED" if level == "INFO" else "CANCELLED"}


def advance(
    operator: bpy.types.Operator,
    work: Work[str],
    warnings: list[str],
    should_pause: Callable[[Step], bool],
) -> set[str] | Step:
    """Gives the step at which it paused, or the operator's outcome."""
    try:
        while not should_pause(step := next(work)):
            pass
        return step
    except StopIteration as end:
        return conclude(operator, warnings, "INFO", end.value)
    except (BakeError, OSError) as error:
        return conclude(operator, warnings, "ERROR", str(error))


def finish(operator: bpy.types.Operator, work: Work[str], warnings: list[str]) -> set[str]:
    """Does all of it at once. With no window, its progress is printed once a second."""
    printed = time.monotonic()

    def show(step: Step) -> bool:
        nonlocal printed
        if bpy.app.background and time.monotonic() > printed + 1:
            print(f"Rumple: {step}", flush=True)
            printed = time.monotonic()
        return False

    with closing(work):
        outcome = advance(operator, work, warnings, show)
    assert isinstance(outcome, set)
    return outcome


class IdleOperator(bpy.types.Operator):
    @classmethod
    def poll(cls, context: Context) -> bool:
        return not Running.task and not context.scene.library


class Bake(IdleOperator):
    """Simulate the scene's frames. Esc stops it, and the next bake goes on from there"""

    bl_idname = "rumple.bake"
    bl_label = "Bake"
    bl_options = UNDOABLE

    def start(self, patience: float) -> Work[str]:
        require_program()
        return (yield from bake(bpy.context, self.warnings, patience))

    def execute(self, _context: Context) -> set[str]:
        self.warnings: list[str] = []
        return finish(self, self.start(patience=1), self.warnings)

    def invoke(self, context: Context, _event: bpy.types.Event) -> set[str]:
        if bpy.app.background:
            return self.execute(context)
        self.warnings, self.paused = [], time.monotonic()
        self.work, self.step = self.start(patience=0), Step("Starting", 0, 0)
        if context.screen and context.screen.is_animation_playing:
            bpy.ops.screen.animation_cancel(restore_frame=False)
        self.timer = context.window_manager.event_timer_add(TICK, window=context.window)
        context.window_manager.modal_handler_add(self)
        self.show(context, self.step)
        return {"RUNNING_MODAL"}

    def modal(self, context: Context, event: bpy.types.Event) -> set[str]:
        if event.type == "ESC" and event.value == "PRESS":
            self.cancel(context)
            return conclude(self, [], "WARNING", "The bake was stopped; bake again to go on")
        if event.type == "TIMER":
            # Reading gets nine tenths of the time, however long the viewport takes to draw.
            now = time.monotonic()
            until = now + min(9 * (now - self.paused), LONGEST_TURN)
            outcome: set[str] | Step = set()
            try:
                outcome = advance(
                    self,
                    self.work,
                    self.warnings,
                    lambda step: step.is_waiting or time.monotonic() > until,
                )
            finally:
                if not isinstance(outcome, Step):
                    self.cancel(context)
            if not isinstance(outcome, Step):
                return outcome
            if outcome != self.step:
                self.show(context, outcome)
            self.step, self.paused = outcome, time.monotonic()
        # While the scene is being read, it is staged, and must not be edited or saved.
        return {"PASS_THROUGH" if self.step.is_waiting else "RUNNING_MODAL"}

    def cancel(self, context: Context) -> None:
        """Blender also calls this when it closes the file or the window."""
        try:
            self.work.close()
        finally:
            context.window_manager.event_timer_remove(self.timer)
            self.show(context, None)

    @staticmethod
    def show(context: Context, step: Step | None) -> None:
        Running.task = str(step or "")
        if step:
            context.window_manager.rumple_progress = 100 * step.done / max(step.total, 1)
        if context.workspace:
            context.workspace.status_text_set(step and f"Rumple: {step}. Press Esc to stop")
        for window in context.window_manager.windows:
            for area in window.screen.areas:
                if area.type == "PROPERTIES":
                    area.tag_redraw()


class Free(IdleOperator):
    """Remove the modifiers and the files that baking this scene has added"""

    bl_idname = "rumple.free"
    bl_label = "Free"
    bl_options = UNDOABLE

    def execute(self, context: Context) -> set[str]:
        context.scene.rumple.property_unset("messages")
        try:
            playback.free(context.scene)
        except OSError as error:
            self.report({"WARNING"}, f"Not every file could be deleted: {error}")
        return {"FINISHED"}


class SaveScene(IdleOperator, ExportHelper):
    """Write a scene file and its meshes, for Rumple's studio or for a farm"""

    bl_idname = "rumple.save_scene"
    bl_label = "Save Rumple Scene"
    filename_ext = ".json"
    __annotations__ = {
        "filter_glob": bpy.props.StringProperty(default="*.json", options={"HIDDEN"})
    }

    def start(self, context: Context, warnings: list[str]) -> Work[str]:
        require_program()
        if not self.filepath:
            raise BakeError("Give the scene file a name")
        path = Path(bpy.path.abspath(bpy.path.ensure_ext(self.filepath, self.filename_ext)))
        warnings += (yield from write_shot(context, path, is_bake=False)).warnings
        return f"Saved {path}"

    def execute(self, context: Context) -> set[str]:
        warnings: list[str] = []
        return finish(self, self.start(context, warnings), warnings)


@bpy.app.handlers.persistent
def after_saving(*_arguments: Any) -> None:
    """Only now is it known where the file is, so it is saved again with the bake's new paths."""
    if not Running.task and playback.bring_home():
        with ExitStack() as undo:
            change(undo, bpy.context.preferences.filepaths, "save_version", 0)  # No backup.
            bpy.ops.wm.save_mainfile()
