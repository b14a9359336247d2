"""Measures how processor time and memory grow with the size of the input."""

import os
import sys
import uuid
from collections.abc import Callable
from pathlib import Path

from timing import Case, compare, peak_memory, processor_time, remove, run

TESTS = Path(__file__).resolve().parent.parent
MOST_FOLDERS = 10_000


def compile_library(name: str, function: str, *options: str) -> None:
    run(
        ["cc", "-shared", "-fPIC", "-s", "-Wl,-z,noseparate-code", f"-Wl,-soname,{name}"]
        + [f"-DNAME={function}", f'-DTEXT="{function}"', "-o", name]
        + [TESTS / "fixtures/library.c", *options]
    )


def make_plugins(folder: str, count: int) -> None:
    """Each plug-in has a folder, and in it a library of its own."""
    own = "libown@@@@@.so"
    compile_library(own, "own")
    compile_library("plugin.so", "plugin", "-DNEXT=own", own, "-Wl,-rpath,$ORIGIN")
    run([sys.executable, TESTS / "support/many_folders.py", folder, count, "plugin.so", own])


def make_files(folder: str, count: int) -> None:
    for start in range(0, count, 1000):
        os.makedirs(f"{folder}/{start}")
        for number in range(start, min(start + 1000, count)):
            os.mknod(f"{folder}/{start}/{number}")


def make_chain(folder: str, depth: int) -> None:
    """Folders inside each other, over which 14,000 files are spread."""
    for _ in range(depth):
        os.mkdir(folder)
        for number in range(14_000 // depth):
            os.mknod(f"{folder}/{number}")
        folder += "/d"


def time_packing(holdall: Path, make: Callable[[str, int], None], sizes: list[int]) -> dict:
    cases = {}
    for size in sizes:
        make(f"data-{size}", size)
        command = [holdall, "pack", "/usr/bin/true", "--add", f"data-{size}", "-o", "bundle"]
        cases[f"{size:,}"] = Case(command, prepare=lambda: remove("bundle"))
    times = compare(cases, 3, processor_time)
    remove(*(f"data-{size}" for size in sizes))
    return times


def measure_packing(holdall: Path) -> dict:
    return {
        "Library directories": time_packing(holdall, make_plugins, [100, 1000, MOST_FOLDERS]),
        "Entries": time_packing(holdall, make_files, [2000, 20_000, 200_000]),
        # A path has at most 3,071 bytes.
        "Depth, with 14,000 files": time_packing(holdall, make_chain, [14, 140, 1400]),
    }


def measure_dlopen(holdall: Path) -> dict:
    make_plugins("plugins", MOST_FOLDERS)
    run(["cc", "-o", "app", TESTS / "fixtures/many_plugins.c"])
    run([holdall, "pack", "./app", "--add", "plugins", "-o", "bundle"])
    arguments = [Path("plugins").resolve(), MOST_FOLDERS]
    expected = f"0 of {MOST_FOLDERS} foreign\n".encode()
    run(["./bundle", *arguments], expected)
    os.sync()
    programs = {"holdall": "./bundle", "native": "./app"}
    cases = {name: Case([path, *arguments], expected) for name, path in programs.items()}
    return compare(cases, 7, processor_time)


def measure_memory(holdall: Path) -> dict:
    """In MiB. With its folders and the program's files, the largest is just under the limit."""
    results = {}
    for count in 19_900, 199_000, 1_990_000:
        make_files("data", count)
        packing = [holdall, "pack", "/usr/bin/true", "--add", "data", "-o", "bundle"]
        results[f"{count:,}"] = {
            "pack": peak_memory(packing),
            "inspect --json": peak_memory([holdall, "inspect", "--json", "bundle"]),
        }
        remove("data", "bundle")
    return results


def measure_reboot(holdall: Path) -> dict:
    """32 runs at once, of a bundle with 200 MB in 400 files that are half random."""
    os.mkdir("data")
    for number in range(400):
        Path(f"data/{number}").write_bytes(os.urandom(250_000) + bytes(250_000))
    run([holdall, "pack", "/usr/bin/true", "--add", "data", "-o", "bundle"])
    Path("boot").write_text(f"{uuid.uuid4()}\n")
    bubblewrap = ["bwrap", "--dev-bind", "/", "/"]
    other_boot = ["--ro-bind", "boot", "/proc/sys/kernel/random/boot_id"]
    starts = ["sh", "-c", "for _ in $(seq 32); do ./bundle || echo failed & done; wait"]
    cases = {
        "rebooted": Case(
            bubblewrap + other_boot + starts,
            b"",
            lambda: (remove("cache"), run(["./bundle"]), os.sync()),
        ),
        "unpacking": Case(bubblewrap + starts, b"", lambda: remove("cache")),
    }
    return compare(cases, 5, processor_time)
