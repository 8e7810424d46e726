"""Runs variants of a scene, and writes a table and a contact sheet."""

import argparse
import json
import signal
import sys
from pathlib import Path
from typing import Any, NoReturn

from .._ending import on_request_to_end
from ..errors import Error, InputError
from ..scene import load
from . import Row, sweep


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="python -m rumple.sweep", description=__doc__)
    add = parser.add_argument
    add("scene", metavar="SCENE", help="whatever `rumple run` takes")
    values = parser.add_mutually_exclusive_group(required=True)
    values.add_argument(
        "--vary",
        action="append",
        metavar="NODE.PARAM=A,B,...",
        help="values to try; repeat it for a grid",
    )
    values.add_argument(
        "--list",
        type=Path,
        metavar="FILE.json",
        help="a list of variants: [{NODE.PARAM: value}, ...]",
    )
    add("-o", "--out", default="sweep", metavar="DIR", help="default: sweep")
    add(
        "--write",
        action="append",
        metavar="NAME",
        help="a file of each variant, as for `run -o`; default: last.obj",
    )
    add("--frames", type=int, metavar="N")
    add("--scheduler", metavar="ADDRESS", help="of a Dask scheduler; default: this machine's cores")
    add("--device", default="auto", help="auto, cpu, gpu or gpu:N; default: auto")
    add("--threads", type=int, default=1, metavar="N", help="for each variant; default: 1")
    return parser


def _json_or_word(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text


def _grid_of(options: list[str]) -> dict[str, list[Any]]:
    grid = {}
    for option in options:
        target, equals, text = option.partition("=")
        if not equals or target in grid:
            raise InputError(
                f"--vary {option}: expected NODE.PARAM=A,B,..., once for each parameter"
            )
        values = _json_or_word(f"[{text}]")
        if isinstance(values, str):
            values = [_json_or_word(word.strip()) for word in text.split(",")]
        grid[target] = values
    return grid


def _list_in(path: Path) -> Any:
    try:
        return json.loads(path.read_bytes())
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: {error}") from None


def _tell(row: Row) -> None:
    said = "done before" if row["reused"] else row["error"] or f"done in {row['seconds']} s"
    print(f"variant {row['variant']}: {said}", file=sys.stderr)


class _Interrupted(KeyboardInterrupt):
    def __init__(self, number: int) -> None:
        self.number = number


def _interrupt(number: int) -> NoReturn:
    raise _Interrupted(number)


def _sweep(options: argparse.Namespace) -> list[Row]:
    scene = load(options.scene)
    if options.list:
        scene._scene.files += [str(options.list)]  # It too is no place for an output.
    return sweep(
        scene,
        _list_in(options.list) if options.list else _grid_of(options.vary),
        options.out,
        options.scheduler,
        frames=options.frames,
        outputs=options.write or ["last.obj"],
        device=options.device,
        threads=options.threads,
        on_row=_tell,
    )


def main() -> int:
    options = _parser().parse_args()
    try:
        with on_request_to_end(_interrupt):
            rows = _sweep(options)
    except (Error, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt as interrupt:
        print("Interrupted. The same command goes on with what is left.", file=sys.stderr)
        return 128 + (interrupt.number if isinstance(interrupt, _Interrupted) else signal.SIGINT)
    failed = sum(row["status"] == "failed" for row in rows)
    print(
        f"{len(rows) - failed} done, {failed} failed; see table.csv and sheet.png in {options.out}",
        file=sys.stderr,
    )
    return 3 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
