"""The contact sheet: each variant's last frame, over its values."""

import io
import math
import textwrap
from dataclasses import dataclass
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

WIDEST = 8000  # Pixels. A sheet that would be wider has smaller tiles.
LINE, GAP = 18, 8  # Pixels.


@dataclass(frozen=True)
class Tile:
    picture: Path | None
    labels: list[str]
    error: str


def contact_sheet(tiles: list[Tile], size: tuple[int, int]) -> bytes:
    """As a PNG."""
    columns = len(tiles) if len(tiles) <= 4 else math.ceil(math.sqrt(len(tiles)))
    width = max(min(size[0], WIDEST // columns - GAP), 1)
    height = max(size[1] * width // size[0], 1)
    whole = height + LINE * max(len(tile.labels) for tile in tiles) + GAP
    rows = math.ceil(len(tiles) / columns)
    sheet = Image.new("RGB", (columns * (width + GAP) + GAP, rows * (whole + GAP) + GAP), "#202329")
    font = ImageFont.load_default(13)
    for index, tile in enumerate(tiles):
        cell = Image.new("RGB", (width, whole), "#2d3139")
        draw = ImageDraw.Draw(cell)
        if tile.picture:
            with Image.open(tile.picture) as picture:
                cell.paste(picture.resize((width, height)))
        lines = textwrap.wrap(tile.error, max(width // 7, 1))[: height // LINE]
        draw.multiline_text((GAP, GAP), "\n".join(lines), "#ff9c8a", font)
        for line, label in enumerate(tile.labels):
            draw.text(
                (GAP, height + 4 + LINE * line), " ".join(label.split())[:200], "#e6e8ec", font
            )
        row, column = divmod(index, columns)
        sheet.paste(cell, (GAP + column * (width + GAP), GAP + row * (whole + GAP)))
    data = io.BytesIO()
    sheet.save(data, "PNG")
    return data.getvalue()
