"""The add-on's cases for the role Rod, which bake_in_blender.py runs."""

import bpy
import numpy as np
from blender_support import InBlend, added, cube, key, paint
from numpy.testing import assert_allclose

LINE = np.outer(np.linspace(0, 0.5, 8), (1, 0, 0))


def linked(name: str, data: bpy.types.ID) -> bpy.types.Object:
    obj = bpy.data.objects.new(name, data)
    bpy.context.scene.collection.objects.link(obj)
    bpy.context.view_layer.objects.active = obj
    obj.select_set(True)
    added(name, "ROD")
    obj.rumple.rod.radius, obj.rumple.rod.young = 0.004, 2e7
    return obj


def splines(count: int = 1) -> bpy.types.Object:
    """Level, and side by side."""
    curve = bpy.data.curves.new("Rope", "CURVE")
    curve.dimensions = "3D"
    for row in range(count):
        spline = curve.splines.new("POLY")
        spline.points.add(len(LINE) - 1)
        for point, (x, _, z) in zip(spline.points, LINE, strict=True):
            point.co = (x, 0.1 * row, z, 1)
    return linked("Rope", curve)


def loose_edges() -> bpy.types.Object:
    mesh = bpy.data.meshes.new("Wire")
    mesh.from_pydata(LINE.tolist(), [(k + 1, k) for k in range(len(LINE) - 1)], [])
    return linked("Wire", mesh)


def hair() -> bpy.types.Object:
    splines(3)
    bpy.ops.object.convert(target="CURVES")
    return added("Hair", "ROD")


def shown(obj: bpy.types.Object, frame: int) -> np.ndarray:
    bpy.context.scene.frame_set(frame)
    posed = obj.evaluated_get(bpy.context.evaluated_depsgraph_get())
    if obj.type == "CURVES":
        local = [each.vector for each in posed.data.attributes["position"].data]
    else:
        local = [each.co for each in posed.to_mesh().vertices]
    return np.array([posed.matrix_world @ point for point in local])


def lengths_of(strands: np.ndarray) -> np.ndarray:
    return np.linalg.norm(np.diff(strands, axis=-2), axis=-1).sum(axis=-1)


class Rods(InBlend):
    def test_hair_droops_from_roots_that_follow_their_parent(self) -> None:
        groom = hair()
        groom.parent = cube("Head", "NONE", rotation=(0, 0, 0.5))
        key(groom.parent, "location", {1: (0, 0, 0), 9: (0, 0.1, 0.05)})
        start, animated = (shown(groom, frame).reshape(3, -1, 3) for frame in (1, 9))
        self.assertEqual(len(self.bake()), 1)
        assert_allclose(shown(groom, 1).reshape(3, -1, 3), start, atol=1e-5)
        baked = shown(groom, 9).reshape(3, -1, 3)
        assert_allclose(baked[:, 0], animated[:, 0], atol=1e-5)
        self.assertLess(baked[:, -1, 2].max(), -0.1)
        assert_allclose(lengths_of(baked), 0.5, rtol=0.01)

    def test_hair_bakes_alike_twice_plays_when_opened_and_is_freed(self) -> None:
        groom = hair()

        def counts() -> list[int]:
            return [len(each) for each in (bpy.data.objects, bpy.data.meshes, bpy.data.node_groups)]

        before, start = counts(), shown(groom, 1)
        self.bake()
        baked = shown(groom, 9)
        self.assertGreater(abs(baked - start).max(), 0.1)
        self.bake()
        bpy.ops.wm.save_mainfile()
        bpy.ops.wm.revert_mainfile()
        groom = bpy.data.objects["Hair"]
        self.assertEqual(len(groom.modifiers), 1)
        assert_allclose(shown(groom, 9), baked, atol=1e-6)
        bpy.ops.rumple.free()
        self.assertEqual(counts(), before)
        assert_allclose(shown(groom, 9), start)

    def test_an_attribute_pins_hair_and_without_any_pin_it_falls(self) -> None:
        groom = hair()
        start = shown(groom, 1)
        groom.rumple.pin_roots = False
        self.bake()
        assert_allclose(shown(groom, 9) - start, [(0, 0, -9.81 / 18)] * 24, atol=0.03)
        groom.rumple.pin_group = "tips"
        self.assertRaisesRegex(RuntimeError, '"Hair" has no float attribute "tips"', self.bake)
        tips = groom.data.attributes.new("tips", "FLOAT", "POINT")
        tips.data.foreach_set("value", start[:, 0] > 0.49)
        self.bake()
        is_held = np.linalg.norm(shown(groom, 9) - start, axis=1) < 1e-5
        self.assertEqual(np.flatnonzero(is_held).tolist(), [7, 15, 23])

    def test_a_bevel_rides_on_its_curve(self) -> None:
        rope = splines()
        self.bake()
        middle = shown(rope, 9)
        self.assertLess(middle[-1, 2], -0.1)
        rope.data.bevel_depth = 0.01
        self.bake()
        rings = shown(rope, 9).reshape(len(LINE), -1, 3) - middle[:, None]
        assert_allclose(np.linalg.norm(rings, axis=2), 0.01, atol=1e-5)
        along = np.gradient(middle, axis=0) * (len(LINE) - 1) / 0.5
        assert_allclose(np.einsum("rkc,rc->rk", rings, along), 0, atol=2e-4)

    def test_a_bezier_circle_stays_closed_and_renders_at_its_own_resolution(self) -> None:
        bpy.ops.curve.primitive_bezier_circle_add(radius=0.2, location=(0, 0, 0.05))
        ring = added("Ring", "ROD")
        ring.rumple.rod.radius = 0.01
        ring.data.resolution_u, ring.data.render_resolution_u = 4, 8
        cube("Floor", "COLLIDER", size=2, location=(0, 0, -1))
        self.assertEqual(len(self.bake()), 1)
        assert_allclose(shown(ring, 9)[:, 2], [0.01] * 16, atol=0.003)
        ring.data.resolution_u = 8
        for modifier in ring.modifiers:
            modifier.show_viewport = modifier.show_render
        rendered = shown(ring, 9)
        assert_allclose(rendered[:, 2], [0.01] * 32, atol=0.003)
        assert_allclose(np.linalg.norm(rendered[:, :2], axis=1), 0.2, atol=0.002)

    def test_loose_edges_hang_from_their_pin_group(self) -> None:
        wire = loose_edges()
        paint(wire, "End", lambda point: point.x == 0)
        wire.rumple.pin_group = "End"
        self.bake()
        baked = shown(wire, 9)
        assert_allclose(baked[0], 0, atol=1e-5)
        self.assertLess(baked[-1, 2], -0.1)
        self.assertAlmostEqual(lengths_of(baked), 0.5, delta=0.005)

    def test_what_cannot_have_its_role_is_named(self) -> None:
        groom = hair()
        groom.rumple.role = "CLOTH"
        self.assertRaisesRegex(RuntimeError, '"Hair" is hair, and can only be a rod', self.bake)
        groom.rumple.role = "NONE"
        cube("Box", "ROD")
        self.assertRaisesRegex(RuntimeError, '"Box" has faces, and a rod is only edges', self.bake)
