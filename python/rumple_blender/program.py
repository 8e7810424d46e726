"""Finds the rumple program, and runs it in a process of its own. No shell is involved."""

import json
import queue
import re
import shutil
import subprocess
import threading
from pathlib import Path
from typing import Any

import bpy

from .progress import BakeError, Step, Work

PROGRESS = re.compile(r"(\w+) (\d+)/(\d+)")
NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)  # Windows would open one.
SECONDS_TO_STOP = 3  # The program promises two.


def preference(name: str) -> Any:
    """None if a script has enabled the add-on without listing it in the preferences."""
    entry = bpy.context.preferences.addons.get(__package__)
    return getattr(entry and entry.preferences, name, None)


def find_program() -> str:
    """The one in the preferences, or else the one that wrote the add-on, or else that on PATH."""
    advice = "choose it under Preferences > Add-ons > Rumple"
    if chosen := preference("program"):
        if found := shutil.which(str(Path(bpy.path.abspath(chosen)).expanduser())):
            return str(Path(found).absolute())
        raise BakeError(f"{chosen} is not a program; {advice}")
    note = Path(__file__).with_name("program.txt")
    writer = note.read_text("utf-8", "surrogateescape") if note.exists() else ""
    if found := shutil.which(writer) or shutil.which("rumple"):
        return str(Path(found).absolute())
    raise BakeError(f"The rumple program was not found; {advice}")


def describe_nodes() -> dict[str, Any]:
    """What `rumple nodes --json` prints."""
    program = find_program()
    try:
        answer = subprocess.run(
            [program, "nodes", "--json"],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            check=True,
            creationflags=NO_CONSOLE,
        )
        return dict(json.loads(answer.stdout))
    except (OSError, ValueError, TypeError, subprocess.CalledProcessError) as error:
        raise BakeError(f"{program} does not answer as Rumple does: {error}") from error


def run(arguments: list[str], folder: Path, said: list[str], patience: float) -> Work[int]:
    """Gives the exit status of `rumple run`, and adds the lines that it prints to `said`.

    Each step waits up to `patience` seconds for a line. Closing the work stops the program.
    """
    options = ["--progress", "--device", preference("device") or "auto"]
    if threads := preference("threads"):
        options += ["--threads", str(threads)]
    process = subprocess.Popen(
        [find_program(), "run", *arguments, *options],
        cwd=folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        creationflags=NO_CONSOLE,
    )
    lines: queue.SimpleQueue[str | None] = queue.SimpleQueue()

    def listen() -> None:
        assert process.stdout
        with process.stdout:
            for line in process.stdout:
                lines.put(line.rstrip("\n"))
        lines.put(None)

    threading.Thread(target=listen, daemon=True).start()
    step = Step("Starting", 0, 0, is_waiting=True)
    try:
        while True:
            try:
                line = lines.get(timeout=patience)
            except queue.Empty:
                yield step
                continue
            if line is None:
                return process.wait()
            if reached := PROGRESS.fullmatch(line):
                step = Step(reached[1], int(reached[2]), int(reached[3]), is_waiting=True)
                if patience:
                    yield step
            else:
                said.append(line)
    finally:
        process.terminate()
        try:
            process.wait(SECONDS_TO_STOP)
        except subprocess.TimeoutExpired:
            process.kill()
            process.wait()
