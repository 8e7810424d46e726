"""What the Python tests share."""

import json
import os
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

import numpy as np
import rumple

ROOT = Path(__file__).parents[2]
HERE = Path(__file__).parent
RUMPLE = ROOT / "build" / "rumple"
USD_PYTHON = ROOT / ".env/usd/bin/python"
needs_usd = unittest.skipUnless(USD_PYTHON.exists(), "needs OpenUSD, which ./check installs")
needs_blender = unittest.skipUnless(shutil.which("blender"), "needs blender")


def found_by(*command):
    # Blender takes its Python from PATH, and must not find the environment's.
    own = {"PATH": os.defpath, "LANG": "C.UTF-8"}
    said = subprocess.run(command, capture_output=True, text=True, env=own, check=False)
    if "No module named 'numpy'" in said.stdout + said.stderr:
        raise unittest.SkipTest("Debian's blender needs python3-numpy")
    assert "FOUND" in said.stdout, said.stdout + said.stderr
    return json.loads(said.stdout.partition("FOUND")[2].splitlines()[0])


def bodies_of(frames=0, fps=24, **file):
    """What a `file` node with these parameters gives at each frame."""
    scene = rumple.Scene(fps=fps, frames=frames)
    scene.add("file", name="file", **file)
    return [frame["file"] for frame in scene.run()]


def play(frames=0, fps=24, **file):
    return np.array([body.points for body in bodies_of(frames, fps, **file)])


def volume_of(body):
    """Negative if its faces point inward."""
    return np.linalg.det(body.points[body.triangles]).sum() / 6


class InFolder(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()), "my shots é")
        self.folder.mkdir()

    def write_sheet(self, name="sheet.obj", scale=100, strays=((2, 2, 2),)):
        """3 × 3 points in the plane z = 1 m, with a UV seam down the middle, and a stray point."""
        points = [(x / 2, y / 2, 1) for y in range(3) for x in range(3)] + list(strays)
        lines = ["v {} {} {}".format(*(scale * value for value in point)) for point in points]
        lines += ["vt 0 0", "vt 0.5 0", "vt 0.5 0.25", "vt 0 0.25"]
        lines += [f"f {k}/1 {k + 1}/2 {k + 4}/3 {k + 3}/4" for k in (1, 2, 4, 5)]
        (self.folder / name).write_text("\n".join(lines))
        return self.folder / name


def hanging(points=5, **cloth):
    scene = rumple.Scene(frames=10)
    sheet = scene.add("grid", points=points, center=[0, 1, 0])
    scene.add("simulate", scene.add("cloth", sheet, pin={"points": [0, points - 1]}, **cloth))
    return scene
