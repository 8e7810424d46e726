"""The far end of a LibraryProgram. Values are laid out as src/core/archive.h has them."""

import enum
import os
import struct
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar

from numpy.typing import DTypeLike, NDArray

Item = TypeVar("Item")


class Answer(enum.IntEnum):
    DONE = 0
    BAD_INPUT = 1
    BAD_SYSTEM = 2


class BadStageError(Exception):
    """The message gives the cause and the way out. The file's name is added to it."""


def send(kind: Answer, body: bytes) -> None:
    with os.fdopen(0, "wb", closefd=False) as socket:
        socket.write(struct.pack("=BQ", kind, len(body)) + body)


def counted(count: int, body: bytes) -> bytes:
    return struct.pack("=Q", count) + body


def array(values: NDArray[Any], kind: DTypeLike) -> bytes:
    return counted(len(values), values.astype(kind).tobytes())


def text(value: str) -> bytes:
    encoded = value.encode(errors="surrogateescape")
    return counted(len(encoded), encoded)


def each(items: Iterable[Item], pack: Callable[[Item], bytes]) -> bytes:
    packed = [pack(item) for item in items]
    return counted(len(packed), b"".join(packed))


def named_arrays(arrays: Mapping[str, NDArray[Any]], kind: DTypeLike) -> bytes:
    return each(arrays, lambda name: text(name) + array(arrays[name], kind))
