"""Shots on a GPU that fails, and the choice among GPUs. The drivers are in tests/gpu/shims."""

import json
import os
import re
import subprocess
import sys

import numpy as np
import rumple
from PIL import Image
from support import ROOT, RUMPLE, InFolder

SHIMS = ROOT / "build/tests/gpu/shims"
LOST = "its driver lost it"


def pond():
    scene = rumple.Scene(frames=6)
    water = scene.add("water", scene.add("grid", points=12))
    scene.add("simulate", [water, scene.add("drop", radius=0.2, height=0.05)], name="sim")
    return scene


def hills(scene):
    """A chain that is read back only at its end, or by a simulation."""
    travel = {"keys": [[0, [0, 0, 0]], [0.1, [1, 0, 0]]]}
    bumps = scene.add("noise", scene.add("grid", points=9), offset=travel)
    return scene.add("transform", bumps, translate=[0, 1, 0])


class OnFaultyDrivers(InFolder):
    def call(self, *command, drivers=("discrete",), **faults):
        manifests = [SHIMS / f"{driver}.json" for driver in drivers]
        self.assertTrue(all(path.exists() for path in manifests), "build the target test_gpu")
        own = {f"TEST_GPU_{name.upper()}": str(value) for name, value in faults.items()}
        own["VK_DRIVER_FILES"] = os.pathsep.join(map(str, manifests)) or "none.json"
        own["PYTHONPATH"] = str(ROOT / "build/python")
        said = subprocess.run(
            command,
            capture_output=True,
            text=True,
            env=os.environ | own,
            cwd=self.folder,
            timeout=120,
            check=False,
        )
        self.assertNotIn("panic", said.stderr)
        return said

    def shoot(self, scene, *options, device="gpu", status=0, **faults):
        """The report, and the points of every frame."""
        scene.save(self.folder / "shot.json")
        outputs = "--report", "report.json", "-o", "shot.pc2", "--size", "64x48"
        said = self.call(
            RUMPLE, "run", "shot.json", "--device", device, *outputs, *options, **faults
        )
        self.assertEqual(said.returncode, status, said.stderr)
        report = json.loads((self.folder / "report.json").read_text())
        for warning in report["warnings"]:
            self.assertEqual(said.stderr.count(f"warning: {warning}\n"), 1)
        points = np.fromfile(self.folder / "shot.pc2", "<f4", offset=32)
        return report, points.reshape(scene.frames + 1, -1, 3)

    def assert_alike(self, points, expected, tolerance):
        self.assertGreater(np.abs(expected[-1] - expected[0]).max(), 10 * tolerance)
        np.testing.assert_allclose(points, expected, rtol=0, atol=tolerance)


class Solving(OnFaultyDrivers):
    def test_the_cpu_takes_over_and_says_from_which_frame(self):
        _, expected = self.shoot(pond(), device="cpu")
        firsts = []
        for cause, fault in [
            ("", {"opens": 0}),
            ("memory", {"kb": 0}),
            ("", {"buffers": 2}),
            (LOST, {"submits": 0}),
            (LOST, {"submits": 5}),
            (LOST, {"waits": 4}),
        ]:
            with self.subTest(fault):
                report, points = self.shoot(pond(), **fault)
                steps = [
                    frame["gpu"]["steps"] if "gpu" in frame else 0 for frame in report["frames"]
                ]
                firsts.append(steps.index(0, 1))
                self.assertFalse(any(steps[firsts[-1] :]))
                (warning,) = report["warnings"]
                self.assertRegex(
                    warning,
                    f'^sim: frame {firsts[-1]}: the GPU "Faulty discrete" failed, '
                    f"so the CPU took over from this frame: .*{cause}",
                )
                self.assert_alike(points, expected, 1e-3)
        self.assertGreater(max(firsts), 1)

    def test_python_warns_and_goes_on(self):
        pond().save(self.folder / "shot.json")
        script = (
            "import rumple\n"
            "frames = list(rumple.load('shot.json').run(device='gpu'))\n"
            "print(len(frames), frames[-1].render((32, 24)).shape)"
        )
        said = self.call(sys.executable, "-c", script, drivers=("discrete", "software"), submits=3)
        self.assertEqual(said.stdout, "7 (24, 32, 3)\n", said.stderr)
        self.assertEqual(len(re.findall("SceneWarning: sim: .*CPU took over", said.stderr)), 1)
        self.assertEqual(len(re.findall("SceneWarning: .*over the pictures", said.stderr)), 1)

    def test_verify_does_not_pass_on_the_cpu_in_its_place(self):
        said = self.call(RUMPLE, "verify", "water.speed", "--device", "gpu", submits=2)
        self.assertEqual(said.returncode, 1)
        self.assertIn(LOST, said.stdout)

    def test_no_adapter_at_all_is_an_error(self):
        said = self.call(RUMPLE, "run", "ripples", "--device", "gpu", drivers=())
        self.assertNotEqual(said.returncode, 0)
        self.assertIn("found no GPU", said.stderr)


class Nodes(OnFaultyDrivers):
    def test_the_host_cooks_what_the_device_lost(self):
        scene = rumple.Scene(frames=3)
        scene.add("merge", [hills(scene), scene.add("noise", scene.add("torus"))])
        _, expected = self.shoot(scene, device="cpu")
        faults = [{"submits": count} for count in range(9)]
        for fault in [*faults, {"waits": 2}, {"kb": 0}, {"buffers": 2}, {"opens": 0}]:
            with self.subTest(fault):
                report, points = self.shoot(scene, **fault)
                (warning,) = report["warnings"]
                self.assertRegex(warning, r"^frame \d: .* took over the procedural nodes")
                self.assert_alike(points, expected, 1e-5)

    def test_a_simulation_that_they_feed_takes_no_step_twice(self):
        scene = rumple.Scene(frames=3)
        water = scene.add("water", scene.add("grid", points=8, center=[5, 0, 0]))
        drop = scene.add("drop", center=[5, 0, 0], radius=0.3, height=0.05)
        scene.add("simulate", [water, drop, scene.add("collider", hills(scene))])
        _, expected = self.shoot(scene, device="cpu")
        for count in range(2, 9):
            with self.subTest(submits=count):
                report, points = self.shoot(scene, submits=count)
                self.assertIn("procedural nodes", report["warnings"][0])
                self.assert_alike(points, expected, 1e-4)


class Pictures(OnFaultyDrivers):
    def staged(self):
        """With a camera and a ground, its frames are drawn as they are made."""
        scene = rumple.Scene(frames=3)
        camera = scene.add("camera", position=[0, 2.5, 2], target=[0, 1, 0])
        scene.add("merge", [hills(scene), camera, scene.add("ground")])
        return scene

    def pictures(self):
        paths = sorted(self.folder.glob("*.png"))
        found = np.array([Image.open(path) for path in paths], int)
        for path in paths:
            path.unlink()
        return found

    def test_the_next_adapter_takes_over(self):
        for scene in self.staged(), pond():
            self.shoot(scene, "-o", "#.png", device="cpu", drivers=("software",))
            expected = self.pictures()
            for fault in {"opens": 0}, {"kb": 30_000}, {"submits": 5}:
                with self.subTest(fault):
                    both = "discrete", "software"
                    report, _ = self.shoot(scene, "-o", "#.png", drivers=both, **fault)
                    taken = 'the GPU "Faulty discrete" failed, so "llvmpipe.*over the pictures'
                    self.assertEqual(len(re.findall(taken, "\n".join(report["warnings"]))), 1)
                    self.assertLess(np.abs(self.pictures() - expected).mean(), 0.5)

    def test_an_adapter_that_works_again_keeps_them(self):
        self.shoot(pond(), "-o", "#.png", device="cpu")
        expected = self.pictures()
        report, _ = self.shoot(pond(), "-o", "#.png", device="cpu", submits=5, resets=1)
        self.assertEqual(report["warnings"], [])
        np.testing.assert_array_equal(self.pictures(), expected)

    def test_with_no_other_adapter_the_run_fails_but_keeps_its_frames(self):
        for scene in self.staged(), pond():
            _, expected = self.shoot(scene, device="cpu")
            (self.folder / "shot.pc2").unlink()
            (self.folder / "report.json").unlink()
            report, points = self.shoot(scene, "-o", "#.png", device="cpu", status=1, submits=3)
            self.assertEqual(len(report["frames"]), scene.frames + 1)
            np.testing.assert_array_equal(points, expected)


class Choice(OnFaultyDrivers):
    ALL = "software", "integrated", "discrete"

    def test_the_list_is_numbered_and_starts_with_the_discrete_gpu(self):
        for drivers in self.ALL, self.ALL[::-1]:
            listed = self.call(RUMPLE, "devices", drivers=drivers).stdout
            self.assertRegex(
                listed,
                r"\ngpu:0 \(Faulty discrete.*\ngpu:1 \(Faulty integrated.*\ngpu:2 \(llvmpipe",
            )

    def test_a_number_picks_the_gpu_of_the_solver_the_nodes_and_the_pictures(self):
        for device, name in [("gpu", "discrete"), ("gpu:0", "discrete"), ("gpu:1", "integrated")]:
            report, _ = self.shoot(pond(), device=device, drivers=self.ALL)
            self.assertEqual(report["device"], f"gpu (Faulty {name})")
        scene = pond()
        scene.add("noise", "sim")
        # Any use of the first two would give a warning.
        report, _ = self.shoot(scene, "-o", "last.png", device="gpu:2", drivers=self.ALL, opens=0)
        self.assertEqual(report["warnings"], [])
        script = "import rumple; rumple.load('shot.json').start(device='gpu:2').step().render()"
        said = self.call(sys.executable, "-c", script, drivers=self.ALL, opens=0)
        self.assertEqual((said.returncode, said.stderr), (0, ""))

    def test_a_bad_number_is_refused(self):
        for command in ("run", "stack"), ("verify",):
            said = self.call(RUMPLE, *command, "--device", "gpu:1")
            self.assertEqual(said.returncode, 2)
            self.assertIn("no gpu:1; this machine has gpu:0 (Faulty discrete)", said.stderr)
        for text in "gpu:", "gpu:-1", "gpu:1.0", "gpu:x", "cpu:0", "gpu:" + "9" * 30:
            with self.assertRaisesRegex(rumple.InputError, f'^device: .*"gpu:N".*{text}'):
                pond().start(device=text)
        with self.assertRaisesRegex(rumple.InputError, "there is no gpu:99"):
            pond().start(device="gpu:99")
