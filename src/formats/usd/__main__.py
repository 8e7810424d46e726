"""Rumple's work with OpenUSD. The arguments are the file's name for messages, and one of these:

greet                  Answers, to show that OpenUSD is there.
convert TEXT BINARY    Saves a .usda as a .usdc.
list PATH              Answers with the stage's layers, and its textures.
read PATH LIMITS       Answers with the mesh, and goes on as `play`.
play PATH LIMITS       Answers each time and weight that it is sent with the points then.
"""

import os
import re
import resource
import struct
import sys

os.environ["OPENBLAS_NUM_THREADS"] = "1"  # Idle ones would spin on the solver's cores.

try:
    import numpy as np
    from answers import Answer, BadStageError, array, each, named_arrays, send, text
    from layers import files_of
    from pxr import Sdf, Tf
    from stage_mesh import StageMesh
    from surfaces import Budget
except ImportError as missing:
    said = os.fsencode(f"{sys.argv[1]}: needs OpenUSD, but in {sys.executable}: {missing}")
    os.write(0, struct.pack("=BQ", 2, len(said)) + said)  # As `send` would, with BAD_SYSTEM.
    sys.exit()


def describe(mesh: StageMesh) -> bytes:
    """A MeshDraft, and then the rest that read_usd takes."""
    surface = mesh.shape.surface
    duration = struct.pack("=?d", True, mesh.duration) if mesh.duration else b"\0"
    return b"".join(
        [
            array(mesh.points_at(0, weight=0 if mesh.duration else 1), np.float64),
            array(np.append(0, np.cumsum(surface.counts)), np.uint32),
            array(surface.corners, np.uint32),
            array(surface.uvs, np.float64),
            array(surface.corner_uvs, np.uint32),  # -1 becomes no_index.
            array(np.append(0, np.cumsum(surface.curve_counts)), np.uint32),
            array(surface.curve_points, np.uint32),
            each([], text),  # The warnings go apart, for MeshDraft::warn.
            named_arrays(surface.attributes, np.float64),
            named_arrays(surface.groups, np.uint32),
            array(np.flatnonzero(surface.mirrored), np.uint32),
            each(mesh.warnings, text),
            duration,
            struct.pack("=?d?", mesh.has_skins, mesh.unit, mesh.z_up),
        ]
    )


def play(path: str, limits: str, describes: bool) -> None:
    mesh = StageMesh(path, Budget(*map(int, limits.split())))
    if describes:
        send(Answer.DONE, describe(mesh))
    request = struct.Struct("=dd")
    while asked := sys.stdin.buffer.read(request.size):
        send(Answer.DONE, array(mesh.points_at(*request.unpack(asked)), np.float64))


def limit_memory() -> None:
    """To half of the machine's. OpenUSD believes the counts in a damaged file, and fills them."""
    half = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") // 2
    present, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    if present == resource.RLIM_INFINITY or present > half:
        resource.setrlimit(resource.RLIMIT_DATA, (half, ceiling))


def work(job: str, *arguments: str) -> None:
    if job != "convert":
        limit_memory()
    if job in ("read", "play"):
        play(arguments[0], arguments[1], describes=job == "read")
    elif job == "list":
        send(Answer.DONE, b"".join(each(files, text) for files in files_of(arguments[0])))
    else:
        if job == "convert":
            Sdf.Layer.FindOrOpen(arguments[0]).Export(arguments[1])
        send(Answer.DONE, b"")


def cause_of(error: Tf.ErrorException) -> str:
    """The first of its errors, on one line, and without the C++ type of its grammar's rule."""
    line = re.sub(r"\s+", " ", error.args[0].commentary).strip(" .")
    return re.sub(r"parse error matching .*?(?= at '|$)", "parse error", line)[:400]


def main(name: str, job: str, *arguments: str) -> None:
    try:
        with np.errstate(all="ignore"):  # What comes out is checked for being finite.
            work(job, *arguments)
        return
    except BadStageError as error:
        problem = str(error)
    except MemoryError:
        problem = "needs over half of this machine's memory. Export less of it"
    except OSError as error:
        problem = f"cannot read: {error.strerror}. Check the file's permissions"
    except Tf.ErrorException as error:
        problem = (
            f"OpenUSD cannot write it: {cause_of(error)}. Check that TMPDIR has room"
            if job == "convert"
            else f"OpenUSD cannot read it: {cause_of(error)}. Check that it is USD, and is complete"
        )
    except (ArithmeticError, LookupError, TypeError, ValueError) as error:
        problem = f"holds a value that USD's schemas do not allow ({error}). Try usdchecker on it"
    send(Answer.BAD_INPUT, f"{name}: {problem}".encode(errors="surrogateescape"))


main(*sys.argv[1:])
