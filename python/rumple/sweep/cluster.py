"""All that a sweep asks of Dask."""

import contextlib
import logging
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import distributed
from dask.system import CPU_COUNT
from distributed.deploy.subprocess import SubprocessCluster

from ..errors import Error


def connect(given: Any, jobs: int, threads: int, stack: contextlib.ExitStack) -> Any:
    """A client. What has to be made for it is closed with the stack."""
    if hasattr(given, "submit"):
        return given
    if given is None:
        given = _start_local(min(jobs, max(CPU_COUNT // (threads or CPU_COUNT), 1)), stack)
    try:
        return stack.enter_context(distributed.Client(given, set_as_default=False))
    except (OSError, ValueError) as error:
        raise Error(f"{given}: cannot reach a Dask scheduler there: {error}") from None


def _start_local(workers: int, stack: contextlib.ExitStack) -> Any:
    """Unlike LocalCluster's, these processes do not run the caller's script again."""
    package_folder = str(Path(__file__).parents[2])
    settings = {
        "PYTHONPATH": os.pathsep.join(filter(None, [package_folder, os.getenv("PYTHONPATH")])),
        "DASK_LOGGING__DISTRIBUTED": "error",
    }
    before = {name: os.environ[name] for name in settings if name in os.environ}
    os.environ.update(settings)
    try:
        cluster = SubprocessCluster(
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            n_workers=workers,
            threads_per_worker=1,
            worker_kwargs={"memory_limit": 0, "dashboard_address": "127.0.0.1:0"},
            silence_logs=logging.ERROR,
        )
    finally:
        for name in settings:
            del os.environ[name]
        os.environ.update(before)
    return stack.enter_context(cluster)


def finished(keys: dict[Any, str]) -> Iterator[tuple[str, Any]]:
    """Takes futures out of `keys` as they end, so that the cluster can forget their results."""
    try:
        for future in distributed.as_completed(list(keys), loop=next(iter(keys)).client.loop):
            yield keys.pop(future), future
            future.release()
    finally:
        for future in keys:
            future.cancel()
