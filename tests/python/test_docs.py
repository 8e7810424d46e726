"""The manual's commands, scenes, scripts and links."""

import os
import re
import shutil
import subprocess
import sys

import rumple
from support import ROOT, RUMPLE, InFolder

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
CASES = ROOT / "tests/fuzz/cases"
# The reader's own files, which the pages name.
STAND_INS = {
    "jello.w": "good.w",
    "scene_03_arch.cfg": "good.cfg",
    "SimuNet_SavedGraph.json": "good-simunet.json",
}
# Shots and checks are cut short, and a studio is stopped once it has printed its address.
LAUNCHER = f"""#!/usr/bin/env bash
case $1 in
    python) shift; exec '{sys.executable}' "$@" ;;
    verify) exec '{RUMPLE}' "$@" --help ;;
    run | demo) [[ $* == *--size* ]] || set -- "$@" --size 48x32; set -- "$@" $SHORT ;;
esac
[[ $1 == studio || $1 == demo ]] || exec '{RUMPLE}' "$@"
exec 3< <(XDG_STATE_HOME=$PWD exec '{RUMPLE}' "$@" --no-browser)
while read -r line <&3; do
    [[ $line == http://* ]] && exec kill $!
done
wait $!
"""


def blocks_of(page, language):
    return re.findall(rf"^```{language}( \S+)?\n(.*?)^```", page.read_text(), re.S | re.M)


class Manual(InFolder):
    def test_its_commands_and_scripts_run(self):
        (self.folder / "rumple").write_text(LAUNCHER)
        (self.folder / "rumple").chmod(0o755)
        (self.folder / "my_script.py").write_text("import rumple")
        for name, case in STAND_INS.items():
            shutil.copy(CASES / case, self.folder / name)
        own = {**os.environ, "PYTHONPATH": str(ROOT / "build/python")}
        for page in PAGES:
            for name, text in blocks_of(page, "json"):
                if name:
                    (self.folder / name.strip()).write_text(text)
            lines = [line for _, text in blocks_of(page, "sh") for line in text.splitlines()]
            commands = [
                ["bash", "-c", line]
                for line in lines
                if line.startswith("./rumple") and (".mp4" not in line or shutil.which("ffmpeg"))
            ]
            commands += [[sys.executable, "-c", text] for _, text in blocks_of(page, "python")]
            own["SHORT"] = "" if page.name == "first-shot.md" else "--frames 2"
            for command in commands:
                with self.subTest(page=page.name, command=command[-1][:80]):
                    run = subprocess.run(
                        command,
                        cwd=self.folder,
                        env=own,
                        capture_output=True,
                        text=True,
                        check=False,
                    )
                    self.assertEqual(run.returncode, 0, run.stderr)

    def test_its_scenes_have_real_nodes_and_parameters(self):
        for page in PAGES:
            for _, text in blocks_of(page, "json"):
                body = text if '"nodes"' in text else f'"nodes": {{{text}}}'
                with self.subTest(page=page.name, scene=text[:80]):
                    scene = rumple.Scene.from_json(body if body[0] == "{" else f"{{{body}}}")
                    for name, node in scene.nodes.items():
                        scene.set(f"{name}.type", node["type"])

    def test_its_program_is_the_one_that_is_built(self):
        _, program = blocks_of(ROOT / "docs/library.md", "cpp")[0]
        self.assertIn(program, (ROOT / "packaging/embedding/flag.cpp").read_text())

    def test_its_added_energy_is_the_one_that_is_built(self):
        source = (ROOT / "tests/graph/added_energy_test.cpp").read_text()
        blocks = [text for _, text in blocks_of(ROOT / "docs/architecture.md", "cpp")]
        self.assertEqual(sum("Hover" in text and text in source for text in blocks), 2)

    def test_its_links_lead_somewhere(self):
        for page in PAGES:
            prose = re.sub(r"^```.*?^```", "", page.read_text(), flags=re.S | re.M)
            for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
                target = page.parent / path if path else page
                self.assertTrue(target.exists(), f"{page.name}: {path}")
                if anchor:
                    headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
                    anchors = [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
                    self.assertIn(anchor, anchors, page.name)
