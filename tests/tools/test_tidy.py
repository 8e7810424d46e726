"""tools/tidy.py on a project of one file: what it remembers must never hide a finding."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROJECT = """
cmake_minimum_required(VERSION 3.25)
project(sample CXX)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_library(sample src/sample.cpp)
"""


class Tidy(unittest.TestCase):
    def test_checks_again_only_what_changed(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory(prefix="two words")))
        (folder / "src").mkdir()
        shutil.copy(ROOT / ".clang-tidy", folder)
        (folder / "CMakeLists.txt").write_text(PROJECT)
        (folder / "src/sample.cpp").write_text('#include "sample.h"\n')
        header = folder / "src/sample.h"
        header.write_text("int good_name();\n")

        def run(*command):
            return subprocess.run(command, cwd=folder, capture_output=True, text=True)

        def expect(status, text):
            run("ninja", "-C", "build").check_returncode()
            result = run(sys.executable, ROOT / "tools/tidy.py", "build")
            self.assertEqual(result.returncode, status, result.stdout + result.stderr)
            self.assertIn(text, result.stdout)

        run("cmake", "-G", "Ninja", "-B", "build").check_returncode()
        expect(0, "1 of 1")
        expect(0, "0 of 1")
        header.write_text("int BadName();\n")
        expect(1, "BadName")
        expect(1, "BadName")
