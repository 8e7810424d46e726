"""Python's values, as the native half takes them."""

import json
import os
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from .errors import InputError

AnyPath: TypeAlias = str | os.PathLike[str]
Device: TypeAlias = str  # "auto", "cpu", "gpu" or "gpu:N".


def _plain(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, range):
        return list(value)
    raise TypeError(f"a scene cannot hold a {type(value).__name__}")


def to_json(place: str, value: object) -> str:
    try:
        return json.dumps(value, default=_plain, allow_nan=False, ensure_ascii=False)
    except TypeError as error:
        raise InputError(f"{place}: {error}; give numbers, text, lists, dicts or arrays") from None
    except ValueError:
        raise InputError(f"{place}: a number is not finite") from None


def to_vectors(place: str, values: ArrayLike) -> NDArray[np.float64]:
    """Of shape (n, 3), from that or from one vector."""
    vectors = np.array(values, np.float64, order="C", ndmin=2)
    if vectors.ndim != 2 or vectors.shape[1] != 3:
        raise InputError(f"{place}: expected the shape (n, 3) or (3,), not {np.shape(values)}")
    return vectors


def to_device(device: Device) -> _core.Device:
    try:
        return _core.Device(str(device))
    except InputError as error:
        raise InputError(f"device: {error}") from None
