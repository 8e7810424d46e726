"""Run by Blender: installs the add-on from an archive, and runs one class of these cases."""

import json
import subprocess
import sys
import unittest
from pathlib import Path

import bpy
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

sys.path.append(str(Path(__file__).parent))
from blender_support import InBlend, ball, cube, film, key, paint, pin, points, rig, sheet
from rods_in_blender import Rods, loose_edges  # noqa: F401  (Rods is found by its name.)

ARCHIVE, CASES = sys.argv[sys.argv.index("--") + 1 :]
FOUND = {}


def files_under(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


class Reading(InBlend):
    def test_a_turned_and_scaled_sheet_falls_on_a_sphere(self):
        cloth = sheet(cuts=12, location=(1, 2, 0.4), rotation=(0.1, 0, 0.7))
        cloth.scale = (-1.2, 0.8, 3)
        ball(location=(1, 2, 0), radius=0.15).scale = (2, 2, 2)
        self.scene.frame_end = 14
        start = points(cloth, 1)
        self.assertEqual(len(self.bake()), 1)
        shot = film(cloth)
        assert_allclose(shot[0], start, atol=1e-5)
        distances = np.linalg.norm(shot - (1, 2, 0), axis=2)
        self.assertGreater(distances.min(), 0.29)  # The facets are up to 5 mm inside the sphere.
        self.assertLess(distances[-1].min(), 0.31)
        self.assertLess(shot[-1, :, 2].min(), 0.1)

    def test_a_fall_has_the_units_gravity_range_and_rate(self):
        self.scene.frame_end, self.scene.frame_start = 108, 101
        self.scene.render.fps, self.scene.render.fps_base = 30, 1.5
        self.scene.unit_settings.scale_length = 0.01
        box = cube("Box", "RIGID", size=20)
        times = np.arange(8)[:, None] / 20
        for gravity, meant in (((0, 0, -9.81), (0, 0, -981)), ((100, 0, -162), (100, 0, -162))):
            self.scene.gravity = gravity
            self.bake()
            assert_allclose(film(box).mean(axis=1), times**2 / 2 * meant, atol=0.05)
        self.scene.use_gravity = False
        self.bake()
        assert_allclose(film(box).mean(axis=1), 0, atol=1e-4)

    def test_pins_follow_armatures_shape_keys_modifiers_and_parents(self):
        cloth = sheet(cuts=2)
        pin(cloth)
        cloth.shape_key_add()
        lifted = cloth.shape_key_add()
        for point in lifted.data:
            point.co.z += 0.1
        key(lifted, "value", {1: 0, 9: 1})
        key(rig(cloth), "rotation_euler", {1: (0, 0, 0), 9: (0.3, 0.4, 0)})
        cloth.modifiers.new("Finer", "SUBSURF").subdivision_type = "SIMPLE"
        cloth.parent = cube("Parent", "NONE", rotation=(0.5, 0, 0))
        cloth.parent.scale = (1, -0.7, 1.5)
        key(cloth.parent, "location", {1: (0, 0, 0), 9: (0.3, 0, 0)})
        animated = film(cloth)
        self.bake()
        apart = np.linalg.norm(film(cloth) - animated, axis=2).max(axis=0)
        self.assertEqual((len(apart), np.count_nonzero(apart < 1e-5)), (25, 5))
        self.assertGreater(apart.max(), 0.2)

    def test_a_fast_turn_is_read_between_frames(self):
        cloth = sheet(cuts=2)
        pin(cloth)
        key(cloth, "rotation_euler", {1: (0, 0, 0), 9: (0, 0, 4)})
        self.saved_scene()
        (cache,) = self.folder.glob("*_files/*.pc2")
        poses = np.fromfile(cache, "<f4", offset=32).reshape(-1, 9, 3)
        halfway = (poses[1:, 0] + poses[:-1, 0]) / 2
        assert_allclose(np.linalg.norm(halfway, axis=1), 0.5**0.5, atol=0.003)
        assert_allclose(poses[:: (len(poses) - 1) // 8], film(cloth), atol=1e-6)

    def test_a_mirror_turns_no_face_inward(self):
        balloon = ball(role="CLOTH")
        balloon.scale.x = -1
        balloon.rumple.cloth.fabric, balloon.rumple.cloth.pressure = "rubber", 300
        self.scene.use_gravity, self.scene.frame_end = False, 3
        self.assertEqual(len(self.bake()), 1)
        self.assertGreater(np.linalg.norm(points(balloon, 3), axis=1).mean(), 0.303)

    def test_loose_edges_are_seams(self):
        for is_subdivided in (False, True):
            self.start_afresh()
            cloth = sheet()
            corners = [(x, y, 0) for x in (-0.3, -0.1, 0.1, 0.3) for y in (0, 0.2)]
            cloth.data.clear_geometry()
            cloth.data.from_pydata(corners, [(2, 4), (3, 5)], [(0, 2, 3, 1), (4, 6, 7, 5)])
            if is_subdivided:
                cloth.modifiers.new("Finer", "SUBSURF").subdivision_type = "SIMPLE"
            cloth.rumple.cloth.sewing_time = 0.2
            self.assertEqual(len(self.bake()), 2)  # The file is not saved.
            sewn = points(cloth, 9)
            assert_allclose(sewn[[2, 3]], sewn[[4, 5]], atol=2e-3)
            self.assertLess(np.ptp(sewn[:, 2]), 0.02)  # No point of a thread is left behind.

    def test_every_role_meets_a_collider_that_is_disabled_in_viewports(self):
        floor = cube("Floor", "COLLIDER", size=4, location=(0, 0, -2))
        hidden = bpy.data.collections.new("Proxies")
        self.scene.collection.children.link(hidden)
        self.scene.collection.objects.unlink(floor)
        hidden.objects.link(floor)
        bpy.ops.object.text_add(location=(0, 5, 0))
        bpy.context.object.rumple.role = "COLLIDER"
        bodies = [
            sheet(size=0.3, location=(-1, 0, 0.05)),
            cube("Jelly", "SOFT"),
            cube("Box", "RIGID"),
        ]
        bodies[1].location, bodies[2].location = (0, 0, 0.15), (1, 0, 0.15)
        bodies[1].rumple.soft.cell = 0.1
        floor.hide_viewport = hidden.hide_viewport = True
        floor.location.z = -2.02
        self.bake()
        assert_allclose([points(each, 9)[:, 2].min() for each in bodies], -0.02, atol=0.005)
        self.assertEqual((floor.hide_viewport, floor.users_collection), (True, (hidden,)))

    def test_a_collider_that_keys_hide_still_moves(self):
        cloth, prop = sheet(size=0.3, location=(0, 0, 0.21)), cube("Lift", "COLLIDER", size=0.4)
        key(prop, "location", {1: (0, 0, 0), 9: (0, 0, 0.1)})
        key(prop, "hide_viewport", {1: False, 3: True})
        self.bake()
        assert_allclose(points(cloth, 9)[:, 2], 0.3, atol=0.005)
        self.assertTrue(prop.hide_viewport)

    def test_a_garment_that_fits_the_rest_pose_eases_from_it(self):
        body = cube("Body", "COLLIDER", size=1, location=(0, 0, -0.5))
        bone = rig(body)
        cloth = sheet(size=0.5, location=(0, 0, 0.01))
        self.assertNotIn("rest pose", self.bake()[0])
        bone.rotation_euler.x = 0.2  # One half rises through the cloth.
        self.assertIn("rest pose", self.bake()[0])
        heights = film(cloth) @ (0, -np.sin(0.2), np.cos(0.2))
        assert_allclose(heights, 0, atol=0.005)
        self.assertEqual(bpy.data.armatures[0].pose_position, "POSE")
        self.scene.rumple.begin = "FIRST"
        self.assertIn("crosses", self.bake()[0])

    def test_a_render_with_a_finer_mesh_follows_the_bake(self):
        cloth = sheet(cuts=2)
        finer = cloth.modifiers.new("Finer", "SUBSURF")
        self.bake()
        shown = points(cloth, 9)
        self.assertEqual((finer.levels, finer.render_levels), (1, 2))
        finer.levels = 2
        for modifier in cloth.modifiers:
            modifier.show_viewport = modifier.show_render
        rendered = points(cloth, 9)
        self.assertEqual((len(shown), len(rendered)), (25, 81))
        self.assertLess(shown[:, 2].max(), -0.5)
        assert_allclose(rendered[:, 2], shown[:, 2].mean(), atol=1e-4)

    def test_remapped_time_plays_what_was_baked(self):
        box = cube("Box", "RIGID")
        self.bake()
        plain = film(box)
        self.scene.render.frame_map_old = 50
        self.bake()
        assert_allclose(film(box), plain, atol=1e-5)


class Settings(InBlend):
    def test_each_parameter_of_the_program_has_a_property(self):
        program = sys.modules["rumple_blender.program"].find_program()
        nodes = json.loads(subprocess.check_output([program, "nodes", "--json"]))
        obj = sheet()
        for node_type in ("cloth", "soft", "rigid", "collider", "rod", "simulate", "wind"):
            owner = obj if hasattr(obj.rumple, node_type) else self.scene
            made = getattr(owner.rumple, node_type).bl_rna.properties
            for name, facts in nodes[node_type]["parameters"].items():
                if facts["type"] != "group" and name not in ("pin", "seams", "gravity", "tear"):
                    self.assertIn(made[name.replace(".", "_")].description, facts["help"])

    def test_every_paintable_parameter_can_be_painted(self):
        bodies = [sheet(), cube("Jelly", "SOFT"), cube("Box", "RIGID"), cube("Prop", "COLLIDER")]
        bodies.append(loose_edges())
        bodies[1].rumple.soft.cell = 0.1
        count = 0
        for number, obj in enumerate(bodies):
            obj.location.x = 2 * number
            paint(obj, "left", lambda point: point.x < 0.05)
            values = getattr(obj.rumple, obj.rumple.role.lower())
            for name in values.bl_rna.properties.keys():  # noqa: SIM118
                if name.endswith("_group"):
                    setattr(values, name, "left")
                    count += 1
        self.scene.frame_end = 1
        self.bake()
        self.assertEqual(json.dumps(self.saved_scene()).count('"attribute"'), count)
        self.assertGreater(count, 20)

    def test_a_value_of_a_fabric_starts_from_the_fabric(self):
        values = sheet().rumple.cloth
        values.fabric, values.use_stretch, values.density = "denim", True, 1
        self.assertEqual((*values.stretch, *values.stretch_painted), (8000, 5000) * 2)
        self.assertEqual((values.use_density, values.density, values.use_bend), (True, 1, False))

    def test_a_group_blends_two_values(self):
        cloth = sheet()
        held = paint(cloth, "left", lambda point: point.x < 0)
        values = cloth.rumple.cloth
        values.max_distance, values.max_distance_painted = 5, 0.01
        values.max_distance_group, values.thickness = "left", 1e-6
        self.bake()
        fallen = -points(cloth, 9)[:, 2]
        self.assertLess(fallen[held].max(), 0.0105)
        self.assertGreater(fallen.max(), 0.2)

    def test_keys_reach_plain_and_painted_parameters(self):
        cloth = sheet()
        pins = pin(cloth)
        key(cloth.rumple.cloth, "pin_weight", {4: 1, 7: 0})
        key(cloth.rumple.cloth, "friction", {3: 0.5, 4: 0.25})
        self.scene.frame_end = 12
        (node,) = [each for each in self.saved_scene()["nodes"].values() if each["type"] == "cloth"]
        self.assertEqual(node["friction"], {"keys": [[2 / 24, 0.5], [3 / 24, 0.25]]})
        self.bake()
        assert_allclose(points(cloth, 4)[pins, 2], 0, atol=1e-5)
        self.assertLess(points(cloth, 12)[pins, 2].max(), -0.1)

    def test_long_keys_on_paint_fit_in_a_formula(self):
        cloth = sheet(cuts=1)
        pins = pin(cloth)
        key(cloth.rumple.cloth, "pin_weight", {1: 1, 500: 0.5})
        self.scene.frame_end = 500
        self.scene.rumple.simulate.drag = 5
        self.bake()
        # At 0.5, a pin's own weight hangs it by 1 cm. Each bears half of the quad, whose two
        # triangles give one pin a third of its mass, and the other a sixth.
        assert_allclose(points(cloth, 500)[pins, 2].mean(), -0.01 * (3 / 2 + 6 / 2) / 2, rtol=0.1)

    def test_pins_ride_on_an_object_and_another_is_the_rest_shape(self):
        cloth, bar = sheet(), cube("Bar", "COLLIDER", location=(0, 0.5, 0.15))
        key(bar, "location", {1: (0, 0.5, 0.15), 9: (0, 0.5, 0.35)})
        pins = pin(cloth, lambda point: point.y > 0.49 and abs(point.x) < 0.01)
        cloth.rumple.cloth.pin_to = bar
        cloth.rumple.cloth.rest = sheet("Small", "NONE", size=0.9)
        self.bake()
        end = points(cloth, 9)
        assert_allclose(end[pins], [(0, 0.5, 0.2)], atol=1e-3)
        assert_allclose(np.linalg.norm(end[12] - end[17]), 0.225, rtol=0.03)

    def test_wind_blows_along_the_axes_of_blender(self):
        cloth = sheet(rotation=(np.pi / 2, 0, 0))
        self.scene.use_gravity = False
        self.scene.rumple.use_wind, self.scene.rumple.wind.velocity = True, (0, 2, 0)
        self.bake()
        self.assertGreater(points(cloth, 9)[:, 1].min(), 0.2)

    def test_messages_have_the_names_and_frames_of_blender(self):
        self.scene.frame_end, self.scene.frame_start = 25, 21
        cloth = sheet('frame 3 "a"/b', cuts=8, location=(0, 0, 0.1))
        prop = ball("%s\\1 é")
        said = self.bake()
        self.assertIn(f'"{cloth.name}" crosses "{prop.name}"', said[0])
        self.assertRegex(said[1], r"^frames? 2[1-5]\b")
        cloth.rumple.cloth.uv_scale = 0
        with self.assertRaisesRegex(RuntimeError, f'^Error: "{cloth.name}", UV Scale: '):
            self.bake()

    def test_what_cannot_work_gets_a_warning(self):
        cloth = sheet()
        cloth.scale.z = 0
        pin(cloth, lambda _: False)
        unpinned, flat, _ = self.bake()
        self.assertIn('"Sheet": no vertex has any weight', unpinned)
        self.assertIn('"Sheet": its scale of 0', flat)

    def test_an_excluded_object_is_left_out_and_keeps_its_result(self):
        box, _ = cube("Box", "RIGID"), cube("Other", "RIGID", location=(1, 0, 0))
        self.bake()
        baked = points(box, 9)
        self.scene.collection.children.link(bpy.data.collections.new("Later"))
        self.scene.collection.objects.unlink(box)
        bpy.data.collections["Later"].objects.link(box)
        later = bpy.context.view_layer.layer_collection.children["Later"]
        later.exclude = True
        self.assertIn('"Box" is left out', self.bake()[0])
        later.exclude = False
        assert_array_equal(points(box, 9), baked)

    def test_faults_are_explained_and_leave_the_scene_as_it_was(self):
        self.assertRaisesRegex(RuntimeError, "Nothing moves", self.bake)
        cloth = sheet()
        self.bake()
        baked = film(cloth)
        cloth.rumple.pin_group = "gone"
        self.assertRaisesRegex(RuntimeError, '"Sheet" has no vertex group "gone"', self.bake)
        cloth.rumple.pin_group = ""
        row = cube("Row", "COLLIDER", location=(3, 0, 0))
        key(row.modifiers.new("Array", "ARRAY"), "count", {4: 1, 5: 2})
        self.scene.frame_set(7)
        self.assertRaisesRegex(RuntimeError, '"Row" has 16 vertices at frame 5', self.bake)
        self.assertEqual(self.scene.frame_current, 7)
        assert_array_equal(film(cloth), baked)


class Keeping(InBlend):
    def test_names_stay_text(self):
        names = [
            "../../up",
            "A",
            "a",
            "--set x",
            "$(touch x) `y`;",
            "a.0",
            "é",
            "è",
            "sim",
            "#",
            ".",
        ]
        boxes = [cube(name, "RIGID", location=(k, 0, 0)) for k, name in enumerate(names)]
        self.scene.name = "../.."
        self.bake()
        centres = np.array([points(box, 9).mean(axis=0) for box in boxes])
        assert_allclose(centres, [(k, 0, -9.81 / 18) for k in range(len(names))], atol=1e-3)
        self.assertEqual(len(list(self.folder.glob("take #2_rumple/*/*.pc2"))), len(names))
        self.assertEqual(len(list(self.folder.iterdir())), 2)

    def test_a_second_bake_is_not_fed_the_first(self):
        cloth = sheet()
        pin(cloth)
        self.bake()
        first = film(cloth)
        cloth.modifiers[0].name = "Mine now"
        thick = cloth.modifiers.new("Thick", "SOLIDIFY")
        self.assertIn("8 frames from the cache", self.bake()[-1])
        self.assertEqual([each.type for each in cloth.modifiers], ["MESH_CACHE", "SOLIDIFY"])
        self.assertTrue(thick.show_viewport)
        thick.show_viewport = False
        assert_array_equal(film(cloth), first)

    def test_freeing_removes_what_was_added_and_nothing_else(self):
        cloth = sheet()
        cloth.modifiers.new("Rumple", "MESH_CACHE")
        start, before = points(cloth, 1), files_under(self.folder)
        self.bake()
        assert_array_equal([vertex.co for vertex in cloth.data.vertices], start)
        cloth.name = "Renamed"
        bpy.ops.rumple.free()
        self.assertEqual(files_under(self.folder), before)
        self.assertEqual([(each.name, each.filepath) for each in cloth.modifiers], [("Rumple", "")])
        assert_array_equal(points(cloth, 9), start)
        self.bake()
        (folder,) = self.folder.glob("*_rumple/*")
        (folder / "approved.pc2").touch()
        bpy.ops.rumple.free()
        self.assertEqual(files_under(folder), ["approved.pc2"])

    def test_a_file_that_is_saved_anew_spares_the_old_bake(self):
        sheet()
        self.bake()
        old = files_under(self.folder / "take #2_rumple")
        bpy.ops.wm.save_as_mainfile(filepath=str(self.folder / "take 3.blend"))
        bpy.ops.rumple.free()
        self.assertEqual(files_under(self.folder / "take #2_rumple"), old)

    def test_an_object_that_loses_its_role_loses_its_result(self):
        box, _ = cube("Box", "RIGID"), cube("Other", "RIGID", location=(1, 0, 0))
        self.bake()
        box.rumple.role = "COLLIDER"
        self.bake()
        self.assertEqual(len(box.modifiers), 0)
        self.assertEqual(len(list(self.folder.glob("*_rumple/*/*.pc2"))), 1)

    def test_a_bake_that_was_stopped_goes_on(self):
        cloth = sheet(cuts=8)
        pin(cloth)
        self.scene.frame_end = 2000
        work = sys.modules["rumple_blender.baking"].bake(bpy.context, [], patience=1)
        next(step for step in work if step.task == "Simulating" and step.done == 12)
        work.close()
        self.assertEqual(len(cloth.modifiers), 0)
        self.assertEqual(list(self.folder.rglob("*result.pc2")), [])
        self.scene.frame_end = 13
        self.assertIn("12 frames from the cache", self.bake()[-1])

    def test_a_saved_scene_runs_elsewhere_and_its_cache_comes_back(self):
        cloth = sheet(location=(0, 0, 0.4))
        key(ball(), "location", {1: (0, 0, 0), 9: (0.1, 0, 0)})
        self.saved_scene()
        program = sys.modules["rumple_blender.program"].find_program()
        cache = sys.modules["rumple_blender.folders"].folder_of(self.scene) / "cache"
        command = [program, "run", self.folder / "farm #1.json", "--cache", cache]
        subprocess.run(command, check=True, capture_output=True)
        self.assertEqual(len(cloth.modifiers), 0)
        self.assertIn("8 frames from the cache", self.bake()[-1])

    def test_the_program_can_be_chosen_and_settings_outlast_a_wrong_one(self):
        cloth = sheet()
        cloth.rumple.cloth.fabric = "silk"
        preferences = bpy.context.preferences.addons["rumple_blender"].preferences
        (self.folder / "other").symlink_to(sys.modules["rumple_blender.program"].find_program())
        self.addCleanup(setattr, preferences, "program", "")
        preferences.program = str(self.folder / "none")
        self.assertRaisesRegex(RuntimeError, "none is not a program", self.bake)
        preferences.program = str(self.folder / "other")
        self.assertEqual(cloth.rumple.cloth.fabric, "silk")
        self.bake()


class Sending(InBlend):
    def test_a_bake_comes_along_when_its_file_is_first_saved(self):
        self.start_afresh()
        cloth = sheet(rotation=(0.2, 0, 0))
        self.assertIn("until you save", self.bake()[0])
        FOUND["points"] = points(cloth, 9).tolist()
        self.assertLess(np.max(FOUND["points"], axis=0)[2], -0.3)
        sent = Path(ARCHIVE).with_name("sent")
        sent.mkdir()
        bpy.ops.wm.save_as_mainfile(filepath=str(sent / "shot.blend"))
        self.assertEqual(
            sorted(each.name for each in sent.iterdir()), ["shot.blend", "shot_rumple"]
        )


bpy.ops.preferences.addon_install(filepath=ARCHIVE)
bpy.ops.preferences.addon_enable(module="rumple_blender")
outcome = unittest.TestResult()
unittest.defaultTestLoader.loadTestsFromName(CASES, sys.modules[__name__]).run(outcome)
faults = [f"{case}\n{trace}" for case, trace in outcome.errors + outcome.failures]
print("FOUND" + json.dumps({**FOUND, "count": outcome.testsRun, "faults": faults}))
