"""Sweeps, on real schedulers and worker processes on loopback."""

import csv
import json
import os
import subprocess
import sys
import time

import distributed
import numpy as np
import rumple
from PIL import Image
from support import InFolder, hanging

SMALL = {"size": (90, 60)}


class Sweeps(InFolder):
    def start(self, *arguments):
        quiet = os.environ | {"DASK_LOGGING__DISTRIBUTED": "critical"}
        command = [sys.executable, "-m", "dask", *arguments, "--host", "127.0.0.1"]
        command += ["--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        process = subprocess.Popen(command, env=quiet, stderr=subprocess.DEVNULL)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def test_it_outlives_a_worker_and_a_rerun_skips_what_is_done(self):
        contact = ["--scheduler-file", str(self.folder / "scheduler.json")]
        self.start("scheduler", "--port", "0", *contact)
        workers = [self.start("worker", "--no-nanny", "--nthreads", "1", *contact) for _ in "ab"]
        client = self.enterContext(
            distributed.Client(scheduler_file=contact[1], set_as_default=False)
        )
        client.wait_for_workers(2, timeout=120)

        scene = hanging()
        scene.add("file", name="sheet", path=self.write_sheet(), scale=0.01)
        scene.set("cloth.in", "sheet")
        scene.set("output", "simulate")
        away = self.folder / "away.obj"

        def lose_a_worker_and_the_file(row):
            if row["status"] == "done" and not away.exists():
                (self.folder / "sheet.obj").rename(away)
                while not all(client.processing().values()):
                    time.sleep(0.001)
                workers[0].kill()

        grid = {"cloth.density": [0.1, 0.2, 0.3, 0.4, -1], "simulate.quality": ["final", "draft"]}
        out = self.folder / "out"
        rows = rumple.sweep(scene, grid, out, client, on_row=lose_a_worker_and_the_file, **SMALL)
        self.assertIsNotNone(workers[0].wait())
        self.assertEqual([row["status"] for row in rows], ["done"] * 8 + ["failed"] * 2)
        self.assertIn("cloth.density: -1 is out of range", rows[8]["error"])

        away.rename(self.folder / "sheet.obj")
        scene.set("cloth.density", 0.3)
        scene.export(self.folder / "here.obj")
        there = (out / rows[4]["folder"] / "last.obj").read_bytes()
        self.assertEqual(there, (self.folder / "here.obj").read_bytes())
        with Image.open(out / "sheet.png") as sheet:
            self.assertEqual(sheet.width, 4 * 98 + 8)
            red = np.asarray(sheet).astype(int) @ [1, 0, -2] > 0
            self.assertGreater(red[:110].mean(), 0.02)

        (out / rows[1]["folder"] / "last.obj").unlink()
        again = rumple.sweep(scene, grid, out, client.scheduler.address, **SMALL)
        self.assertEqual([row["reused"] for row in again[:8]], [k != 1 for k in range(8)])
        self.write_sheet(scale=90)
        (changed,) = rumple.sweep(scene, [{"simulate.quality": "final"}], out, client, **SMALL)
        self.assertFalse(changed["reused"])

    def test_the_command_line_makes_a_cluster_of_its_own(self):
        hanging().save(self.folder / "a.json")
        variants = [
            {"cloth.fabric": "silk"},
            {"cloth.fabric": "=1+1"},
            {"simulate.method": "euler", "simulate.substeps": 1, "frames": 100},
        ]
        (self.folder / "list.json").write_text(json.dumps(variants))
        command = [sys.executable, "-m", "rumple.sweep", self.folder / "a.json", "-o", self.folder]
        run = subprocess.run(
            [*command, "--list", self.folder / "list.json"],
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual((run.returncode, len(run.stderr.splitlines())), (3, 4), run.stderr)
        with (self.folder / "table.csv").open(encoding="utf-8") as table:
            rows = list(csv.DictReader(table))
        self.assertEqual([row["cloth.fabric"] for row in rows], ["silk", "'=1+1", ""])
        self.assertGreater(float(rows[0]["kinetic"]), 0)
        self.assertIn("diverged", rows[2]["error"])
        again = subprocess.run(
            [*command, "--vary", "cloth.fabric=silk"], capture_output=True, text=True, check=True
        )
        self.assertIn("variant 0: done before", again.stderr)
