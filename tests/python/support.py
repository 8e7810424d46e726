"""What the Python tests share."""

import tempfile
import unittest
from pathlib import Path

import rumple

ROOT = Path(__file__).parents[2]
RUMPLE = ROOT / "build" / "rumple"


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
