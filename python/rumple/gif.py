"""An animation in memory."""

from base64 import b64encode
from dataclasses import dataclass, field
from pathlib import Path

from ._values import AnyPath


@dataclass(frozen=True)
class Gif:
    """As the last value of a notebook's cell, it plays there."""

    data: bytes = field(repr=False)

    def save(self, path: AnyPath) -> None:
        Path(path).write_bytes(self.data)

    def _repr_html_(self) -> str:
        return f'<img alt="The shot" src="data:image/gif;base64,{b64encode(self.data).decode()}">'
