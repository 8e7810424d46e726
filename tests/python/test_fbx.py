"""FBX files that Blender has exported, read by the `file` node."""

import json
import os
import shutil
import subprocess
import unittest
from pathlib import Path

import numpy as np
import rumple
from numpy.testing import assert_allclose, assert_array_equal
from support import HERE, RUMPLE, InFolder, bodies_of, found_by, needs_blender, play


def inspect(path):
    return json.loads(subprocess.check_output([RUMPLE, "inspect", path, "--json"]))


@needs_blender
class FromBlender(InFolder):
    def export(self, source):
        self.path = self.folder / "made.fbx"
        script = ["--background", "--python", HERE / "make_in_blender.py"]
        return found_by(shutil.which("blender"), *script, "--", self.path, source)

    def test_skins_shapes_and_props_play_as_in_blender_whatever_the_units_and_axes(self):
        for options in (
            {},
            {"axis_up": "Z", "axis_forward": "Y", "apply_scale_options": "FBX_SCALE_ALL"},
            {"axis_up": "-X", "axis_forward": "Z"},
        ):
            found = self.export(json.dumps(options))
            bodies = bodies_of(8, 30, path=self.path)
            for name, frames in found.items():
                with self.subTest(name, **options):
                    own = [body.points[body.attributes[name] == 1] for body in bodies]
                    assert_allclose(own, frames, atol=1e-4)

    def test_faces_uvs_and_colours_are_the_authors(self):
        self.export("{}")
        (body,) = bodies_of(path=self.path)
        first = np.flatnonzero(body.attributes["tube"])[0]
        tube = [face - first for face in body.faces if len(face) == 4]
        assert_array_equal([tube[0], tube[-1]], [[8, 9, 10, 11], [3, 2, 1, 12]])
        assert_allclose(body.uvs[~np.isnan(body.uvs[:, 0]), 0], np.concatenate(tube) / 16)
        assert_array_equal(body.attributes["red"][first : first + 13], np.arange(13) % 2)
        prop = [face for face in body.faces if len(face) == 3]
        self.assertAlmostEqual(np.linalg.det(body.points[prop]).sum() / 6, 1 / 6, places=5)

    def test_a_file_that_is_cut_short_is_an_error(self):
        self.export("{}")
        whole = self.path.read_bytes()
        for size in range(20, len(whole) - 200, len(whole) // 40):
            self.path.write_bytes(whole[:size])
            with self.assertRaisesRegex(rumple.InputError, r"made\.fbx: at byte .* cut short"):
                play(path=self.path)

    @unittest.skipUnless(os.environ.get("RUMPLE_SAMPLES"), "needs RUMPLE_SAMPLES")
    def test_the_human_matches_its_gltf_in_every_frame_of_every_clip(self):
        human = Path(os.environ["RUMPLE_SAMPLES"], "wardrobe/human.glb")
        self.export(human)
        original, exported = inspect(human), inspect(self.path)
        for count in ("points", "triangles", "pieces", "open_edges", "inward_faces"):
            self.assertEqual(exported[count], original[count], count)
        self.assertEqual(len(exported["clips"]), 5)
        for clip in [None, *original["clips"]]:
            frames, one, other = 0, {"play": False}, {"play": False}
            if clip:
                (name,) = (
                    each["name"] for each in exported["clips"] if clip["name"] in each["name"]
                )
                frames, one, other = (
                    round(clip["duration"] * 60),
                    {"clip": clip["name"]},
                    {"clip": name},
                )
            apart = play(frames, 60, path=human, **one) - play(frames, 60, path=self.path, **other)
            with self.subTest(clip):
                self.assertLess(np.linalg.norm(apart, axis=2).max(), 0.002)
