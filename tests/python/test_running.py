"""A world that is asked and changed between its frames."""

import unittest

import numpy as np
import rumple
from numpy.testing import assert_allclose, assert_array_equal


def yard():
    """Three crates in one mesh, a fourth on the first, a flag that rides on that, and a pool."""
    scene = rumple.Scene()
    cubes = [scene.add("box", size=0.2, center=[x, 0.1, 0]) for x in (0, 1, 2)]
    crates = scene.add("rigid", cubes, name="crate")
    top = scene.add("rigid", scene.add("box", size=0.1, center=[0, 0.25, 0]), name="top")
    sheet = scene.add("grid", size=0.08, points=4, center=[0, 0.302, 0])
    flag = scene.add("cloth", sheet, name="flag", pin={"points": [0]}, pin_to=top)
    pool = scene.add(
        "water", scene.add("grid", size=0.5, points=8, center=[5, 0.3, 0]), name="pool"
    )
    scene.add("simulate", [crates, top, flag, pool, scene.add("ground", name="floor")])
    return scene


def points_of(frame):
    return np.concatenate([body.points for body in frame.values()])


class Running(unittest.TestCase):
    def test_the_floor_bears_the_weight(self):
        world = yard().start()
        world.step(30)
        force = sum(each.force for each in world.contacts() if each.bodies[1] == "floor")
        assert_allclose(force, [0, 25 * 9.81, 0], atol=0.02 * 25 * 9.81)

    def test_a_ray_names_what_it_meets(self):
        world = yard().start()
        hits = [world.raycast([x, 2, 0.01], [0, -1, 0]) for x in (0, 1, 3, 5)]
        self.assertEqual([hit.body for hit in hits], ["flag", "crate.1", "floor", "pool"])
        assert_allclose([hit.distance for hit in hits], [1.698, 1.8, 2, 1.7], atol=1e-4)
        self.assertIsNone(world.raycast([0, 2, 0], [0, 1, 0]))

    def test_what_is_removed_leaves_the_frames_and_what_rested_on_it_falls(self):
        world = yard().start()
        before = len(world.step(60)["crate"].points)
        world.remove("crate.0")
        world.remove("pool")
        frame = world.step(40)
        self.assertEqual(sorted(frame), ["crate", "flag", "top"])
        self.assertEqual(3 * len(frame["crate"].points), 2 * before)
        self.assertAlmostEqual(world.report()["bodies"]["top"]["center"][1], 0.05, places=2)
        world.remove("top")
        self.assertLess(world.step(40)["flag"].points[:, 1].max(), 0.01)
        with self.assertRaisesRegex(rumple.InputError, "unknown body, joint or tie"):
            world.remove("top")

    def test_one_piece_of_a_mesh_can_go(self):
        cube = next(iter(yard().run()))["top"]
        scene = rumple.Scene()
        points = np.concatenate([cube.points, cube.points + np.array([1, 0, 0])])
        faces = np.concatenate([cube.triangles, cube.triangles + len(cube.points)])
        scene.add("simulate", scene.add("rigid", scene.add_mesh(points, faces), name="pair"))
        world = scene.start()
        world.remove("pair.0")
        self.assertGreater(world.step()["pair"].points[:, 0].min(), 0.9)
        self.assertEqual(world.raycast([1, 2, 0], [0, -1, 0]).body, "pair.1")

    def test_a_rigid_body_is_put_and_thrown(self):
        world = yard().start()
        turn = [0, np.sin(0.3), 0, np.cos(0.3)]
        world.set_pose("crate.2", [2, 3, 0], turn)
        world.set_velocity("crate.2", [1, 0, 0])
        world.step(30)
        body = world.report()["bodies"]["crate.2"]
        assert_allclose(body["center"], [2.5, 3 - 9.81 / 8, 0], atol=0.01)
        assert_allclose(body["orientation"], turn, atol=1e-6)
        with self.assertRaisesRegex(rumple.InputError, "rigid bodies"):
            world.set_pose("flag", [0, 0, 0])

    def test_a_restored_world_repeats_its_bits(self):
        for frames in (0, 5):
            world = yard().start()
            world.set_velocity("top", [1, 1, 0])
            world.remove("crate.2")
            world.step(frames)
            state = world.save()
            wanted = points_of(world.step(10))
            world.remove("flag")
            for again in (world, yard().start()):
                again.restore(state)
                self.assertEqual(again.frame.number, frames)
                assert_array_equal(points_of(again.step(10)), wanted)

    def test_a_state_takes_back_a_tear(self):
        world = rumple.load("tear").start()
        world.step(30)
        state = world.save()
        wanted = world.step(25)["sheet"].points
        world.restore(state)
        self.assertLess(len(world.frame["sheet"].points), len(wanted))
        assert_array_equal(world.step(25)["sheet"].points, wanted)

    def test_other_bytes_are_refused_and_change_nothing(self):
        world, twin = yard().start(), yard().start()
        state = world.save()
        world.step(3)
        for other in (state[:-9], b"", rumple.load("hang").start().save()):
            with self.assertRaises(rumple.InputError):
                world.restore(other)
        assert_array_equal(points_of(world.step(3)), points_of(twin.step(6)))
