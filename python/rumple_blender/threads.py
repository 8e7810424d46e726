"""Loose edges, as the threads that sew cloth together."""

from collections import defaultdict
from dataclasses import dataclass

from .surface import Surface


@dataclass
class Thread:
    ends: list[int]
    """The points of faces that it draws together."""
    between: list[int]
    """The points of no face that it runs through, as after a Subdivision or Mirror modifier."""


def threads_of(surface: Surface) -> list[Thread]:
    if not len(surface.loose_edges):
        return []
    on_faces = set(surface.corners.tolist())
    threads, neighbours = [], defaultdict(list)
    for edge in surface.loose_edges.tolist():
        if on_faces.issuperset(edge):
            threads.append(Thread(edge, []))
        for point, other in (edge, edge[::-1]):
            if point not in on_faces:
                neighbours[point].append(other)
    while neighbours:
        first, reached = neighbours.popitem()
        thread = Thread([], [first])
        while reached:
            point = reached.pop()
            if point in neighbours:
                thread.between.append(point)
                reached += neighbours.pop(point)
            elif point in on_faces and point not in thread.ends:
                thread.ends.append(point)
        if thread.ends:
            threads.append(thread)
    return threads


def seams_of(threads: list[Thread]) -> list[list[dict[str, list[int]]]]:
    """A seam of one stitch for each pair, so that the artist's own pairing is kept."""
    return [
        [{"points": [thread.ends[0]]}, {"points": [end]}]
        for thread in threads
        for end in thread.ends[1:]
    ]
