"""USD stages, read by the `file` node."""

import json
import os
import struct
import subprocess
import sys
import time

import numpy as np
import rumple
from numpy.testing import assert_allclose, assert_array_equal
from support import (
    HERE,
    RUMPLE,
    USD_PYTHON,
    InFolder,
    bodies_of,
    found_by,
    needs_usd,
    play,
    volume_of,
)

SHEET = np.array([[0, 0, 0], [1, 0, 0], [2, 0, 0], [0, 1, 0], [1, 1, 0], [2, 1, 0]])
SPIKE = np.array([[0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]])


def listed(points):
    return str([tuple(point) for point in np.asarray(points).tolist()])


def sheet(more="", name="sheet"):
    return f"""def Mesh "{name}" {{
        point3f[] points = {listed(SHEET)}
        int[] faceVertexCounts = [4, 4]
        int[] faceVertexIndices = [0, 1, 4, 3, 1, 2, 5, 4]
        {more}
    }}\n"""


def spike(more="", name="spike"):
    return f"""def Mesh "{name}" {{
        point3f[] points = {listed(SPIKE)}
        int[] faceVertexCounts = [3, 3, 3, 3]
        int[] faceVertexIndices = [0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3]
        {more}
    }}\n"""


def step(kind, value, form="double3"):
    return f'{form} xformOp:{kind}{value}\nuniform token[] xformOpOrder = ["xformOp:{kind}"]\n'


@needs_usd
class Stages(InFolder):
    def stage(self, text, settings="metersPerUnit = 1", name="stage.usda"):
        (self.folder / name).write_text(f"#usda 1.0\n(\n{settings}\n)\n{text}")
        return self.folder / name

    def body(self, text):
        return bodies_of(path=self.stage(text))[0]


class Meaning(Stages):
    def test_units_and_axes_are_the_files_and_scale_multiplies(self):
        path = self.stage(spike(), 'metersPerUnit = 0.01\nupAxis = "Z"', "UPPER.USD")
        upright = SPIKE[:, [0, 2, 1]] * [1, 1, -1]
        assert_allclose(play(path=path, scale=3)[0], upright * 0.03)
        assert_allclose(play(path=path, up="z")[0], upright * 0.01)
        said = subprocess.run([RUMPLE, "inspect", path, "--json"], capture_output=True, check=True)
        assert_allclose(json.loads(said.stdout)["bounds"], [[0, 0, -0.01], [0.01, 0.01, 0]])

        scene = rumple.Scene(frames=0)
        scene.add("file", path=path, scale=3)
        scene.export(self.folder / "back.pc2", source_space=True)
        back = np.frombuffer((self.folder / "back.pc2").read_bytes()[32:], np.float32)
        assert_allclose(back.reshape(-1, 3), SPIKE, atol=1e-6)

        with self.assertWarnsRegex(rumple.SceneWarning, "states no metersPerUnit"):
            assert_allclose(play(path=self.stage(spike(), ""))[0], SPIKE * 0.01)

    def test_points_and_transforms_play_from_the_start_time_code(self):
        samples = f"point3f[] points.timeSamples = {{10: {listed(SHEET)}, 30: {listed(SHEET * 3)}}}"
        turn = step("rotateZ", ".timeSamples = {10: 0, 30: 90}", "double")
        text = f'def Xform "parent" {{\n{turn}{sheet(samples)}}}'
        expected = [SHEET, SHEET @ [[1, 1, 0], [-1, 1, 0], [0, 0, 0]] * 2**0.5]
        expected += [SHEET @ [[0, 3, 0], [-3, 0, 0], [0, 0, 0]]] * 2
        for stated in ("startTimeCode = 10\nendTimeCode = 30", ""):
            path = self.stage(text, f"metersPerUnit = 1\ntimeCodesPerSecond = 40\n{stated}")
            assert_allclose(play(3, 4, path=path), expected, atol=1e-6)
        assert_allclose(play(3, 4, path=path, loop=True)[3], expected[1], atol=1e-6)
        assert_allclose(play(1, 4, path=path, play=False)[1], SHEET)

    def test_primvars_of_each_interpolation_become_attributes(self):
        text = sheet(
            """texCoord2f[] primvars:st = [(0, 0), (1, 0), (1, 1), (0, 1)] (
                interpolation = "faceVarying"
            )
            int[] primvars:st:indices = [0, 1, 2, 3, 0, 1, 2, 3]
            color3f[] primvars:displayColor = [(0.5, 0.25, 0)]
            float[] primvars:by:face = [2, 4] (interpolation = "uniform")
            float[] primvars:corner = [0, 1, 2, 3, 5, 5, 6, 8] (interpolation = "faceVarying")
            int[] primvars:chosen = [7, 9] (interpolation = "varying")
            int[] primvars:chosen:indices = [0, 1, 1, 0, 0, 1]
            float[] primvars:pair = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11] (
                interpolation = "vertex"
                elementSize = 2
            )
            normal3f[] normals = [(0, 0, 1), (0, 1, 0)] (interpolation = "uniform")
            string primvars:note = "not a number"
            float[] primvars:short = [1, 2] (interpolation = "vertex")"""
        )
        with self.assertWarnsRegex(rumple.SceneWarning, "short is left out.*6 finite values"):
            body = self.body(
                f'def Xform "all" {{\nfloat primvars:inherited = 3\n{text}}}' + "\n" + spike()
            )
        assert_array_equal(body.uvs[:8], [(0, 0), (1, 0), (1, 1), (0, 1)] * 2)
        self.assertTrue(np.isnan(body.uvs[8:]).all())
        expected = {
            "red": [0.5] * 6 + [1] * 4,
            "by_face": [2, 3, 4, 2, 3, 4] + [0] * 4,
            "corner": [0, 3, 5, 3, 5, 6] + [0] * 4,
            "chosen": [7, 9, 9, 7, 7, 9] + [0] * 4,
            "pair_y": [1, 3, 5, 7, 9, 11] + [0] * 4,
            "normals_z": [1, 0.5, 0, 1, 0.5, 0] + [0] * 4,
            "inherited": [3] * 6 + [0] * 4,
            "spike": [0] * 6 + [1] * 4,
        }
        self.assertEqual({name: list(body.attributes[name]) for name in expected}, expected)

    def test_subsets_are_groups_and_holes_are_left_out(self):
        subsets = {"face": [1], "point": [0, 5], "edge": [3, 4]}
        body = self.body(
            sheet(
                "int[] holeIndices = [0]\n"
                + "".join(
                    f'def GeomSubset "{kind}s" {{\nuniform token elementType = "{kind}"\n'
                    f"int[] indices = {indices}\n}}\n"
                    for kind, indices in subsets.items()
                )
            )
        )
        found = [np.flatnonzero(body.attributes[f"{kind}s"]).tolist() for kind in subsets]
        self.assertEqual(found, [[1, 2, 4, 5], [0, 5], [3, 4]])
        assert_array_equal(body.faces, [[1, 2, 5, 4]])
        assert_array_equal(body.points, SHEET)

    def test_left_handed_and_mirrored_faces_are_turned_over(self):
        left, mirror = 'uniform token orientation = "leftHanded"\n', step("scale", " = (-1, 1, 1)")
        for more, sign in ((left, -1), (mirror, 1), (left + mirror, -1)):
            self.assertAlmostEqual(volume_of(self.body(spike(more))), sign / 6)

    def test_only_what_is_rendered_is_read(self):
        hidden = f'def Xform "hidden" {{\ntoken visibility = "invisible"\n{spike()}}}\n'
        guide, proxy, render = (
            f'def Scope "{purpose}" {{\nuniform token purpose = "{purpose}"\n'
            f"{spike(name=purpose + '_')}}}\n"
            for purpose in ("guide", "proxy", "render")
        )
        with self.assertWarnsRegex(rumple.SceneWarning, "/ball: a Sphere is no mesh"):
            body = self.body(hidden + guide + proxy + render + sheet() + 'def Sphere "ball" {}')
        self.assertEqual(set(body.attributes), {"render_", "sheet"})
        self.assertEqual(set(self.body(guide + proxy).attributes), {"proxy_"})

    def test_instances_follow_one_another(self):
        copies = "".join(
            f'def Xform "copy{k}" (\ninstanceable = true\nreferences = </one>\n) {{\n'
            f"{step('translate', f' = ({k}, 0, 0)')}}}\n"
            for k in (5, 2)
        )
        body = self.body(f'class Xform "one" {{\n{spike()}}}\n{copies}')
        assert_array_equal(body.points, np.vstack([np.add(SPIKE, (k, 0, 0)) for k in (5, 2)]))
        self.assertAlmostEqual(volume_of(body), 2 / 6)

    def test_a_point_instancer_plays_its_prototypes(self):
        path = self.stage(f"""def PointInstancer "crowd" {{
            {step("translate", " = (0, 0, 100)")}
            rel prototypes = [</crowd/kinds/spike>, </crowd/kinds/sheet>]
            int[] protoIndices = [1, 0, 1, 0]
            int64[] invisibleIds = [2]
            point3f[] positions.timeSamples = {{
                0: [(0, 0, 0), (10, 0, 0), (20, 0, 0), (30, 0, 0)],
                2: [(0, 4, 0), (10, 0, 0), (20, 0, 0), (30, 8, 0)]
            }}
            float3[] scales = [(1, 1, 1), (2, 2, 2), (1, 1, 1), (-1, 1, 1)]
            float[] primvars:age = [5, 6, 7, 8] (interpolation = "vertex")
            over "kinds" {{\n{spike(step("translate", " = (1, 0, 0)"))}{sheet()}}}
        }}""")
        body = bodies_of(1, path=path)[1]
        moved = np.add(SPIKE, [1, 0, 0])
        places = np.repeat([[0, 2, 100], [10, 0, 100], [30, 4, 100]], [6, 4, 4], axis=0)
        assert_allclose(body.points, np.vstack([SHEET, moved * 2, moved * [-1, 1, 1]]) + places)
        assert_array_equal(body.attributes["age"], np.repeat([5, 6, 8], [6, 4, 4]))
        assert_array_equal(body.faces[2], [6, 8, 7])
        assert_array_equal(body.faces[6], [10, 11, 12])

    def test_a_referenced_layer_is_part_of_the_input(self):
        part = self.stage(spike(), 'defaultPrim = "spike"', "part.usda")
        scene = rumple.Scene(frames=0)
        scene.add("file", name="it", path=self.stage('def "it" (references = @part.usda@) {}'))
        with self.assertRaisesRegex(rumple.InputError, "part.usda"):
            scene.export(part)
        self.assertIn("faceVertexCounts = [3, 3, 3, 3]", part.read_text())


@needs_usd
class Character(InFolder):
    def make(self, method):
        x, y, z = np.moveaxis(
            found_by(USD_PYTHON, HERE / "make_in_usd.py", self.folder, method), 2, 0
        )
        return np.stack([x, z, -y], 2) / 100

    def test_it_plays_where_openusd_bakes_it(self):
        for method, kinds in {"classicLinear": "caz", "dualQuaternion": "c"}.items():
            baked = self.make(method)
            self.assertGreater(np.abs(baked[-1] - baked[0]).max(), 0.5)
            for kind in kinds:
                with self.subTest(method=method, kind=kind):
                    played = play(12, path=self.folder / f"arm.usd{kind}")
                    self.assertLess(np.linalg.norm(played - baked, axis=2).max(), 1e-5)

    def test_it_eases_from_its_bind_pose_and_keeps_its_length(self):
        baked = self.make("classicLinear")
        frames = play(4, path=self.folder / "arm.usdc", ease=4 / 24)
        rings = frames.reshape(5, -1, 4, 3).mean(axis=2)
        heights = [0.1, 0.35, 0.6, 0.85, 1.1, 1.15, 1.25]
        assert_allclose(rings[0], [[0, y, -0.3] for y in heights], atol=1e-6)
        assert_allclose(rings[2, 4] - rings[2, 2], [0, 0.5**1.5, 0.5**1.5], atol=1e-6)
        assert_allclose(frames[4], baked[0], atol=1e-5)

    def test_a_file_that_is_cut_short_or_damaged_is_an_error(self):
        self.make("classicLinear")
        for kind in "caz":
            whole = (self.folder / f"arm.usd{kind}").read_bytes()
            path = self.folder / f"bad.usd{kind}"
            for bad in (b"", whole[: len(whole) // 2], b"\x89PNG\r\n" * 50):
                path.write_bytes(bad)
                with self.subTest(kind), self.assertRaisesRegex(rumple.InputError, path.name):
                    play(path=path)
        # The table of contents now claims 2^40 tokens.
        bad = bytearray((self.folder / "arm.usdc").read_bytes())
        (tokens,) = struct.unpack_from("<Q", bad, bad.rindex(b"TOKENS") + 16)
        struct.pack_into("<QQ", bad, tokens, 2**40, 2**40)
        (self.folder / "bad.usdc").write_bytes(bad)
        with self.assertRaisesRegex(rumple.InputError, r"bad\.usdc: OpenUSD"):
            play(path=self.folder / "bad.usdc")


class Faults(Stages):
    def test_each_is_named(self):
        clip = """def "it" (clips = {dictionary default = {
            asset[] assetPaths = [@./gone.usdc@]
            string primPath = "/it"
            double2[] active = [(0, 0)]
        }}) {}"""
        for words, text in {
            "gone.usda.*Put that file back": spike() + 'def "it" (references = @gone.usda@) {}',
            "lost.usda.*Put that file back": spike() + 'def "it" (payload = @lost.usda@) {}',
            "value clip ./gone.usdc is missing": spike() + clip,
            "has no mesh.*a Cube is no mesh": 'def Cube "cube" {}',
            "/spike: its faceVertexCounts": spike().replace("1, 2, 3]", "1, 2, 4]"),
            "code 2 it should have 4 finite": spike(
                f"point3f[] points.timeSamples = {{0: {listed(SPIKE)}, 2: {listed(SHEET)}}}"
            ),
            "faces change at time code 3": spike(
                "int[] faceVertexCounts.timeSamples = {0: [3, 3, 3, 3], 3: [4, 4, 4]}"
            ),
            "/ring: is inside itself": 'def PointInstancer "ring" {\nrel prototypes = </ring>\n'
            "int[] protoIndices = [0]\npoint3f[] positions = [(0, 0, 0)]\n}",
        }.items():
            with self.subTest(words), self.assertRaisesRegex(rumple.InputError, words):
                self.body(text)

    def test_text_that_usd_does_not_allow_is_explained(self):
        path = self.stage(spike().replace("(1, 0, 0)", "(1, 0, 0 0)"))
        with self.assertRaisesRegex(rumple.InputError, r"stage\.usda:6:\d+: (?!.*::)"):
            play(path=path)
        path.write_text(self.stage(spike()).read_text(), "utf-8-sig")
        with self.assertRaisesRegex(rumple.InputError, "no byte order mark"):
            play(path=path)

    def test_a_stage_past_the_limits_is_refused_quickly(self):
        text = f'class "level0" {{\n{spike()}}}\n'
        for level in range(1, 10):  # Each has ten of the last.
            copy = f"(\ninstanceable = true\nreferences = </level{level - 1}>\n) {{}}\n"
            copies = "".join(f'def "copy{k}" {copy}' for k in range(10))
            text += f'{"def" if level == 9 else "class"} "level{level}" {{\n{copies}}}\n'
        start = time.monotonic()
        with self.assertRaisesRegex(rumple.InputError, "prims or more, and the limit is 1000000"):
            self.body(text)
        self.assertLess(time.monotonic() - start, 10)


class WithoutOpenUsd(InFolder):
    def run_drape(self, output, python):
        command = [RUMPLE, "run", "drape", "--frames", "1", "-o", self.folder / output]
        own = os.environ | {"RUMPLE_USD_PYTHON": python, "TMPDIR": str(self.folder)}
        return subprocess.run(command, env=own, capture_output=True, text=True)

    def test_text_is_written_and_binary_is_refused_with_advice(self):
        self.assertEqual(self.run_drape("shot.usda", "no-such-python").returncode, 0)
        for python in ("no-such-python", sys.executable):
            said = self.run_drape("shot.usdc", python)
            self.assertRegex(said.stderr, r"shot\.usdc: needs OpenUSD.*RUMPLE_USD_PYTHON")
        self.assertEqual([path.name for path in self.folder.iterdir()], ["shot.usda"])

    def test_the_program_links_neither_library(self):
        linked = subprocess.run(["ldd", RUMPLE], capture_output=True, text=True, check=True).stdout
        self.assertIn("libtbb", linked)
        self.assertNotRegex(linked, "libusd|libassimp|libpython")
