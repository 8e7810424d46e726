"""A sweep's folder: one inside it for each variant, a table, and a contact sheet."""

import csv
import io
import json
import uuid
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from .. import _core
from .._values import to_json
from ..errors import InputError
from .job import FIGURES, PICTURE, REPORT, Job, Outcome, Row, failure_of

ROW = "row.json"  # Written last, so a variant that has it is whole.
TABLE, SHEET = "table.csv", "sheet.png"
COLUMNS = ("status", "error", "seconds", *FIGURES, "warnings", "folder")


def _replace(path: Path, content: bytes) -> None:
    partial = path.with_name(f".partial-{uuid.uuid4().hex}")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _text_of(value: object) -> str:
    try:
        return value if isinstance(value, str) else to_json("", value)
    except InputError:
        return repr(value)


def _cell(value: object) -> str:
    """A spreadsheet would take text that starts with one of these signs for a formula."""
    if isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return "" if value is None else _text_of(value)


class Results:
    def __init__(
        self, folder: Path, variants: list[dict[str, Any]], on_row: Callable[[Row], None] | None
    ) -> None:
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{folder}: cannot make this folder: {error.strerror}") from None
        self._folder = folder
        self._variants = variants
        self._on_row = on_row
        self._rows: list[Row] = [{} for _ in variants]
        self._waiting: dict[str, list[int]] = {}

    def expect(self, index: int, key: str) -> bool:
        """Returns whether an earlier sweep has done this job."""
        try:
            row = json.loads((self._folder / key / ROW).read_bytes())
            if all((self._folder / key / name).is_file() for name in row.pop("files")):
                self._fill(index, row | {"folder": str(self._folder / key), "reused": True})
                return True
        except (OSError, ValueError, KeyError):
            pass
        self._waiting.setdefault(key, []).append(index)
        return False

    def claim(self, guard: _core.OutputGuard, jobs: Iterable[Job]) -> None:
        """Raises if any file that is to be written would replace an input."""
        for name in (TABLE, SHEET):
            guard.claim(str(self._folder / name), 0)
        for job in jobs:
            if (self._folder / job.key).exists():
                for name in {*job.outputs, REPORT, ROW}:
                    guard.claim(str(self._folder / job.key / name), job.frames)

    def refuse(self, index: int, message: str) -> None:
        self._fill(index, failure_of(InputError(message)).row)

    def store(self, key: str, outcome: Outcome) -> None:
        row = dict(outcome.row)
        if outcome.files:
            folder = self._folder / key
            folder.mkdir(exist_ok=True)
            for name, content in outcome.files.items():
                _replace(folder / Path(name).name, content)
            _replace(folder / ROW, json.dumps(row | {"files": sorted(outcome.files)}).encode())
            row["folder"] = str(folder)
        for index in self._waiting.pop(key):
            self._fill(index, row)

    def _fill(self, index: int, row: Row) -> None:
        blank = dict.fromkeys(COLUMNS) | {"reused": False}
        self._rows[index] = {"variant": index, **self._variants[index], **blank, **row}
        if self._on_row:
            self._on_row(self._rows[index])

    def finish(self, size: tuple[int, int]) -> list[Row]:
        from .sheet import Tile, contact_sheet

        varied = dict.fromkeys(name for variant in self._variants for name in variant)
        columns = ["variant", *varied, *COLUMNS]
        table = io.StringIO()
        lines: list[list[Any]] = [
            columns,
            *([row.get(name) for name in columns] for row in self._rows),
        ]
        csv.writer(table).writerows([_cell(value) for value in line] for line in lines)
        _replace(self._folder / TABLE, table.getvalue().encode())
        tiles = [
            Tile(
                Path(row["folder"], PICTURE) if row["folder"] else None,
                [f"{name} = {_text_of(value)}" for name, value in variant.items()],
                row["error"],
            )
            for row, variant in zip(self._rows, self._variants, strict=True)
        ]
        _replace(self._folder / SHEET, contact_sheet(tiles, size))
        return self._rows
