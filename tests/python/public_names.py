"""Prints every public name, for a release to keep in tests/stored/."""

import inspect
import json
import re
import subprocess

import rumple
from support import ROOT, RUMPLE

KEYWORDS = """bool class const default double enum explicit false if int namespace nodiscard
noexcept nullptr operator private public return struct template this throw true using void"""


def help_of(*command):
    return subprocess.check_output([RUMPLE, *command, "--help"], text=True)


def command_line():
    for command in re.findall(r"^  ([a-z]+) ", help_of(), re.M):
        yield f"rumple {command}", re.findall(r"(?<= )--?[a-z][\w-]*", help_of(command))


def nodes():
    for name, node in rumple.node_types().items():
        yield f"node {name}", list(node["parameters"])
        for key, given in node["parameters"].items():
            facts = [given["type"], given["unit"], *(given["choices"] or [])]
            facts += [form for form in ("keyed", "painted") if given[form]]
            facts += [] if given["required"] else [f"default {given['default']}"]
            yield f"{name}.{key}", [fact for fact in facts if fact]


def arguments_of(function):
    if not inspect.isfunction(function):
        return []
    return [
        each.name if each.kind == each.KEYWORD_ONLY else f"{place}: {each.name}"
        for place, each in enumerate(inspect.signature(function).parameters.values())
    ]


def python():
    for name in rumple.__all__:
        thing = getattr(rumple, name)
        yield f"rumple.{name}", arguments_of(thing)
        if inspect.isclass(thing) and not issubclass(thing, Exception):
            members = dict.fromkeys(inspect.get_annotations(thing))
            for base in reversed(thing.__mro__):
                members |= vars(base) if base.__module__.startswith("rumple") else {}
            for key, member in members.items():
                if (name, key) == ("Scene", "__init__") or not key.startswith("_"):
                    yield f"rumple.{name}.{key}", arguments_of(getattr(member, "__func__", member))


def headers():
    for header in sorted((ROOT / "include/rumple").iterdir()):
        code = re.sub(r"//.*|#.*|\".*?\"|std::\w+", "", header.read_text())
        yield header.name, set(re.findall(r"\b[A-Za-z]\w*[^\W_]\b", code)) - set(KEYWORDS.split())


def public_names():
    groups = (*command_line(), *nodes(), *python(), *headers())
    return {owner: sorted(set(names)) for owner, names in groups}


if __name__ == "__main__":
    lines = [f"{json.dumps(owner)}: {json.dumps(names)}" for owner, names in public_names().items()]
    print("{\n" + ",\n".join(lines) + "\n}")
