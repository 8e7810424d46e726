"""Bodies, joints and ties that come to a running world, and what drives it."""

import ctypes
import gc
import tempfile
import unittest
from pathlib import Path

import numpy as np
import rumple
from numpy.testing import assert_allclose, assert_array_equal


def floor():
    scene = rumple.Scene()
    crate = scene.add("rigid", scene.add("box", size=0.2, center=[0, 0.1, 0]), name="crate")
    scene.add("simulate", [crate, scene.add("ground", name="floor")])
    return scene


def center_of(world, body):
    return np.array(world.report()["bodies"][body]["center"])


def points_of(frame):
    return np.concatenate([body.points for body in frame.values()])


def add_ball(world, center, **more):
    return world.add("rigid", world.add("sphere", radius=0.05, center=center), **more)


def add_sheet(world, center, **more):
    return world.add("cloth", world.add("grid", size=0.1, points=4, center=center), **more)


class Adding(unittest.TestCase):
    def test_each_kind_of_body_falls_as_it_does_in_a_scene(self):
        def fill(maker):
            line = maker.add("curve", through=[[3, 0.1, 0], [3.2, 0.1, 0]], points=5)
            pool = maker.add("grid", size=0.5, points=8, center=[5, 0.3, 0])
            jelly = maker.add("box", size=0.1, center=[2, 0.1, 0])
            return [
                add_ball(maker, [1, 0.3, 0], name="ball"),
                add_sheet(maker, [0, 0.3, 0], name="sheet"),
                maker.add("soft", jelly, name="jelly", cell=0.05),
                maker.add("rod", line, name="rope"),
                maker.add("water", pool, name="pool"),
                maker.add("collider", maker.add("box", center=[1, 0, 0], size=0.1), name="step"),
            ]

        scene = floor()
        scene.set("simulate.in", ["crate", "floor", *fill(scene)])
        wanted = scene.start().step(20)
        world = floor().start()
        world.step(5)
        names = fill(world)
        self.assertEqual(list(world.frame), ["crate", *names])
        for name, body in world.step(20).items():
            assert_allclose(body.points, wanted[name].points, atol=1e-3, err_msg=name)

    def test_a_name_that_was_removed_is_an_error_and_is_not_given_again(self):
        world = floor().start()
        first = add_ball(world, [1, 1, 0])
        hinge = world.add("joint", kind="hinge", body=first)
        world.remove(first)
        self.assertNotEqual(add_ball(world, [1, 1, 0]), first)
        self.assertNotIn(hinge, world)
        for use in (world.remove, world.set_motor, lambda name: world.set_velocity(name, [0] * 3)):
            for name in (first, hinge):
                with self.assertRaisesRegex(rumple.InputError, "unknown"):
                    use(name)
        with self.assertRaisesRegex(rumple.InputError, "already has"):
            add_ball(world, [2, 1, 0], name="crate")
        world.remove("crate")
        add_ball(world, [2, 1, 0], name="crate")
        assert_allclose(center_of(world, "crate"), [2, 1, 0])

    def test_what_is_refused_leaves_the_world_as_it_was(self):
        world, twin = floor().start(), floor().start()
        world.set_velocity("crate", [1, 1, 0])
        twin.set_velocity("crate", [1, 1, 0])
        world.step(3)
        flat = world.add("box", size=[0.1, 1e-8, 0.1])
        for add in (
            lambda: world.add("rigid", [world.add("sphere", center=[0, 3, 0]), flat]),
            lambda: world.add("rigid", "nothing"),
            lambda: world.add("rigid", "simulate"),
            lambda: world.add("joint", kind="ball", body="nobody"),
            lambda: world.add("sphere", radius=-1),
            lambda: world.add("wind"),
            lambda: world.add("material", "crate", color=[1, 0, 0]),
        ):
            with self.assertRaises(rumple.InputError):
                add()
        self.assertIsNone(world.raycast([0, 5, 0], [0, 1, 0]))
        self.assertEqual(world.raycast([0, 9, 0], [0, -1, 0]).body, "crate")
        assert_array_equal(points_of(world.step(5)), points_of(twin.step(8)))

    def test_joints_and_ties_hold_until_they_are_removed(self):
        world = floor().start()
        world.step(5)
        ball = add_ball(world, [1, 1, 0])
        pivot = world.add("joint", kind="fixed", body=ball)
        sheet = add_sheet(world, [1, 0.94, 0])
        tie = world.add("attach", body=sheet, select={"points": [5]}, to=ball)
        self.assertGreater(world.step(30)[sheet].points[:, 1].min(), 0.8)
        mass = world.report()["bodies"][ball]["mass"]
        self.assertAlmostEqual(world.joint(pivot).force[1] / mass, 9.81, delta=0.2)
        world.remove(tie)
        self.assertLess(world.step(30)[sheet].points[:, 1].max(), 0.8)
        self.assertAlmostEqual(center_of(world, ball)[1], 1, places=3)
        world.remove(pivot)
        world.step(20)
        self.assertAlmostEqual(center_of(world, ball)[1], 1 - 9.81 / 18, delta=0.01)

    def test_a_motor_is_driven_in_degrees_in_place_of_its_keys(self):
        scene = floor()
        keys = {"keys": [[0, 0], [9, 900]]}
        scene.add("joint", name="axle", kind="hinge", body="crate", motor={"speed": keys})
        scene.set("simulate.in", ["crate", "axle"])
        world = scene.start()
        world.set_motor("axle", 90)
        world.step(30)
        self.assertAlmostEqual(world.joint("axle").coordinate, 45, delta=1)
        world.set_motor("axle", target=-20)
        world.step(30)
        self.assertAlmostEqual(world.joint("axle").coordinate, -20, delta=0.5)

    def test_a_collider_carries_what_lies_on_it_by_its_pose_or_by_its_points(self):
        world = floor().start()
        world.remove("crate")
        lift = world.add("collider", world.add("box", size=[1, 0.1, 1], center=[0, 0.5, 0]))
        tray = world.add("collider", world.add("grid", points=2, center=[3, 0.55, 0]))
        balls = [add_ball(world, [x, 0.6, 0]) for x in (0, 3)]
        first = world.frame[tray].points
        for frame in range(1, 31):
            world.move_collider(lift, [0, 0.5 + frame / 300, 0])
            world.move_collider(tray, points=first + np.array([0, frame / 300, 0]))
            world.step()
        assert_allclose(world.step(30)[lift].points.mean(axis=0), [0, 0.6, 0], atol=1e-9)
        assert_allclose([center_of(world, ball)[1] for ball in balls], 0.7, atol=2e-3)
        with self.assertRaisesRegex(rumple.InputError, "exact shape"):
            world.move_collider(lift, points=world.frame[lift].points)

    def test_a_state_holds_all_that_was_added_and_driven(self):
        for frames in (0, 4):
            world = floor().start()
            world.step(frames)
            gone = add_ball(world, [1, 1, 0])
            balls = [add_ball(world, [2, 1, 0], velocity=[1, 0, 0])]
            add_sheet(world, [1, 1.06, 0], pin={"points": [0]}, pin_to=gone)
            bar = world.add("collider", world.add("box", size=0.1, center=[-1, 1, 0]))
            world.move_collider(bar, [-1, 1.01, 0], [0, 0.1, 0, 1])
            world.step(3 * frames)
            flag = add_sheet(world, [-1, 1.07, 0], pin={"points": [0, 3]}, pin_to=bar)
            balls.append(add_ball(world, [2, 1, 0] if frames else [3, 1, 0]))
            world.add("joint", kind="distance", body=balls[0], other=balls[1])
            axle = world.add("joint", kind="hinge", body="crate")
            world.add("attach", body=flag, select={"points": [15]}, to=bar)
            keys = {"keys": [[0, [0, 0, 0]], [1, [0, 1, 0]]]}
            world.add("collider", world.add("transform", "box", translate=keys), offset=0.01)
            world.remove(gone)
            world.set_motor(axle, 50)
            world.step(frames)
            world.move_collider(bar, [-1.01, 1.02, 0])
            state = world.save()

            def outcome(own, bar=bar):
                own.step(3)
                own.move_collider(bar, [-1, 1, 0])
                return points_of(own.step(3))

            shown, wanted = points_of(world.frame), outcome(world)
            world.remove(flag)
            late = add_ball(world, [5, 1, 0])
            for again in (world, floor().start()):
                again.restore(state)
                self.assertNotIn(late, again)
                assert_array_equal(points_of(again.frame), shown)
                assert_array_equal(outcome(again), wanted)

    def test_a_state_whose_file_has_gone_is_refused(self):
        world = floor().start()
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "rag.obj")
            path.write_text("v 0 1 0\nv 1 1 0\nv 0 1 1\nf 1 2 3\n")
            rag = world.add("cloth", world.add("file", path=path))
            state = world.save()
        world.step(2)
        with self.assertRaises(rumple.Error):
            world.restore(state)
        self.assertEqual((world.step().number, rag in world), (3, True))

    def test_adding_and_removing_leaves_memory_flat(self):
        class Usage(ctypes.Structure):
            _fields_ = [("counts", ctypes.c_size_t * 10)]

        usage = ctypes.CDLL(None).mallinfo2
        usage.restype = Usage
        world = floor().start(threads=1)

        def memory_after(rounds):
            for number in range(rounds):
                ball = add_ball(world, [0, 0.25, 0])
                if number % 10 == 0:
                    world.add("joint", kind="ball", body=ball, other="crate")
                    world.step()
                world.remove(ball)
            gc.collect()
            counts = usage().counts
            return counts[4] + counts[7], len(gc.get_objects()), len(world.save())

        first = memory_after(200)
        last = memory_after(10_000)
        self.assertLess(last[0], first[0] + 50_000)
        self.assertLess(last[1], first[1] + 100)
        self.assertLess(last[2], first[2] + 1000)

    def test_a_node_names_its_attribute_or_group(self):
        scene = rumple.Scene()
        grids = [scene.add("grid", points=3, center=[x, 0, 0]) for x in (0, 2)]
        painted = [scene.add("attribute", grid, name="red", value="x") for grid in grids]
        self.assertEqual(painted, ["red", "red2"])
        for body in next(scene.run()).values():
            assert_allclose(body.attributes["red"], body.points[:, 0])
        world = floor().start()
        world.add("grid", name="square", points=3, center=[0, 1, 0])
        rag = world.add("cloth", world.add("attribute", "square", name="red", value=2))
        assert_allclose(world.frame[rag].attributes["red"], 2)
