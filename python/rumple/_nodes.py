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


class Drafts:
    """Makes a world's drafts, and keeps only those that were given a name."""

    def __init__(self) -> None:
        self._named: dict[str, Draft] = {}
        self._numbers = itertools.count(1)

    def add(self, name: str | None, node: dict[str, object]) -> Draft:
        if name is not None and _core.has_own_name(str(node["type"])):
            name, node = None, {"name": name, **node}
        draft = Draft(f"{node['type']}#{next(self._numbers)}" if name is None else name)
        draft.nodes = self.nodes_for(draft, node)
        if name is not None:
            self._named[name] = draft
        return draft

    def nodes_for(self, name: str, node: Mapping[str, object]) -> dict[str, str]:
        """The node, checked, after those of the drafts that it names."""
        text = to_json(name, node)
        _core.Scene().add(name, text)
        nodes: dict[str, str] = {}
        for each in [*names_in(node["in"]), *node.values()]:
            if isinstance(each, str):
                draft = each if isinstance(each, Draft) else self._named.get(each)
                nodes |= draft.nodes if draft else {}
        nodes.pop(name, None)
        return nodes | {str(name): text}


def names_in(inputs: object) -> Sequence[object]:
    return inputs if isinstance(inputs, list | tuple) else [inputs]
