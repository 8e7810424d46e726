"""Long work is a generator of steps, so that its caller can draw between them, or close it."""

from collections.abc import Generator
from dataclasses import dataclass
from typing import TypeVar

Outcome = TypeVar("Outcome")


class BakeError(Exception):
    """A fault that the artist can mend. Its text says how."""


@dataclass(frozen=True)
class Step:
    task: str
    done: int
    total: int
    is_waiting: bool = False
    """Whether only the program is at work, so that the artist may use Blender."""

    def __str__(self) -> str:
        return f"{self.task} {self.done} of {self.total}" if self.total else self.task


class Running:
    """One bake may run beside the artist's own work."""

    task = ""
    """What it is doing, or nothing."""


Work = Generator[Step, None, Outcome]
