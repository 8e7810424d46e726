"""./rumple in a scratch checkout, with stand-ins for the installer, CMake, Ninja and curl."""

import hashlib
import os
import re
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]

# All that the launcher and the stand-ins may use of the real machine.
SYSTEM_TOOLS = [
    *("bash", "cat", "chmod", "cksum", "cp", "dirname", "find", "flock", "ln"),
    *("mkdir", "mv", "perl", "readlink", "rm", "sed", "sha256sum", "touch", "uname"),
]

INSTALLER = """
echo "${0##*/} $1" >>"$HOME/log"
while [[ $1 != --prefix ]]; do shift; done
[[ -e $2 || $2 == *" "* ]] && exit 1
mkdir -p "$2/bin"
cp "$HOME"/mocks/{cmake,ninja} "$2/bin"
cat  # Would swallow the program's input.
echo installing
[[ -p $HOME/gate ]] && read -r <"$HOME/gate"
[[ ! -e $HOME/install-fails ]]
"""
CMAKE = 'echo cmake >>"$HOME/log"; echo configuring'
NINJA = """
[[ $3 == -t ]] && exit
echo "ninja $3" >>"$HOME/log"
echo compiling
[[ $3 == rumple-fbx ]] && exec cp "$HOME/mocks/program" build/rumple-fbx
[[ ! -e $HOME/build-fails ]] && cp "$HOME/mocks/program" build/rumple
"""
PROGRAM = 'printf "%s\\n" "$$" "$PWD" "$PATH" "$@"; cat; exit "${STATUS:-0}"'
CURL = """
echo "curl ${*: -1}" >>"$HOME/log"
while [[ $1 != --output ]]; do shift; done
cp "$HOME/mocks/download" "$2"
"""
EVERYTHING = ["micromamba create", "cmake", "ninja rumple"]


def write_script(path, body):
    path.write_text(f"#!/usr/bin/env bash\n{body}\n")
    path.chmod(0o755)


class Launcher(unittest.TestCase):
    def setUp(self):
        self.scratch = Path(self.enterContext(tempfile.TemporaryDirectory())).resolve()
        self.bin = self.scratch / "bin"
        self.mocks = self.scratch / "mocks"
        self.bin.mkdir()
        self.mocks.mkdir()
        for tool in SYSTEM_TOOLS:
            if found := shutil.which(tool):
                (self.bin / tool).symlink_to(found)
        write_script(self.bin / "micromamba", INSTALLER)
        for name, body in {"cmake": CMAKE, "ninja": NINJA, "program": PROGRAM}.items():
            write_script(self.mocks / name, body)
        self.checkout = self.make_checkout("a user's checkout")

    def make_checkout(self, name):
        checkout = self.scratch / name
        shutil.copytree(ROOT / "tools", checkout / "tools")
        for file in ("rumple", "environment.yml", "CMakePresets.json"):
            shutil.copy(ROOT / file, checkout)
        (checkout / "src").mkdir()
        (checkout / "src/main.cpp").touch()
        return checkout

    def start(self, *arguments, launcher=None, **variables):
        process = subprocess.Popen(
            [launcher or self.checkout / "rumple", *arguments],
            cwd=self.mocks,
            env={"PATH": str(self.bin), "HOME": str(self.scratch), **variables},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )
        return self.enterContext(process)

    def launch(self, status=0, **options):
        """Runs the launcher to its end, and returns its messages."""
        process = self.start(**options)
        _, messages = process.communicate()
        self.assertEqual(process.returncode, status, messages)
        return messages

    def work_done(self):
        """What the stand-ins were asked to do since the last call."""
        log = self.scratch / "log"
        lines = log.read_text().splitlines() if log.exists() else []
        log.unlink(missing_ok=True)
        return lines

    def set_up(self):
        self.launch()
        self.assertEqual(self.work_done(), EVERYTHING)

    def start_held_in_install(self):
        os.mkfifo(self.scratch / "gate")
        process = self.start()
        self.assertIn("installing\n", iter(process.stderr.readline, ""))
        return process

    def add_package(self, checkout):
        with (checkout / "environment.yml").open("a") as file:
            file.write("  - zstd=1.5\n")

    def test_sets_up_then_becomes_the_program(self):
        process = self.start("run", "two words", "", STATUS="3")
        output, messages = process.communicate("input")
        expected = [str(process.pid), str(self.mocks), str(self.bin), "run", "two words", ""]
        self.assertEqual(output.split("\n"), [*expected, "input"])
        self.assertEqual(process.returncode, 3)
        self.assertRegex(messages, r"(?s)rumple: installing.*rumple: building")
        self.assertEqual(self.work_done(), EVERYTHING)

    def test_is_silent_and_idle_the_second_time_even_through_links(self):
        self.set_up()
        (self.bin / "near").symlink_to(f"../{self.checkout.name}/rumple")
        (self.scratch / "far").symlink_to(self.bin / "near")
        (self.scratch / "folder").symlink_to(self.checkout)
        for launcher in (None, self.scratch / "far", "../folder/rumple"):
            self.assertEqual(self.launch(launcher=launcher), "")
        self.assertEqual(self.work_done(), [])

    def test_builds_the_studio_only_once_it_is_asked_for_and_again_after_an_edit(self):
        self.set_up()
        for expected in ["micromamba create", "ninja rumple-studio"], []:
            self.start("studio").communicate()
            self.assertEqual(self.work_done(), expected)
        (self.checkout / "src/main.cpp").touch()
        self.launch()
        self.start("demo").communicate()
        self.assertEqual(self.work_done(), ["ninja rumple", "ninja rumple-studio"])

    def test_provides_openusd_and_assimp_only_once_they_are_asked_for(self):
        self.set_up()
        for part, work in (("usd", []), ("fbx", ["ninja rumple-fbx"])):
            for expected in ["micromamba create", *work], []:
                self.start(part, launcher=self.checkout / "tools/provide").communicate()
                self.assertEqual(self.work_done(), expected)
        self.assertEqual(self.launch(), "")

    def test_builds_again_after_an_edit_or_a_removal(self):
        self.set_up()
        source = self.checkout / "src/main.cpp"
        for change in (source.touch, source.unlink, (self.checkout / "build/rumple").unlink):
            change()
            self.launch()
            self.assertEqual(self.work_done(), ["ninja rumple"])

    def test_installs_again_for_a_new_package_but_not_for_a_comment(self):
        self.set_up()
        file = self.checkout / "environment.yml"
        file.write_text("# A remark.\n" + file.read_text())
        self.assertEqual(self.launch(), "")
        self.add_package(self.checkout)
        self.set_up()

    def test_sets_up_again_in_a_moved_checkout(self):
        self.set_up()
        self.checkout = self.checkout.rename(self.scratch / "moved")
        self.set_up()
        self.assertFalse((self.checkout / ".env/rumple").is_symlink())

    def test_leaves_another_checkouts_environment_alone(self):
        self.set_up()
        worktree = self.make_checkout("worktree")
        (worktree / ".env").symlink_to(self.checkout / ".env")
        self.add_package(worktree)
        self.assertIn("may not match", self.launch(launcher=worktree / "rumple"))
        self.assertEqual(self.work_done(), ["cmake", "ninja rumple"])

    def test_reports_a_failure_and_tries_again(self):
        for stage, message in (("install", "could not install"), ("build", "the build failed")):
            (self.scratch / f"{stage}-fails").touch()
            self.assertIn(message, self.launch(status=1))
            (self.scratch / f"{stage}-fails").unlink()
        self.launch()
        self.assertEqual(self.work_done(), ["micromamba create", *EVERYTHING, "ninja rumple"])

    def test_recovers_from_a_killed_install(self):
        process = self.start_held_in_install()
        os.killpg(process.pid, signal.SIGKILL)
        process.communicate()
        (self.scratch / "gate").unlink()
        self.work_done()
        self.set_up()

    def test_two_at_once_do_the_work_once(self):
        first = self.start_held_in_install()
        second = self.start()
        message = second.stderr.readline()
        (self.scratch / "gate").write_text("go\n")
        for process in (first, second):
            process.communicate()
            self.assertEqual(process.returncode, 0)
        self.assertIn("waiting", message)
        self.assertEqual(self.work_done(), EVERYTHING)

    @unittest.skipUnless(shutil.which("perl"), "needs perl")
    def test_two_at_once_without_flock(self):
        (self.bin / "flock").unlink(missing_ok=True)
        self.test_two_at_once_do_the_work_once()

    def test_uses_mamba_or_conda(self):
        installer = self.bin / "micromamba"
        for name in ("mamba", "conda"):
            installer = installer.rename(self.bin / name)
            self.add_package(self.checkout)
            self.launch()
            self.assertEqual(self.work_done()[0], f"{name} env")

    def offer_download(self):
        """Makes the stand-in for micromamba what curl fetches, and pins its checksum."""
        download = (self.bin / "micromamba").rename(self.mocks / "download")
        write_script(self.bin / "curl", CURL)
        script = self.checkout / "tools/environment.sh"
        checksum = hashlib.sha256(download.read_bytes()).hexdigest()
        script.write_text(re.sub(r"(?<==)[0-9a-f]{64}\b", checksum, script.read_text()))
        return download

    def test_fetches_micromamba_once(self):
        self.offer_download()
        self.launch()
        fetch, install, *_ = self.work_done()
        self.assertRegex(fetch, r"^curl https://github.com/mamba-org/.*/2\.9\.0-0/micromamba-")
        self.add_package(self.checkout)
        self.launch()
        self.assertEqual(self.work_done()[0], install)

    def test_never_runs_a_micromamba_with_another_checksum(self):
        write_script(self.offer_download(), 'echo ran >>"$HOME/log"')
        (self.checkout / ".env").mkdir()
        shutil.copy(self.mocks / "download", self.checkout / ".env/micromamba-2.9.0")
        self.assertIn("does not have the checksum", self.launch(status=1))
        self.assertEqual([line.split()[0] for line in self.work_done()], ["curl"])

    def test_says_in_one_line_what_to_install(self):
        (self.bin / "micromamba").unlink()
        advice = r"\Arumple: .*install micromamba, mamba or conda.*\n\Z"
        self.assertRegex(self.launch(status=1), advice)
        write_script(self.bin / "curl", CURL)
        write_script(self.mocks / "download", "echo Not the program")
        self.assertRegex(self.launch(status=1), advice)
        self.assertEqual(list(self.checkout.glob(".env/micromamba*")), [])
