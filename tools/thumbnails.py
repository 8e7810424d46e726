"""Draws a picture for the studio's start screen of each example that has none.

To draw one again, delete its file. Run this as `./rumple python tools/thumbnails.py`.
"""

import subprocess
import tempfile
from pathlib import Path

from PIL import Image

ROOT = Path(__file__).resolve().parents[1]
FOLDER = ROOT / "studio/src/files/thumbnails"
FRAME = 48  # By then, most examples have begun to do what they show.


def main() -> None:
    for example in sorted((ROOT / "examples").glob("*.json")):
        target = FOLDER / f"{example.stem}.webp"
        if target.exists():
            continue
        with tempfile.TemporaryDirectory() as scratch:
            picture = Path(scratch) / "picture.png"
            options = ["--frames", str(FRAME), "--size", "384x240", "-o", str(picture)]
            subprocess.run([ROOT / "build/rumple", "run", example, *options], check=True)
            Image.open(picture).save(target, quality=75, method=6)


if __name__ == "__main__":
    main()
