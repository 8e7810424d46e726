"""Curves in USD stages, in exports, in the cache and in frames."""

import json
import subprocess
from pathlib import Path

import numpy as np
import rumple
from numpy.testing import assert_allclose, assert_array_equal
from numpy.typing import ArrayLike
from support import (
    RUMPLE,
    USD_PYTHON,
    InFolder,
    bodies_of,
    needs_blender,
    needs_usd,
    play,
    volume_of,
)
from test_exports import in_blender, in_usd
from test_usd import SPIKE, Stages, listed, spike, step

ZIGZAG = np.array([[0, 0, 0], [1, 2, 0], [2, 0, 1], [3, 2, 0]])


def basis_curves(more: str = "", points: ArrayLike = ZIGZAG, counts: str = "[4]") -> str:
    return f"""def BasisCurves "hair" {{
        point3f[] points = {listed(points)}
        int[] curveVertexCounts = {counts}
        {more}
    }}\n"""


def tokens(**values: str) -> str:
    return "".join(f'uniform token {name} = "{value}"\n' for name, value in values.items())


def curves_of(body: rumple.Body) -> list[list[int]]:
    return [curve.tolist() for curve in body.curves]


class FromUsd(Stages):
    def test_linear_curves_keep_their_points_and_follow_those_of_meshes(self) -> None:
        widths = 'float[] widths = [2, 4] (interpolation = "uniform")\n'
        scaled = step("scale", " = (3, 3, 3)", "float3")
        hair = basis_curves(tokens(type="linear") + widths + scaled, counts="[2, 2]")
        (body,) = bodies_of(path=self.stage(hair + spike(), "metersPerUnit = 0.01"))
        assert_allclose(body.points, np.vstack([SPIKE, 3 * ZIGZAG]) * 0.01)
        self.assertGreater(volume_of(body), 0)
        self.assertEqual(curves_of(body), [[4, 5], [6, 7]])
        assert_allclose(body.attributes["radius"][4:], [0.03, 0.03, 0.06, 0.06])
        assert_array_equal(body.attributes["hair"], [0, 0, 0, 0, 1, 1, 1, 1])
        assert_array_equal(body.attributes["root"], [0, 0, 0, 0, 1, 0, 1, 0])

    def test_cubic_curves_are_evaluated(self) -> None:
        a, b, c, d = ZIGZAG
        before, after = np.roll(ZIGZAG, 1, axis=0), np.roll(ZIGZAG, -1, axis=0)
        knots = (before + 4 * ZIGZAG + after) / 6
        thirds = np.array([8 * a + 12 * b + 6 * c + d, a + 6 * b + 12 * c + 8 * d]) / 27
        for basis, wrap, expected in (
            ("bezier", "nonperiodic", [a, *thirds, d]),
            ("bspline", "periodic", knots),
            ("bspline", "pinned", [a, knots[1], knots[2], d]),
            ("catmullRom", "pinned", ZIGZAG),
        ):
            with self.subTest(basis=basis, wrap=wrap):
                body = self.body(basis_curves(tokens(basis=basis, wrap=wrap)))
                assert_allclose(body.points, expected, atol=1e-12)
                self.assertEqual(curves_of(body), [[0, 1, 2, 3] + [0] * (wrap == "periodic")])

    def test_damaged_curves_are_named_and_cost_no_mesh(self) -> None:
        for counts in ("[5]", "[2, 2]", "[-1, 5]", "[2000000000, 2000000000]", "[]"):
            hair = basis_curves(counts=counts)
            with self.assertWarnsRegex(rumple.SceneWarning, "/hair: its curveVertexCounts"):
                assert_allclose(self.body(hair + spike()).points, SPIKE)
        with self.assertRaisesRegex(rumple.InputError, "/hair: its curveVertexCounts"):
            self.body(hair)


class Written(InFolder):
    """An open curve and a closed one, which bend in time."""

    def setUp(self) -> None:
        super().setUp()
        thick = {"type": "attribute", "name": "radius", "value": "0.1 + 0.01 * x"}
        text = json.dumps({"fps": 24, "frames": 3, "nodes": {"thick": thick}})
        scene = self.scene = rumple.Scene.from_json(text)
        self.curves = [[0, 1, 2, 3], [4, 5, 6, 4]]
        scene.set("thick.in", scene.add_mesh([*ZIGZAG, *(SPIKE[:3] + 5)], curves=self.curves))
        scene.add("expression", "thick", name="wires", z="z + t * x * x")
        frames = [frame["wires"] for frame in scene.run()]
        self.first, self.points = frames[0], np.array([body.points for body in frames])

    def exported(self, name: str) -> Path:
        self.scene.export(self.folder / name)
        return self.folder / name

    def assert_comes_back(self, name: str) -> None:
        bodies = bodies_of(frames=3, path=self.exported(name))
        self.assertEqual(curves_of(bodies[0]), self.curves)
        assert_allclose([body.points for body in bodies], self.points, atol=1e-5)
        assert_allclose(bodies[0].attributes["radius"], self.first.attributes["radius"], rtol=1e-6)

    def test_frames_and_inspect_have_them(self) -> None:
        self.assertEqual((curves_of(self.first), self.first.faces), (self.curves, []))
        said = subprocess.check_output([RUMPLE, "inspect", "--json", self.exported("a.glb")])
        found = json.loads(said)
        self.assertEqual([found[key] for key in ("curves", "closed_curves", "segments")], [2, 1, 6])
        self.assertAlmostEqual(found["curves_length"], 5**0.5 + 2 * 6**0.5 + 2 + 2**0.5, 5)

    def test_they_come_back_from_gltf_ply_and_point_caches(self) -> None:
        self.assert_comes_back("shot.glb")
        self.exported("#.obj")
        for name in ("shot.pc2", "shot.mdd"):
            played = play(frames=3, path=self.folder / "0.obj", cache=self.exported(name))
            assert_allclose(played, self.points, atol=1e-5)
        self.assert_comes_back("#.ply")

    def test_a_cache_gives_back_rods_with_their_curves_and_radii(self) -> None:
        self.scene.add("simulate", self.scene.add("rod", "wires", pin={"group": "root"}))
        *_, fresh = self.scene.run(cache=self.folder / "cache")
        world = self.scene.start(cache=self.folder / "cache")
        cached = world.step(3)["rod"]
        self.assertTrue(world.report()["cached"])
        self.assertEqual(curves_of(cached), self.curves)
        assert_array_equal(cached.points, fresh["rod"].points)
        assert_array_equal(cached.attributes["radius"], self.first.attributes["radius"])

    @needs_usd
    def test_openusd_reads_them_and_they_come_back(self) -> None:
        self.assert_comes_back("shot.usdc")
        stage = self.exported("shot.usda")
        checker = [USD_PYTHON.with_name("usdchecker"), "--strict", stage]
        subprocess.run(checker, check=True, capture_output=True)
        lines, loops = in_usd(stage).values()
        self.assertEqual((lines["kind"], lines["counts"]), (["linear", "nonperiodic"], [4]))
        self.assertEqual((loops["kind"], loops["counts"]), (["linear", "periodic"], [3]))
        assert_allclose(np.hstack([lines["frames"], loops["frames"]]), self.points, atol=1e-5)
        widths = lines["widths"] + loops["widths"]
        assert_allclose(widths, 2 * self.first.attributes["radius"], rtol=1e-6)
        self.assertLess(max(lines["extent_error"], loops["extent_error"]), 1e-5)

    @needs_usd
    def test_a_copy_that_is_scaled_keeps_the_radius_that_it_is_drawn_with(self) -> None:
        scene = rumple.Scene(frames=1)
        wire = scene.add("transform", scene.add("curve", through=ZIGZAG), scale=3)
        scene.add("copy_to_points", [wire, scene.add("grid", points=2)])
        scene.export(self.folder / "copies.usda")
        copies = in_usd(self.folder / "copies.usda").values()
        assert_allclose([copy["widths"] for copy in copies], np.full((4, 4), 0.002), rtol=1e-6)

    @needs_blender
    def test_blender_plays_them(self) -> None:
        self.exported("#.obj")
        for files in ([self.exported("a.glb")], [self.folder / "0.obj", self.exported("a.pc2")]):
            (found,) = in_blender(self.scene, *files).values()
            assert_allclose(found["frames"], self.points, atol=1e-5)
            edges = sorted(map(sorted, found["edges"]))
            self.assertEqual(edges, [[0, 1], [1, 2], [2, 3], [4, 5], [4, 6], [5, 6]])
