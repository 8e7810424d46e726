"""A screen of its own with the studio on it, which a test works with a mouse and keys."""

import json
import os
import shutil
import struct
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import numpy as np

RUMPLE = Path(__file__).resolve().parents[2] / "build/rumple"
WIDTH, HEIGHT = 1280, 800
VIEWPORT = (slice(70, 580), slice(600, WIDTH))
PATIENCE = 90  # s. Only a test that fails waits this long.


@unittest.skipUnless(shutil.which("Xvfb") and shutil.which("xdotool"), "needs Xvfb and xdotool")
class OnDesktop(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        screen = ["-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", self.folder]
        server = self.spawn(
            ["Xvfb", "-displayfd", "1", "-noreset", "-nolisten", "tcp", *screen],
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        self.environment = {
            **os.environ,
            "DISPLAY": f":{int(server.stdout.readline())}",
            "XDG_STATE_HOME": str(self.folder / "state"),
            "RUMPLE_SCALE": "1",
        }
        self.environment.pop("WAYLAND_DISPLAY", None)
        self.log = self.folder / "log.txt"

    def spawn(self, command, **options):
        process = self.enterContext(subprocess.Popen(command, cwd=self.folder, **options))
        self.addCleanup(process.terminate)
        return process

    def start(self, *arguments):
        with self.log.open("w") as log:
            self.studio = self.spawn(
                [RUMPLE, *arguments], env=self.environment, stdout=log, stderr=log
            )
        self.until("the window opens", lambda: self.title().endswith(" - Rumple"))
        self.do("search", "--name", "Rumple", "windowfocus")
        self.until("it is drawn", lambda: self.screen().std() > 5)

    def do(self, *words):
        command = ["xdotool", *map(str, words)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True).stdout

    def title(self):
        return self.do("search", "--name", "Rumple", "getwindowname").strip()

    def screen(self):
        """As rows of red, green and blue. Xvfb keeps it in a file, in the format of xwd."""
        data = (self.folder / "Xvfb_screen0").read_bytes()
        fields = struct.unpack_from(">25I", data)
        pixels = np.frombuffer(data, np.uint8, 4 * WIDTH * HEIGHT, fields[0] + 12 * fields[19])
        return pixels.reshape(HEIGHT, WIDTH, 4)[:, :, 2::-1].astype(int)

    def until(self, what, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            if time.monotonic() > deadline:
                self.fail(f"waited in vain until {what}; it printed:\n{self.log.read_text()}")
            time.sleep(0.05)

    def settle(self):
        """Until only a text cursor moves."""
        last, since = self.screen(), time.monotonic()

        def is_still():
            nonlocal last, since
            now = self.screen()
            if (now != last).any(axis=2).sum() > 60:
                last, since = now, time.monotonic()
            return time.monotonic() - since > 0.3

        self.until("the screen is still", is_still)

    def press(self, *keys):
        """Keys that change what is on the screen."""
        before = self.screen()
        self.do("key", *keys)
        self.until(f"{keys} show", lambda: (self.screen() != before).any())
        self.settle()

    def click(self, place):
        self.do("mousemove", *place, "sleep", 0.1, "click", 1, "sleep", 0.1)

    def hold(self, start, end):
        middle = [(a + b) // 2 for a, b in zip(start, end, strict=True)]
        self.do("mousemove", *start, "sleep", 0.1, "mousedown", 1, "sleep", 0.1)
        self.do("mousemove", *middle, "sleep", 0.1, "mousemove", *end, "sleep", 0.1)

    def drag(self, start, end):
        self.hold(start, end)
        self.do("mouseup", 1)

    def pixels_where(self, test):
        """The x and y of those in the viewport whose red, green and blue pass."""
        rows, columns = np.nonzero(test(*np.moveaxis(self.screen()[VIEWPORT], 2, 0)))
        return np.stack([columns + VIEWPORT[1].start, rows + VIEWPORT[0].start], axis=1)

    def unsaved_nodes(self):
        """As the recovery file has them."""
        for file in (self.folder / "state/rumple/recovery").glob("[0-9]*.json"):
            try:
                return json.loads(file.read_text().partition("\n")[2])["nodes"]
            except FileNotFoundError:
                pass
        return {}

    def until_node(self, name, key, value):
        self.until(
            f"{name}.{key} is {value}",
            lambda: self.unsaved_nodes().get(name, {}).get(key, "absent") == value,
        )

    def assert_ends_quietly(self):
        self.assertEqual(self.studio.wait(PATIENCE), 0)
        self.assertNotIn("error", self.log.read_text())
