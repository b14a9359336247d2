"""Packs a workload with each peer, from the same files that holdall chose."""

import os
import shlex
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from timing import run


@dataclass
class Workload:
    name: str
    program: str
    arguments: list[str]
    options: tuple[str, ...] = ()  # of holdall pack
    repeats: int = 60


def make_root(bundle: dict) -> None:
    """Copies the originals of a bundle's files to ./root, with a launcher as the peers use."""
    for entry in bundle["files"] + bundle["links"]:
        if not entry["path"].startswith("/.holdall"):
            path = Path("root" + entry["path"])
            path.parent.mkdir(parents=True, exist_ok=True)
            if "target" in entry:
                path.symlink_to(entry["target"])
            else:
                shutil.copy2(entry["path"], path)
    paths = [file["path"] for file in bundle["files"]]
    loader = next(path for path in paths if "/ld-linux" in path)
    libraries = [Path(path) for path in paths if Path(path).match("lib*.so.*")]
    folders = ":".join(sorted({f"$here{path.parent}" for path in libraries}))
    script(
        "root/AppRun",
        f'here=$(cd "${{0%/*}}" && pwd)\nPYTHONHOME=$here/usr exec "$here{loader}" '
        f'--library-path "{folders}" "$here{bundle["entries"][0]["program"]}" "$@"',
    )


def script(path: str, text: str) -> None:
    Path(path).write_text(f"#!/bin/sh\n{text}\n")
    os.chmod(path, 0o755)


# Each gives the packed file and the command that starts it.
Packer = Callable[[Workload], tuple[str, list[str]]]


def makeself(workload: Workload) -> tuple[str, list[str]]:
    run(["makeself", "--quiet", "--zstd", "--complevel", 3, "root", "self", "x", "./AppRun"])
    # It hands its arguments to a shell once more.
    script("start-self", f"exec ./self --quiet -- {shlex.join(workload.arguments)}")
    return "self", ["./start-self"]


def squashfs(workload: Workload) -> tuple[str, list[str]]:
    run(["mksquashfs", "root", "image", "-quiet", "-comp", "zstd", "-Xcompression-level", 19])
    os.mkdir("mount")
    script(
        "start-image",
        'squashfuse_ll image mount || exit\nmount/AppRun "$@"\nstatus=$?\n'
        "fusermount3 -uz mount\nexit $status",
    )
    return "image", ["./start-image", *workload.arguments]


def apptainer(workload: Workload) -> tuple[str, list[str]]:
    run(["apptainer", "build", "sif", "root"])
    folders = sorted({str(path.parent)[4:] for path in Path("root").rglob("lib*.so.*")})
    search = f"LD_LIBRARY_PATH={':'.join(folders)}"
    start = ["apptainer", "--silent", "exec", "--userns", "--env", search, "sif", workload.program]
    return "sif", start + workload.arguments


def staticx(workload: Workload) -> tuple[str, list[str]]:
    run(["staticx", workload.program, "static"])
    return "static", ["./static", *workload.arguments]


def exodus(workload: Workload) -> tuple[str, list[str]]:
    library = [f"--add={path}" for path in Path("/usr/lib").glob("python3.*")]
    run(["exodus", *library * (workload.name == "Python"), "-o", "installer", workload.program])
    program = f"installed/bin/{Path(workload.program).name}"
    script("start-exodus", f'./installer "$PWD/installed" >/dev/null && exec {program} "$@"')
    return "installer", ["./start-exodus", *workload.arguments]


PEERS: dict[str, Packer] = {
    "makeself": makeself,
    "SquashFS": squashfs,
    "Apptainer": apptainer,
    "staticx": staticx,
    "exodus": exodus,
}
