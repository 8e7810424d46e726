"""The layers point one way."""

import re
import unittest
from pathlib import Path

ROOT = Path(__file__).parents[2]


class Layers(unittest.TestCase):
    def test_each_includes_only_those_above_it_in_the_manual(self):
        order = re.findall(r"^\| `(\w+)` \|", (ROOT / "docs/architecture.md").read_text(), re.M)
        self.assertEqual(set(order), {folder.name for folder in (ROOT / "src").iterdir()})
        for rank, layer in enumerate(order):
            for file in (ROOT / "src" / layer).rglob("*.[ch]*"):
                used = set(re.findall(r'^#include "(\w+)/', file.read_text(), re.M))
                self.assertEqual(used - set(order[: rank + 1]), set(), file)

    def test_public_headers_need_only_each_other_and_the_standard_library(self):
        for file in (ROOT / "include/rumple").iterdir():
            for name in re.findall(r"^#include (\S+)", file.read_text(), re.M):
                self.assertRegex(name, r"^<(rumple/\w+\.h|\w+)>$", file)
