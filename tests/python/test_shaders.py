"""Every shader that the program compiles must also pass Tint, the compiler of Chromium's WebGPU.

Tint is stricter than wgpu's compiler, above all about barriers after a branch.
"""

import http.server
import json
import os
import queue
import shutil
import signal
import subprocess
import tempfile
import threading
import unittest
from pathlib import Path

from support import HERE, ROOT, RUMPLE, InFolder


def one_frame(*arguments):
    return [RUMPLE, "run", *arguments, "--frames", "1", "--device", "gpu"]


# Together these commands must reach every kernel.
SHOTS = {
    "cloth": one_frame("drape", "--set", "sheet.points=8"),
    "soft body": one_frame("jelly"),
    "tetrahedra": [ROOT / "build/tests/test_gpu", "--gtest_filter=*Tetrahedra*"],
    "rod": one_frame("knot"),
    "the other terms": one_frame(HERE / "terms.json"),
    "water": one_frame("ripples", "--set", "surface.points=12"),
    "noise and a picture": one_frame(HERE / "noise.json", "-o", "last.png", "--size", "32x24"),
}

CHROMIUM = [
    "chromium",
    "--headless",
    "--no-sandbox",  # It does not start as root or in a container, and the page is our own.
    "--disable-background-networking",
    "--disable-component-update",
    "--no-proxy-server",
    "--enable-unsafe-webgpu",
    "--use-webgpu-adapter=swiftshader",
]


def complaints_about(shaders):
    """For each name, Chromium's errors and warnings."""
    answers = queue.Queue()
    files = {
        "/": ("text/html", (HERE / "compile_shaders.html").read_bytes()),
        "/shaders": ("application/json", json.dumps(shaders).encode()),
    }

    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            kind, content = files.get(self.path, ("text/plain", b""))
            self.send_response(200)
            self.send_header("Content-Type", kind)
            self.end_headers()
            self.wfile.write(content)

        def do_POST(self):
            answers.put(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))

        def log_message(self, *_):
            pass

    with (
        http.server.ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server,
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile,
        subprocess.Popen(
            [*CHROMIUM, f"--user-data-dir={profile}", f"http://127.0.0.1:{server.server_port}/"],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        ) as browser,
    ):
        threading.Thread(target=server.serve_forever).start()
        try:
            return answers.get(timeout=600)
        finally:
            os.killpg(browser.pid, signal.SIGKILL)
            server.shutdown()


def kernel(declarations, body, threads=64):
    entry = f"@compute @workgroup_size({threads})"
    return f"{declarations}\n{entry} fn main(@builtin(local_invocation_index) k: u32) {{ {body} }}"


def buffers(count):
    binding = "@group(0) @binding({0}) var<storage, read_write> b{0}: array<u32>;"
    return "".join(binding.format(k) for k in range(count))


@unittest.skipUnless(shutil.which("chromium"), "needs chromium")
class Shaders(InFolder):
    def shaders_of(self, shot):
        kept = Path(tempfile.mkdtemp(dir=self.folder))
        tap = {"LD_PRELOAD": "./shader_tap.so", "TEST_SHADER_FOLDER": str(kept)}
        # LD_PRELOAD takes no path with a space.
        shutil.copy(ROOT / "build/tests/gpu/shims/shader_tap.so", kept)
        said = subprocess.run(
            SHOTS[shot],
            capture_output=True,
            text=True,
            env=os.environ | tap,
            cwd=kept,
            check=False,
        )
        shaders = {path.name: path.read_text() for path in kept.glob("*.wgsl")}
        # A shot that falls to the CPU has not shown all its kernels.
        with self.subTest(shot):
            self.assertEqual(said.returncode, 0, said.stderr)
            self.assertNotRegex(said.stderr, "took over|on the CPU")
            self.assertTrue(shaders)
        return shaders

    def test_every_shader_of_the_program_compiles(self):
        names = {}  # By source.
        for shot in SHOTS:
            for name, source in self.shaders_of(shot).items():
                names.setdefault(source, f"{shot}: {name}")
        shaders = {name: source for source, name in names.items()}
        complaints = complaints_about(shaders)
        self.assertEqual(complaints.keys(), shaders.keys(), complaints.get("browser"))
        refused = {name: shaders[name] for name in shaders if complaints[name]}
        if refused:
            kept = ROOT / "build/refused_shaders"
            kept.mkdir(exist_ok=True)
            for name, source in refused.items():
                (kept / name.split()[-1]).write_text(source)
            lines = [f"{name}: {complaints[name][0]}" for name in refused]
            self.fail("\n".join([f"{len(refused)} of {len(shaders)}, kept in {kept}:", *lines]))

    def test_what_only_wgpu_allows_is_refused(self):
        barrier = "if b0[0] > 0u { return; } workgroupBarrier();"
        shared = "var<workgroup> shared_words: array<u32, 4097>;"
        bad = {
            "uniform control flow": kernel(buffers(1), barrier),
            "storage buffers": kernel(buffers(9), "".join(f"b{k}[k] = 1u;" for k in range(9))),
            "workgroup storage": kernel(shared, "shared_words[k] = 1u;"),
            "exceeds the maximum": kernel("", "", threads=257),
        }
        complaints = complaints_about({**bad, "good": kernel(buffers(8), "b7[k] = 1u;", 256)})
        self.assertEqual(complaints.get("good"), [], complaints)
        for words in bad:
            self.assertIn(words, " ".join(complaints[words]))
