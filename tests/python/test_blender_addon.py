"""The add-on, installed from its archive into Blender. Its cases are in bake_in_blender.py."""

import shutil
import subprocess
import tomllib
import zipfile

from numpy.testing import assert_allclose
from support import RUMPLE, InFolder
from test_exports import HERE, found_by, needs_blender

PLAY = """
import bpy, json
bpy.context.scene.frame_set(9)
sheet = bpy.data.objects["Sheet"].evaluated_get(bpy.context.evaluated_depsgraph_get())
print("FOUND" + json.dumps([list(sheet.matrix_world @ each.co) for each in sheet.data.vertices]))
"""


class Addon(InFolder):
    def setUp(self):
        super().setUp()
        self.archive = self.folder / "rumple.zip"
        subprocess.run(
            [RUMPLE, "blender-addon", "-o", self.archive], check=True, capture_output=True
        )

    def blender(self, *arguments):
        blender = [shutil.which("blender"), "--background", "--factory-startup"]
        return found_by("env", f"HOME={self.folder}", *blender, *arguments)

    def run_cases(self, name):
        script = ["--python", HERE / "bake_in_blender.py", "--", self.archive, name]
        found = self.blender(*script)
        self.assertEqual(found["faults"], [], "\n".join(found["faults"]))
        self.assertGreater(found["count"], 0)
        return found

    def test_its_archive_is_sound_and_has_a_manifest(self):
        with zipfile.ZipFile(self.archive) as archive:
            self.assertIsNone(archive.testzip())
            self.assertIn("rumple_blender/__init__.py", archive.namelist())
            manifest = tomllib.loads(archive.read("rumple_blender/blender_manifest.toml").decode())
        version = subprocess.check_output([RUMPLE, "--version"], text=True).split()[1]
        self.assertEqual((manifest["id"], manifest["version"]), ("rumple_blender", version))
        for text in (manifest["tagline"], manifest["permissions"]["files"]):
            self.assertRegex(text, r"^.{1,63}\w$")  # Blender refuses more, or a full stop.

    def test_its_archive_needs_the_name_of_one(self):
        command = [RUMPLE, "blender-addon", "-o", self.folder / "shot.blend"]
        refused = subprocess.run(command, capture_output=True, text=True, check=False)
        self.assertEqual((refused.returncode, list(self.folder.iterdir())), (2, [self.archive]))
        self.assertIn("end the name in .zip", refused.stderr)

    @needs_blender
    def test_it_reads_the_scene(self):
        self.run_cases("Reading")

    @needs_blender
    def test_it_passes_on_the_settings(self):
        self.run_cases("Settings")

    @needs_blender
    def test_it_bakes_curves_and_hair_as_rods(self):
        self.run_cases("Rods")

    @needs_blender
    def test_it_minds_the_files_and_the_program(self):
        self.run_cases("Keeping")

    @needs_blender
    def test_a_bake_plays_in_another_place_without_it(self):
        baked = self.run_cases("Sending")["points"]
        moved = (self.folder / "sent").rename(self.folder / "received")
        assert_allclose(self.blender(moved / "shot.blend", "--python-expr", PLAY), baked, atol=1e-6)
