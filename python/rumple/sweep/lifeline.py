"""Dask loads this into each local worker, which then ends with the sweep, even a killed one."""

import os
import signal
import threading


def _end_when_input_does() -> None:
    os.read(0, 1)  # The sweep holds the other end of this pipe, and writes nothing.
    os.killpg(0, signal.SIGKILL)


def dask_setup(_nanny: object) -> None:
    threading.Thread(target=_end_when_input_does, daemon=True).start()
