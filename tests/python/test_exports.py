"""Exports, read back by programs that we did not write."""

import itertools
import shutil
import subprocess

import numpy as np
import rumple
from numpy.testing import assert_allclose
from support import HERE, USD_PYTHON, InFolder, found_by, needs_blender, needs_usd, play

CLOTH = 'my "cloth" \\ é'


def in_blender(scene, *files):
    script = ["--background", "--python", HERE / "read_in_blender.py"]
    return found_by(shutil.which("blender"), *script, "--", "24", str(scene.frames), *files)


def in_usd(file):
    return found_by(USD_PYTHON, HERE / "read_in_usd.py", file)


class Colours(InFolder):
    @needs_usd
    def test_they_stay_the_same_from_format_to_format(self):
        (self.folder / "0.obj").write_text("v 0 0 0 1 0.5 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        for source, target in itertools.pairwise(["0.obj", "1.glb", "2.glb", "3.ply", "4.glb"]):
            scene = rumple.Scene(frames=0)
            scene.add("split", scene.add("file", path=self.folder / source))
            scene.export(self.folder / target, self.folder / "shot.usda")
            (found,) = in_usd(self.folder / "shot.usda").values()
            assert_allclose(found["color"], [1, 0.214041, 0], atol=1e-6, err_msg=source)


class Exports(InFolder):
    def setUp(self):
        super().setUp()
        scene = self.scene = rumple.Scene(fps=24, frames=6)
        sheet = scene.add("file", path=self.write_sheet(), scale=0.01, up="z")
        dyed = scene.add("material", sheet, color=[0.5, 1, 0])
        cube = scene.add("box", size=[0.1, 0.2, 0.3])
        spots = scene.add("grid", points=2, center=[3, 0.3, 0])
        copies = scene.add(
            "transform", scene.add("copy_to_points", [cube, spots]), rotate=[9, 0, 0]
        )
        shards = np.array([[0, 0, 0], [0, 0, 1], [1, 0, 0], [0, 1, 0]]) * 0.2 + [-2, 1, 0]
        faces = np.array([[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]])
        pair = scene.add_mesh([*shards, *(shards - 0.5)], [*faces, *(faces + 4)])
        swelling = scene.add("sphere", radius={"keys": [[0.1, 0.1], [1, 1]]}, center=[0, 0, 4])
        bodies = [
            scene.add("cloth", dyed, name=CLOTH, pin={"points": [0]}),
            scene.add("rigid", copies, name="1 crate", spin=[30, 40, 0]),
            scene.add("rigid", pair, name="1_crate", spin=[0, 9, 3]),
            scene.add("collider", swelling, name="ball"),
            scene.add("collider", scene.add("box", center=[0, 0, -4]), name="still"),
            scene.add("water", scene.add("grid", points=4, center=[9, 1, 0]), rain=50),
        ]
        scene.add("simulate", [*bodies, scene.add("ground")])
        self.frames = list(scene.run())

    def points_of(self, name):
        return np.array([frame[name].points for frame in self.frames])

    def assert_same_shot(self, found):
        for name, count in (("1 crate", 4), ("1_crate", 2)):
            pieces = [found[f"{name}.{k}"] for k in range(count)]
            self.assertFalse(any(piece["deforms"] for piece in pieces))
            self.assert_same_points(np.hstack([piece["frames"] for piece in pieces]), name)
        for name in (CLOTH, "ball", "still", "water"):
            self.assert_same_points(np.array(found[name]["frames"]), name)
            self.assertEqual(found[name]["deforms"], name != "still")
        assert_allclose(found[CLOTH]["color"], [0.214, 1, 0], atol=1e-3)
        uvs = {tuple(uv) for uv in found[CLOTH]["uvs"]}
        self.assertEqual(uvs, {(0, 0), (0.5, 0), (0.5, 0.25), (0, 0.25)})

    def assert_same_points(self, read, name):
        """Each follows one of ours in every frame, and each of ours in a face is there."""
        own = self.points_of(name)
        apart = np.abs(read[:, :, None] - own[:, None]).max(axis=(0, 3))
        self.assertLess(apart.min(axis=1).max(), 1e-5, name)
        self.assertLess(apart.min(axis=0)[self.frames[0][name].triangles].max(), 1e-5, name)

    @needs_blender
    def test_blender_plays_the_glb(self):
        self.scene.export(self.folder / "shot.glb")
        self.assert_same_shot(in_blender(self.scene, self.folder / "shot.glb"))

    @needs_blender
    def test_blender_plays_point_caches_on_the_original_mesh(self):
        with self.assertWarnsRegex(rumple.SceneWarning, "no face uses 1 of its 10 points"):
            self.scene.export(self.folder / "all.pc2")
        self.write_sheet(strays=[])
        for cache in (self.folder / "shot.pc2", self.folder / "shot.MDD"):
            self.scene.export(cache, only=CLOTH, source_space=True)
            (found,) = in_blender(self.scene, self.folder / "sheet.obj", cache).values()
            x, y, z = np.moveaxis(np.array(found["frames"]) / 100, -1, 0)
            assert_allclose(np.stack([x, z, -y], -1), self.points_of(CLOTH)[:, :9], atol=1e-5)

    @needs_usd
    def test_openusd_plays_the_usda(self):
        self.scene.export(self.folder / "shot.usda")
        found = in_usd(self.folder / "shot.usda")
        self.assert_same_shot(found)
        points = self.points_of(CLOTH)
        assert_allclose(found[CLOTH]["frames"], points, atol=1e-5)
        assert_allclose(found[CLOTH]["velocities"], (points[2] - points[0]) * 12, atol=1e-5)
        self.assertEqual(found[CLOTH]["stage"], ["Y", 1, 24])
        outward = self.points_of("ball") - [0, 0, 4]
        outward /= np.linalg.norm(outward, axis=2, keepdims=True)
        assert_allclose(found["ball"]["normals"], outward, atol=0.05)
        sides = np.abs(found["still"]["normals"][0])
        assert_allclose(np.sort(sides), np.tile([0, 0, 1], (24, 1)), atol=1e-6)
        first, second, third = np.moveaxis(points[:, self.frames[0][CLOTH].triangles], 2, 0)
        areas, sums = np.cross(second - first, third - first), np.zeros_like(points)
        for corner in self.frames[0][CLOTH].triangles.T:
            np.add.at(sums, (slice(None), corner), areas)
        smooth = sums[:, :9] / np.linalg.norm(sums[:, :9], axis=2, keepdims=True)
        assert_allclose(np.array(found[CLOTH]["normals"])[:, :9], smooth, atol=1e-5)

        self.scene.export(self.folder / "own.usda", only=CLOTH, source_space=True, frames=0)
        (found,) = in_usd(self.folder / "own.usda").values()
        self.assertEqual(found["stage"], ["Z", 0.01, 24])
        assert_allclose(found["frames"][0][8], [100, 100, 100])

    @needs_usd
    def test_binary_usd_is_the_same_shot_and_all_pass_usdchecker(self):
        files = [self.folder / name for name in ("shot.usda", "shot.usdc", "shot.USD")]
        self.scene.export(*files)
        for file in files:
            said = subprocess.run(
                [USD_PYTHON.with_name("usdchecker"), "--strict", file],
                capture_output=True,
                text=True,
            )
            self.assertEqual(said.returncode, 0, said.stdout + said.stderr)
        text = in_usd(files[0])
        for file in files[1:]:
            self.assertEqual(file.read_bytes()[:8], b"PXR-USDC")
            self.assertEqual(in_usd(file), text)

    @needs_usd
    def test_a_shot_comes_back_from_each_file(self):
        self.write_sheet(strays=[])
        frames = self.scene.run()
        own = np.array([np.vstack([body.points for body in frame.values()]) for frame in frames])
        names = ("shot.usda", "shot.usdc", "shot.pc2", "shot.mdd")
        self.scene.export(self.folder / "shot.ply", *(self.folder / name for name in names))
        for name in names:
            with self.subTest(name):
                file = {"path": self.folder / name}
                if "usd" not in name:
                    file = {"path": self.folder / "shot.ply", "cache": self.folder / name}
                self.assertLess(np.linalg.norm(play(6, 24, **file) - own, axis=2).max(), 1e-5)

    def test_what_cannot_be_written_is_refused_before_the_shot(self):
        for words, options in {
            'unknown body "bal"; did you mean "ball"': {"only": "bal"},
            "comes from a `file` node": {"only": "ball", "source_space": True},
            "at most 4 GB": {"frames": 1_000_000},
        }.items():
            with self.subTest(words), self.assertRaisesRegex(rumple.InputError, words):
                self.scene.export(self.folder / "a.glb", **options)
        self.assertEqual([path.name for path in self.folder.iterdir()], ["sheet.obj"])
