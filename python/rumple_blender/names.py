"""Blender's names never reach a path, a command or a scene's wiring. Keys stand for them there."""

import hashlib
import re

import bpy

from .parameters import label_of

KEY = r"[A-Za-z0-9_]*_[0-9a-f]{8}"
# `pick` takes all the bodies whose names start with a word and a dot.
MOVING = "moving"

# A key, as the name of a file, a node or one of a node's bodies, and perhaps with a parameter.
MENTION = (
    r'"?(?:\S*[/\\]|moving\.)?(?P<key>' + KEY + r")(?:_[a-z]+)?(?:\.render)?"
    r'(?:\.(?:ply|pc2|\d+)\b|\.(?P<parameter>[a-z_.]*[a-z]))?"?'
)
FRAMES = r"(?P<frames>\bframes? \d+(?:(?:-|, )\d+)*)"
# The artist has never seen the scene file, nor the node "sim".
PLACE = r"^(?:shot\.json(?::\d+)*: )?(?:sim: )?"
UNSEEN = (None, "in", "path", "cache")  # Parameters that no panel shows.
ADVICE = {
    r'set "scale": ([\d.]+); and if not, 1': r"set the scene's Unit Scale to \1",
    r'add "pin" with a selection': "choose a pin group",
}


def key_of(block: bpy.types.ID) -> str:
    """It is plain ASCII on any file system, and its hash tells apart the names that look alike."""
    digest = hashlib.sha256(block.name_full.encode("utf-8", "surrogateescape")).hexdigest()
    return re.sub(r"[^A-Za-z0-9]+", "_", block.name)[:32] + "_" + digest[:8]


def in_blender_terms(message: str, names: dict[str, str], frame_zero: int) -> str:
    """One of the program's messages, with the objects' names and the timeline's frames."""

    def replace(found: re.Match[str]) -> str:
        if found["frames"]:
            runs = found["frames"].replace("-", " to ")
            return re.sub(r"\d+", lambda frame: str(int(frame[0]) + frame_zero), runs)
        if found["key"] in names:
            name, parameter = f'"{names[found["key"]]}"', found["parameter"]
            return f"{name}, {label_of(parameter)}" if parameter not in UNSEEN else name
        return found[0] if found["key"] else ""

    for pattern, advice in ADVICE.items():
        message = re.sub(pattern, advice, message)
    # One pass, so that nothing within a name is taken for a frame or a key.
    return re.sub(f"{PLACE}|{FRAMES}|{MENTION}", replace, message)
