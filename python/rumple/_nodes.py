"""What scenes and running worlds share in making nodes."""

import itertools
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from numpy.typing import ArrayLike

from . import _core
from ._values import to_json


class NodeMaker(ABC):
    @abstractmethod
    def add(
        self,
        type: str,
        inputs: str | Sequence[str] = (),
        /,
        *,
        name: str | None = None,
        **parameters: object,
    ) -> str: ...

    def add_mesh(
        self,
        points: ArrayLike,
        faces: ArrayLike | Sequence[ArrayLike] = (),
        uvs: ArrayLike | None = None,
        *,
        curves: ArrayLike | Sequence[ArrayLike] | None = None,
        name: str | None = None,
    ) -> str:
        """(n, 3) points in metres; the points of each face and curve; and perhaps (n, 2) UVs."""
        return self.add("mesh", name=name, points=points, faces=faces, uvs=uvs, curves=curves)


class Draft(str):
    """The name of geometry for a running world. It holds its nodes, so the world need not."""

    nodes: dict[str, str]
    """The JSON of each, with itself last."""

    _numbers = itertools.count(1)

    @classmethod
    def of(cls, type: str, inputs: str | Sequence[str], parameters: Mapping[str, object]) -> "Draft":
        draft = cls(f"{type}#{next(cls._numbers)}")
        draft.nodes = nodes_for(draft, type, inputs, parameters)
        return draft


def nodes_for(
    name: str, type: str, inputs: str | Sequence[str], parameters: Mapping[str, object]
) -> dict[str, str]:
    """A node, checked, after those of the drafts that it names."""
    nodes: dict[str, str] = {}
    for each in [*(inputs if isinstance(inputs, list | tuple) else [inputs]), *parameters.values()]:
        if isinstance(each, Draft):
            nodes |= each.nodes
    text = to_json(name, {"type": type, "in": inputs, **parameters})
    _core.Scene().add(name, text)
    return nodes | {str(name): text}
