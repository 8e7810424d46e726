"""Opens a stage, and lists the files that make it."""

import codecs
import re
from pathlib import Path

from answers import BadStageError
from pxr import Ar, Sdf, Usd, UsdUtils


def open_layer(path: str) -> Sdf.Layer:
    with Path(path).open("rb") as file:
        if file.read(3).startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            raise BadStageError("USD allows no byte order mark. Save it as UTF-8 without one")
    layer = Sdf.Layer.FindOrOpen(path)
    if not layer:
        raise BadStageError("OpenUSD cannot open it. Check that it is USD, and is complete")
    return layer


def open_stage(path: str) -> Usd.Stage:
    """OpenUSD only warns of a layer that it cannot open, and leaves that part of the scene out."""
    stage = Usd.Stage.Open(open_layer(path))
    for error in stage.GetCompositionErrors():
        cause = re.sub(r"\s+", " ", str(error)).strip(" .")
        raise BadStageError(f"{cause}. Put that file back, or mend what refers to it")
    return stage


def check_value_clips(prim: Usd.Prim) -> None:
    """Their layers are opened only once a value is asked for, and a missing one is passed over."""
    for name in prim.GetMetadata("clips") or {}:
        for asset in Usd.ClipsAPI(prim).ComputeClipAssetPaths(name):
            if not asset.resolvedPath or not Sdf.Layer.FindOrOpen(asset.resolvedPath):
                raise BadStageError(
                    f"{prim.GetPath()}: its value clip {asset.path} is missing. Put that file back"
                )


def files_of(path: str) -> tuple[list[str], list[str]]:
    """Its other layers, and its other assets. What is inside a .usdz counts as that file."""

    def on_disk(names: list[str]) -> list[str]:
        outer = {Ar.SplitPackageRelativePathOuter(name)[0] for name in names}
        return sorted(name for name in outer if Path(name).is_file() and Path(name) != Path(path))

    root = open_layer(path)
    layers, assets, _ = UsdUtils.ComputeAllDependencies(root.identifier)
    return on_disk([layer.realPath for layer in layers]), on_disk(assets)
