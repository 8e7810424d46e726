"""The real window, used as a new user would."""

import json
import subprocess
from pathlib import Path

import numpy as np
from desktop import RUMPLE, OnDesktop

SOCKET = 75  # Pixels from a node's middle.


def is_cloth(red, green, blue):
    return (red > 2 * green) & (red > 2 * blue) & (red > 60)


def is_point(red, green, blue):
    return (red == 0x24) & (green == 0x50) & (blue == 0x8A)


def is_alert(red, green, blue):
    return (red > 200) & (red > green + 80) & (red > blue + 80)


class Window(OnDesktop):
    def add_node(self, kind, place):
        self.do("mousemove", *place, "sleep", 0.1)
        self.press("Tab")
        self.do("type", kind)
        self.press("Return")
        self.until_node(kind, "type", kind)

    def set_value(self, parameter, text):
        self.press("ctrl+f")
        self.do("type", parameter)
        self.settle()
        self.press("Tab")
        self.do("type", text)
        self.press("Return")

    def test_a_cloth_is_built_pinned_played_dragged_saved_and_run(self):
        self.start("studio")
        self.press("ctrl+n")
        places = {"grid": (100, 560), "cloth": (290, 620), "simulate": (480, 560)}
        for kind, place in places.items():
            self.add_node(kind, place)
        for source, user in (("grid", "cloth"), ("cloth", "simulate")):
            (x, y), (to_x, to_y) = places[source], places[user]
            self.drag((x + SOCKET, y), (to_x - SOCKET, to_y))
            self.until_node(user, "in", source)

        self.click(places["cloth"])
        self.until("the cloth shows", lambda: len(self.pixels_where(is_cloth)) > 1000)
        self.press("i")
        self.until("its points show", lambda: len(self.pixels_where(is_point)) > 100)
        points = self.pixels_where(is_point)
        for axis in (0, 1):
            self.click(points[points[:, axis].argmin()])
        self.until("two are pinned", lambda: len(self.pins()) == 2)
        self.press("Return")

        self.until("the cloth is back", lambda: len(self.pixels_where(is_cloth)) > 1000)
        start = self.pixels_where(is_cloth)
        self.do("key", "space")
        lowest = start[:, 1].max()
        self.until(
            "it falls", lambda: self.pixels_where(is_cloth)[:, 1].max(initial=0) > lowest + 40
        )
        self.press("space", "Home")
        # Ctrl takes hold of a body while it is paused, which a test can aim at.
        left = start[:, 0].min()
        self.do("keydown", "ctrl")
        self.hold(start.mean(axis=0).astype(int), (left - 60, int(start[:, 1].min())))
        self.until(
            "it follows", lambda: self.pixels_where(is_cloth)[:, 0].min(initial=left) < left - 30
        )
        self.do("mouseup", 1, "keyup", "ctrl")
        self.press("space")

        self.set_value("density", "0.4")
        self.until_node("cloth", "density", 0.4)
        for slip in ("0.0.4", "0,04", "-3"):
            self.set_value("density", slip)
        self.set_value("bend", "0.01")
        self.until_node("cloth", "bend", 0.01)
        self.press("ctrl+z")
        self.until_node("cloth", "bend", "absent")

        self.press("ctrl+s")
        self.do("type", "my flag")
        self.press("Return")
        self.until("it is saved", lambda: self.title() == "my flag - Rumple")
        self.do("key", "ctrl+q")
        self.assert_ends_quietly()
        self.assertEqual(self.unsaved_nodes(), {})

        saved = json.loads((self.folder / "my flag.json").read_text())["nodes"]
        self.assertEqual(saved["cloth"]["density"], 0.4)
        run = [RUMPLE, "run", "my flag.json", "--frames", "20", "-o", "##.obj"]
        run += ["--set", "grid.points=[7, 12]"]
        subprocess.run(run, cwd=self.folder, check=True, capture_output=True)
        first, last = (self.read_points(name) for name in ("00.obj", "20.obj"))
        pins = first[np.abs(last - first).max(axis=1) < 1e-6]
        self.assertEqual(np.abs(pins[:, [0, 2]]).tolist(), [[first.max()] * 2] * 2, "two corners")
        self.assertLess(last[:, 1].min(), -0.3)

    def pins(self):
        return self.unsaved_nodes().get("cloth", {}).get("pin", {}).get("places", [])

    def read_points(self, name):
        lines = (self.folder / name).read_text().splitlines()
        return np.array([line.split()[1:] for line in lines if line.startswith("v ")], float)

    def test_work_outlives_a_crash_and_is_not_dropped_unasked(self):
        self.start("studio", "drape")
        self.add_node("torus", (120, 720))
        self.studio.kill()
        self.until("the window is gone", lambda: self.studio.poll() and not self.title())
        self.start("studio")
        self.settle()
        self.press("Return")
        self.until("it is recovered", lambda: self.title() == "drape* - Rumple")
        self.press("ctrl+q")
        self.press("Escape")
        self.assertIsNone(self.studio.poll())
        self.assertIn("torus", self.unsaved_nodes())
        self.press("F12")
        self.until("there is a picture", (self.folder / "drape.png").exists)
        self.press("ctrl+q")
        self.do("key", "d")
        self.assert_ends_quietly()
        self.assertEqual(self.unsaved_nodes(), {})

    def test_a_jello_world_shows_that_it_is_recording(self):
        self.start("studio", Path(__file__).parents[1] / "fuzz/cases/good.w")
        self.settle()
        before = len(self.pixels_where(is_alert))
        self.do("key", "space")
        self.until("the title says so", lambda: "(recording)" in self.title())
        self.until("it has a red frame", lambda: len(self.pixels_where(is_alert)) > before + 1000)
        self.until("there is a frame", (self.folder / "good-frames/pic0000.ppm").exists)
        self.do("key", "space")
        self.until("it has stopped", lambda: "Recorded" in self.log.read_text())
        self.assertIn("Recording frames as good-frames/pic####.ppm", self.log.read_text())
        self.do("key", "Escape")
        self.assert_ends_quietly()

    def test_a_demo_has_its_own_keys(self):
        self.start("demo", "pbd", "drop-floor")
        for key, said in (
            ("w", "bend 0.013"),
            ("bracketright", "Pending mesh: 41x41"),
            ("r", "mesh 41x41"),
            ("d", "self-contacts made"),
            ("p", "paused"),
        ):
            self.do("key", key)
            self.until(f"it says {said}", lambda said=said: said in self.log.read_text())
        self.do("key", "ctrl+q")
        self.assert_ends_quietly()
