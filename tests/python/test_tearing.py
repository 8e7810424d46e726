"""Cloth that tears, in Python and in files."""

import numpy as np
import rumple
from numpy.testing import assert_allclose, assert_array_equal
from support import HERE, USD_PYTHON, InFolder, bodies_of, found_by, needs_usd


def pulled_apart(*mesh):
    scene = rumple.Scene(frames=12)
    sheet = scene.add_mesh(*mesh) if mesh else scene.add("grid", size=0.5, points=7)
    pulled = scene.add("expression", sheet, x="x * (1 + 3 * t)")
    cloth = scene.add(
        "cloth", pulled, name="sheet", stretch=500, tear=0.2, pin={"where": "abs(x) > 0.249"}
    )
    scene.add("simulate", cloth)
    return scene


class Tearing(InFolder):
    def test_a_world_has_a_velocity_and_takes_a_force_for_each_copy(self):
        world = pulled_apart().start()
        points = world.step(12)["sheet"].points
        self.assertGreater(len(points), 49)
        self.assertEqual(world.velocities("sheet").shape, points.shape)
        self.assertEqual(world.report()["bodies"]["sheet"]["simulated_points"], len(points))
        forces = np.zeros_like(points)
        forces[-1, 1] = 0.5
        world.set_force("sheet", forces)
        last = len(points) - 1
        unforced = pulled_apart().start().step(13)["sheet"].points
        self.assertGreater(world.step()["sheet"].points[last, 1], unforced[last, 1] + 1e-3)

    def test_a_repeated_face_goes_with_its_twin(self):
        whole = pulled_apart().start().frame["sheet"]
        twice = np.concatenate([whole.triangles, whole.triangles[:, ::-1]])
        torn = pulled_apart(whole.points, twice).start().step(12)["sheet"]
        self.assertGreater(len(torn.points), 49)
        front, back = np.split(torn.triangles, 2)
        assert_array_equal(front, back[:, ::-1])

    def test_a_sequence_has_the_faces_of_each_frame(self):
        last = list(pulled_apart().run())[-1]["sheet"]
        for kind in ("obj", "ply"):
            pulled_apart().export(self.folder / f"torn.##.{kind}")
            (read,) = bodies_of(path=self.folder / f"torn.12.{kind}")
            assert_array_equal(read.triangles, last.triangles)
            assert_allclose(read.points, last.points, atol=1e-6)

    @needs_usd
    def test_a_stage_has_the_faces_of_each_frame(self):
        pulled_apart().export(self.folder / "torn.usda")
        found = found_by(USD_PYTHON, HERE / "read_in_usd.py", self.folder / "torn.usda")["sheet"]
        for number, frame in enumerate(pulled_apart().run()):
            body = frame["sheet"]
            assert_allclose(found["frames"][number], body.points, atol=1e-6)
            assert_array_equal(found["corners"][number], np.concatenate(body.faces))
            self.assertEqual(len(found["normals"][number]), len(body.points))

    def test_a_file_that_cannot_gain_points_is_refused_before_the_simulation(self):
        for kind in ("pc2", "mdd", "glb"):
            with self.assertRaisesRegex(rumple.InputError, r"tears.*\.usd.*\.obj.*\.ply"):
                pulled_apart().export(self.folder / f"torn.{kind}", cache=self.folder / "cache")
        self.assertEqual(list(self.folder.iterdir()), [])
