"""From one version of a bundle to the next: a patch, beside zstd, rsync and zsync."""

import contextlib
import filecmp
import os
import random
import re
import shutil
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path

import large
from timing import Case, Failure, compare, remove, run

WAYS = ("holdall patch", "zstd --patch-from", "rsync", "zsync")
ADDRESS = "127.0.0.1:18517"
LIBRARIES = Path("/usr/lib/x86_64-linux-gnu")

# Each writes that version of its files, and gives the arguments of `pack`.
Change = Callable[[int], list[str]]


def script(python: Path) -> Change:
    def write(version: int) -> list[str]:
        large.write_job(python, version)
        return ["./job.py"]

    return write


def library_with_insertion(version: int) -> list[str]:
    content = next(LIBRARIES.glob("libLLVM-*.so.1")).read_bytes()
    middle = len(content) // 2
    inserted = random.randbytes(1_000_000) if version == 2 else b""
    Path("library").write_bytes(content[:middle] + inserted + content[middle:])
    return ["true", "--add", "library"]


def relinked_library(version: int) -> list[str]:
    """Its first function grows, which moves all the others."""
    Path("first.c").write_text(f"void first(volatile int *n) {{ {'++*n;' * version * 100} }}")
    archive = next(Path("/usr/lib").glob("python3*/config-*/libpython3*-pic.a"))
    whole = ["-Wl,--whole-archive", archive, "-Wl,--no-whole-archive"]
    run(["cc", "-shared", "-fPIC", "-o", "library.so", "first.c", *whole])
    return ["true", "--add", "./library.so"]


@contextlib.contextmanager
def web_server() -> Iterator[None]:
    folders = "".join(
        f"{name}_temp_path .;" for name in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    )
    Path("nginx.conf").write_text(
        "daemon off; master_process off; pid nginx.pid; events {}"
        f"http {{ access_log off; {folders} server {{ listen {ADDRESS}; root .; }} }}"
    )
    server = subprocess.Popen(
        ["/usr/sbin/nginx", "-p", Path.cwd(), "-c", "nginx.conf", "-e", "stderr"]
    )
    try:
        yield
    finally:
        server.terminate()
        server.wait()


def checked(command: list[object], prepare: Callable[[], object]) -> str:
    """Gives what it printed, once ./result is the new bundle."""
    prepare()
    printed = run(command)[1].decode()
    if not filecmp.cmp("new", "result", shallow=False):
        raise Failure("wrong output")
    return printed


def clear() -> None:
    remove("result")


def restore_old() -> None:
    shutil.copy("old", "result")
    os.sync()


def measure_change(holdall: Path, change: Change) -> dict:
    for version, name in ((1, "old"), (2, "new")):
        run([holdall, "pack", *change(version), "-o", name])
    run([holdall, "diff", "old", "new", "-o", "patch"])
    run(["zsyncmake", "-u", "new", "new"])
    zstd = ["zstd", "-qf", "--long=31", "--patch-from=old"]
    cases = {
        "cp": Case(["cp", "old", "result"], prepare=clear),
        "holdall patch": Case(["./old", "--holdall-patch", "patch", "result"], prepare=clear),
        "zstd --patch-from": Case([*zstd, "-d", "by-zstd", "-o", "result"], prepare=clear),
        "rsync": Case(
            ["rsync", "-I", "--no-whole-file", "--stats", "--no-h", "new", "result"],
            prepare=restore_old,
        ),
        "zsync": Case(
            ["zsync", "-i", "old", "-o", "result", f"http://{ADDRESS}/new.zsync"], prepare=clear
        ),
    }
    if os.path.getsize("old") < 2**31:
        run([*zstd, "new", "-o", "by-zstd"])
    else:
        cases["zstd --patch-from"].failure = "takes at most 2 GiB"
    # What travels in both directions.
    counts = {
        "holdall patch": ("patch", ""),
        "zstd --patch-from": ("by-zstd", ""),
        "rsync": ("", r"Total bytes \w+: (\d+)"),
        "zsync": ("new.zsync", r"fetched (\d+)"),
    }
    sizes = {"new": os.path.getsize("new")}
    for way, (file, pattern) in counts.items():
        if not cases[way].failure:
            printed = checked(list(cases[way].command), cases[way].prepare)
            sizes[way] = os.path.getsize(file) if file else 0
            if pattern:
                sizes[way] += sum(map(int, re.findall(pattern, printed)))
    times = compare(cases, 3 if sizes["new"] > 1e9 else 9)
    remove("old", "new", "result")
    return {"bytes": sizes, "times": times}


def measure(holdall: Path) -> dict:
    changes = {
        "A line of a Python script": script(Path("/usr/bin/python3")),
        "A line of a PyTorch script": script(large.find_python()),
        "1 MB inserted into libLLVM": library_with_insertion,
        "libpython, linked with its first function longer": relinked_library,
    }
    with web_server():
        return {name: measure_change(holdall, change) for name, change in changes.items()}


def rows(results: dict) -> list[list[str]]:
    def cell(result: dict, way: str) -> str:
        time = result["times"][way]
        if isinstance(time, str):
            return time
        ratio = time["median"] / result["times"]["cp"]["median"]
        return f"{result['bytes'][way] / 1000:,.0f} kB, {ratio:.1f}"

    return [
        [name, f"{result['bytes']['new'] / 1e6:,.0f} MB", *(cell(result, way) for way in WAYS)]
        for name, result in results.items()
    ]
