"""Inputs are never replaced, paths keep their meaning, and a run that is stopped leaves nothing."""

import contextlib
import os
import pickle
import shutil
import signal
import subprocess
import sys
import time
import warnings
from pathlib import Path

import psutil
import rumple
from support import ROOT, RUMPLE, InFolder, hanging

PATIENCE = 120  # s. Only a test that fails waits this long.


class Inputs(InFolder):
    def setUp(self):
        super().setUp()
        self.enterContext(contextlib.chdir(self.folder))
        self.write_sheet()
        scene = rumple.Scene(frames=1)
        scene.add("file", path="sheet.obj")
        scene.save("shot.json")

    def contents(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}

    def test_no_way_of_writing_replaces_one(self):
        shutil.copy(ROOT / "tests/fuzz/cases/good-simunet.json", "theirs.json")
        Path("out").mkdir()
        Path("out/table.csv").symlink_to("../sheet.obj")
        scene, before = rumple.load("shot.json"), self.contents()
        for name, write in {
            "report": lambda: scene.export(report="shot.json"),
            "copy": lambda: scene.copy().export(report=self.folder / "shot.json"),
            "pickle": lambda: pickle.loads(pickle.dumps(scene)).export(report="shot.json"),
            "mesh": lambda: scene.export("sheet.obj"),
            "save": lambda: scene.save("sheet.obj"),
            "import": lambda: rumple.load("theirs.json").save("theirs.json"),
            "sweep": lambda: rumple.sweep(scene, {"file.scale": [1]}, "out"),
        }.items():
            with self.subTest(name), self.assertRaisesRegex(rumple.InputError, "write over it"):
                write()
        self.assertEqual(self.contents(), before)
        scene.save("shot.json")

    def test_paths_do_not_follow_the_working_folder(self):
        loaded, edited, built = rumple.load("shot.json"), rumple.load("shot.json"), rumple.Scene()
        parsed = rumple.Scene.from_json((self.folder / "shot.json").read_text())
        built.add("file", path="sheet.obj")
        Path("other").mkdir()
        self.write_sheet("other/sheet.obj", scale=1)
        os.chdir("other")
        edited.set("file.path", "sheet.obj")
        for scene in (loaded, edited, parsed, built):
            self.assertEqual(scene.start().frame["file"].points.max(), 200)
        with self.assertRaisesRegex(rumple.InputError, "write over it"):
            loaded.export(report="../shot.json")

    def test_frames_that_are_kept_do_not_keep_the_cache(self):
        scene, kept = hanging(), []
        with warnings.catch_warnings(action="error"):
            kept += scene.run(2, cache="cache")
            unfinished = scene.run(4, cache="cache")
            kept += (next(unfinished) for _ in range(5))
            kept.append(scene.start(cache="cache").step(6))
            kept += scene.run(8, cache="cache")
        self.assertEqual(len(list(self.folder.glob("cache/*/*.frame"))), 8)
        self.assertEqual(kept[2].render((8, 6)).shape, (6, 8, 3))


class Stopping(InFolder):
    """A frame here takes far longer than the tests' patience, so none may be waited for."""

    def endless(self, **settings):
        scene = hanging(points=400)
        slow = {"collision_passes": 1, "substeps": 10_000, "iterations": 1000}
        for name, value in (slow | settings).items():
            scene.set(f"simulate.{name}", value)
        scene.save(self.folder / "shot.json")

    def stop(self, command, number, is_at_work):
        """Returns its status, and the processes that it had started."""
        environment = os.environ | {"TMPDIR": str(self.folder), "PYTHONPATH": ROOT / "build/python"}
        process = subprocess.Popen(
            command,
            cwd=self.folder,
            env=environment,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.addCleanup(process.kill)
        self.until(lambda: is_at_work() or process.poll() is not None)
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(number)
        self.said = process.communicate(timeout=PATIENCE)[1]
        self.until(lambda: not any(map(is_running, children)))
        return process.returncode, children

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def has_begun(self):
        return any(self.folder.glob("cache/*/scene.json"))

    def has_a_worker_begun(self):
        return any(self.folder.glob("rumple-*/*/out/.partial*"))

    def assert_nothing_is_left(self):
        self.assertEqual(list(self.folder.rglob(".partial*")), [])
        shutil.rmtree(self.folder / "cache", ignore_errors=True)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["shot.json"])

    def test_the_program_and_a_script_stop_within_a_frame(self):
        run = [RUMPLE, "run", "shot.json", "--cache", "cache", "-o", "a.glb", "--report", "a.json"]
        export = "import rumple; rumple.load('shot.json').export('a.glb', cache='cache')"
        self.endless()
        for number in (signal.SIGINT, signal.SIGTERM):
            for command, status in ((run, 128 + number), ([sys.executable, "-c", export], -number)):
                with self.subTest(command[0], number=number):
                    self.assertEqual(self.stop(command, number, self.has_begun)[0], status)
                    self.assert_nothing_is_left()

    def test_a_gif_that_is_terminated_leaves_no_temporary_folder(self):
        self.endless()
        gif = "import rumple; rumple.load('shot.json').gif(cache='cache')"
        status, _ = self.stop([sys.executable, "-c", gif], signal.SIGTERM, self.has_begun)
        self.assertEqual(status, -signal.SIGTERM)
        self.assert_nothing_is_left()

    def test_every_method_can_be_cancelled(self):
        step = "import rumple; rumple.load('shot.json').start(cache='cache').step()"
        for method in rumple.node_types()["simulate"]["parameters"]["method"]["choices"]:
            with self.subTest(method):
                self.endless(method=method)
                self.stop([sys.executable, "-c", step], signal.SIGINT, self.has_begun)
                self.assertIn("KeyboardInterrupt", self.said)
                self.assert_nothing_is_left()

    def test_work_that_cannot_be_cancelled_is_cut_short(self):
        self.endless()
        tools = self.folder / "cache"
        tools.mkdir()
        (tools / "ffmpeg").write_text('#!/bin/sh\n: >"$0.began"\nexec /bin/sleep 1000\n')
        (tools / "ffmpeg").chmod(0o755)
        run = ["env", f"PATH={tools}", RUMPLE, "run", "shot.json", "-o", "a.glb", "-o", "a.mp4"]
        status, children = self.stop(run, signal.SIGTERM, (tools / "ffmpeg.began").exists)
        self.assertEqual((status, len(children)), (143, 1))
        self.assertIn("Interrupted", self.said)
        self.assert_nothing_is_left()

    def test_a_sweep_takes_its_workers_with_it(self):
        self.endless()
        command = [sys.executable, "-m", "rumple.sweep", "shot.json", "-o", "cache"]
        command += ["--vary", "cloth.density=0.1,0.2"]
        script = "import rumple; rumple.sweep('shot.json', {'cloth.density': [0.1]}, 'cache')"
        for run, status in ((command, 143), ([sys.executable, "-c", script], -signal.SIGTERM)):
            ended, workers = self.stop(run, signal.SIGTERM, self.has_a_worker_begun)
            self.assertEqual(ended, status, self.said)
            self.assertTrue(workers)
            self.assert_nothing_is_left()
        self.assertTrue(self.stop(command, signal.SIGKILL, self.has_a_worker_begun)[1])


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
