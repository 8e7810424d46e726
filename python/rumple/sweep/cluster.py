"""All that a sweep asks of Dask."""

import contextlib
import logging
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dask.config
import distributed
from dask.system import CPU_COUNT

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
    """A scheduler in this process, and workers that end with the stack.

    They are Dask's own program, as LocalCluster's processes would run the caller's script again.
    """
    folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="rumple-sweep-"))
    started: list[subprocess.Popen[bytes]] = []
    with dask.config.set(temporary_directory=folder):
        cluster = distributed.LocalCluster(
            n_workers=0,
            host="127.0.0.1",
            scheduler_port=0,
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            silence_logs=logging.CRITICAL,
        )
    scheduler = stack.enter_context(cluster).scheduler
    stack.callback(_kill, started, scheduler)
    package_folder = str(Path(__file__).parents[2])
    environment = os.environ | {
        "PYTHONPATH": os.pathsep.join(filter(None, [package_folder, os.getenv("PYTHONPATH")])),
        "DASK_LOGGING__DISTRIBUTED": "error",
        "TMPDIR": folder,  # So that what a killed worker leaves is removed.
    }
    command = [sys.executable, "-m", "distributed.cli.dask_worker", cluster.scheduler_address]
    command += ["--nthreads=1", "--memory-limit=0", "--host=127.0.0.1", "--no-dashboard"]
    command += ["--dashboard-address=127.0.0.1:0", f"--preload-nanny={__package__}.lifeline"]
    for _ in range(workers):
        # In a session of its own, Ctrl-C does not reach it, and its children can be killed with it.
        started.append(
            subprocess.Popen(
                command, env=environment, stdin=subprocess.PIPE, start_new_session=True
            )
        )
    while not scheduler.workers:
        if all(worker.poll() is not None for worker in started):
            raise Error("no Dask worker would start; see their messages above")
        time.sleep(0.05)
    return cluster


def _kill(workers: list[subprocess.Popen[bytes]], scheduler: Any) -> None:
    """A worker that is asked to end would first finish its variant."""
    for worker in workers:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(worker.pid, signal.SIGKILL)
    for worker in workers:
        worker.communicate()
    # Dask is kept quiet only until the cluster is closed, and it logs the workers that it loses.
    logging.getLogger("distributed.batched").setLevel(logging.WARNING)
    deadline = time.monotonic() + 0.5
    while scheduler.workers and time.monotonic() < deadline:
        time.sleep(0.01)


def finished(keys: dict[Any, str]) -> Iterator[tuple[str, Any]]:
    """Takes futures out of `keys` as they end, so that the cluster can forget their results."""
    try:
        for future in distributed.as_completed(list(keys), loop=next(iter(keys)).client.loop):
            yield keys.pop(future), future
            future.release()
    finally:
        for future in keys:
            future.cancel()
