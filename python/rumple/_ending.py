"""Requests to end the process, such as a job scheduler's, which Python leaves to the system."""

import contextlib
import os
import signal
import threading
from collections.abc import Callable, Iterator
from typing import NoReturn

SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextlib.contextmanager
def on_request_to_end(handler: Callable[[int], NoReturn]) -> Iterator[None]:
    """Hands it each signal that would have ended the process. A program's own handlers stay."""
    is_main = threading.current_thread() is threading.main_thread()
    taken = [each for each in SIGNALS if is_main and signal.getsignal(each) is signal.SIG_DFL]
    try:
        for each in taken:
            signal.signal(each, lambda number, _: handler(number))
        yield
    finally:
        for each in taken:
            signal.signal(each, signal.SIG_DFL)


def end_by(number: int) -> NoReturn:
    """As the signal would have, so that the parent sees the usual status."""
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # The first process of a container ignores it.


class Terminated(BaseException):
    """Unwinds a program, as KeyboardInterrupt does."""

    def __init__(self, number: int) -> None:
        self.number = number


def unwind(number: int) -> NoReturn:
    raise Terminated(number)
