"""Runs variants of a scene on this machine or a cluster. The manual: docs/sweeps.md."""

import contextlib
import itertools
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from .. import _core
from .._ending import Terminated, end_by, on_request_to_end, unwind
from .._values import AnyPath, Device, to_device
from ..errors import InputError
from ..scene import Scene, load
from .job import Job, Packer, Row, Settings, failure_of, perform
from .results import Results

__all__ = ["Row", "sweep"]

MOST_VARIANTS = 100_000


def sweep(
    scene: Scene | AnyPath,
    values: Mapping[str, Iterable[Any]] | Iterable[Mapping[str, Any]],
    out: AnyPath = "sweep",
    client: Any = None,
    *,
    frames: int | None = None,
    outputs: Sequence[str] = ("last.obj",),
    size: tuple[int, int] = (360, 240),
    device: Device = "auto",
    threads: int = 1,
    on_row: Callable[[Row], None] | None = None,
) -> list[Row]:
    """Returns a row for each variant, and writes them to `out` with a table and a contact sheet.

    `values` is a grid, {"NODE.PARAMETER": [value, ...], ...}, or a list of such settings with one
    value each. `client` is a Dask client, a cluster or a scheduler's address; or None, for a worker
    on each of this machine's cores. Variants that `out` already holds are not run again.
    """
    scene = (scene if isinstance(scene, Scene) else load(scene))._until(frames)
    to_device(device)
    variants = _variants_of(values)
    guard = _core.OutputGuard()
    packer = Packer(scene, Settings(_checked(outputs), size, device, threads), guard)
    results = Results(Path(out), variants, on_row)
    jobs: dict[str, Job] = {}
    for index, variant in enumerate(variants):
        try:
            job = packer.pack(variant)
        except InputError as error:
            results.refuse(index, str(error))
            continue
        if not results.expect(index, job.key):
            jobs[job.key] = job
    results.claim(guard, jobs.values())
    try:
        with on_request_to_end(unwind):
            if jobs:
                with contextlib.ExitStack() as stack:
                    # Dask is slow to import, and nothing else needs it.
                    from .cluster import connect

                    _run(connect(client, len(jobs), threads, stack), jobs, packer.files, results)
            return results.finish(size)
    except Terminated as request:
        end_by(request.number)


def _run(client: Any, jobs: dict[str, Job], files: dict[str, Path], results: Results) -> None:
    from .cluster import finished

    # As tasks, the scheduler holds the files, and can give them out again if a worker is lost.
    wanted = {digest for job in jobs.values() for digest in job.files.values()}
    sent = {digest: client.submit(bytes, files[digest].read_bytes()) for digest in wanted}
    keys = {
        client.submit(
            perform, job, [sent[digest] for digest in job.files.values()], pure=False
        ): key
        for key, job in jobs.items()
    }
    for key, future in finished(keys):
        try:
            outcome = future.result()
        except Exception as error:  # Such as a variant that kills each worker that takes it.
            outcome = failure_of(error)
        results.store(key, outcome)


def _variants_of(
    values: Mapping[str, Iterable[Any]] | Iterable[Mapping[str, Any]],
) -> list[dict[str, Any]]:
    each: Iterable[Any] = values
    if isinstance(values, Mapping):
        for name, choices in values.items():
            if isinstance(choices, str | Mapping) or not isinstance(choices, Iterable):
                raise InputError(f"{name}: expected a list of values to try, not {choices!r}")
        each = (dict(zip(values, one, strict=True)) for one in itertools.product(*values.values()))
    variants = list(itertools.islice(each, MOST_VARIANTS + 1))
    if not all(isinstance(variant, Mapping) for variant in variants):
        raise InputError('expected a list of settings, such as [{"cloth.bend": 1e-5}, ...]')
    if not 0 < len(variants) <= MOST_VARIANTS:
        raise InputError(f"a sweep takes from 1 to {MOST_VARIANTS} variants")
    return [dict(variant) for variant in variants]


def _checked(outputs: Sequence[str]) -> tuple[str, ...]:
    names = (outputs,) if isinstance(outputs, str) else tuple(map(os.fspath, outputs))
    for name in names:
        if Path(name).name != name:
            raise InputError(
                f"{name}: each variant has a folder of its own; give only a file's name"
            )
    return names
