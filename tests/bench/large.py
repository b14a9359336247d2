"""A script in a PyTorch environment, beside an earlier build of holdall."""

import filecmp
import os
import shutil
import sys
from pathlib import Path

from timing import Case, Failure, compare, disk_use, peak_memory, remove, run

ROUNDS = 3
# For each row: what is timed, and what that is divided by.
RATIOS = {
    "First run / the earlier build's": ("first", "earlier first"),
    "First run of the next version / a first run": ("update", "first"),
    "Pack / the earlier build's": ("pack", "earlier pack"),
    "Pack over the last version / a fresh pack": ("repack", "pack"),
    "The same / `cp` and `sync` of the bundle": ("repack", "copy"),
    "`--holdall-verify` / the earlier `holdall verify`": ("verify", "earlier verify"),
    "`--holdall-doctor` / the same": ("doctor", "earlier verify"),
}


def find_python() -> Path:
    if "BENCH_ENVIRONMENT" in os.environ:
        return Path(os.environ["BENCH_ENVIRONMENT"], "bin/python")
    run([sys.executable, "-m", "venv", "env"])
    run(["env/bin/pip", "install", "torch", "numpy"])
    return Path("env/bin/python").resolve()


def write_job(python: Path, version: int) -> None:
    Path("job.py").write_text(f"#!{python}\nprint({version})\n")
    Path("job.py").chmod(0o755)


def pack(holdall: Path, output: str) -> list[object]:
    return [holdall, "pack", "./job.py", "-o", output]


def restore_first_version() -> None:
    shutil.copy("one", "repacked")
    os.sync()


def cache_first_version() -> None:
    remove("cache")
    run(["./one"])
    os.sync()


def measure_packing(holdall: Path, earlier: Path) -> dict:
    cases = {
        "earlier pack": Case(pack(earlier, "earlier"), prepare=lambda: remove("earlier")),
        "pack": Case(pack(holdall, "two"), prepare=lambda: remove("two")),
        "repack": Case(pack(holdall, "repacked"), prepare=restore_first_version),
        "copy": Case(["sh", "-c", "cp one copy && sync copy"], prepare=lambda: remove("copy")),
    }
    times = compare(cases, ROUNDS)
    if not filecmp.cmp("two", "repacked", shallow=False):
        raise Failure("a pack over the last version gave other bytes")
    remove("repacked", "copy")
    return times


def measure_starts(earlier: Path) -> dict:
    cases = {
        "earlier first": Case(["./earlier"], b"2\n", lambda: remove("cache")),
        "first": Case(["./two"], b"2\n", lambda: remove("cache")),
        "update": Case(["./two"], b"2\n", cache_first_version),
    }
    checks = {
        "earlier verify": Case([earlier, "verify", "earlier"]),
        "verify": Case(["./two", "--holdall-verify"]),
        "doctor": Case(["./two", "--holdall-doctor"]),
    }
    times = compare(cases, ROUNDS)
    # The doctor then has a tree to compare.
    remove("cache")
    run(["./two"])
    os.sync()
    return times | compare(checks, ROUNDS)


def measure(holdall: Path, earlier: Path) -> dict:
    python = find_python()
    write_job(python, 1)
    memory = {"pack": peak_memory(pack(holdall, "one")), "first run": peak_memory(["./one"])}
    alone = disk_use("cache")
    write_job(python, 2)
    times = measure_packing(holdall, earlier)
    run(["./two"])
    added = disk_use("cache") / alone - 1
    return {
        "times": times | measure_starts(earlier),
        "memory": memory,
        "added disk": added,
        "bytes": {name: os.path.getsize(name) for name in ("two", "earlier")} | {"tree": alone},
    }


def rows(results: dict) -> list[list[str]]:
    def ratio(measured: dict | str, base: dict | str) -> list[str]:
        if isinstance(measured, str) or isinstance(base, str):
            return ["fails", ""]
        seconds = " / ".join(
            f"{time['median'] / 1000:.2f} ± {(time['high'] - time['low']) / 2000:.2f}"
            for time in (measured, base)
        )
        return [f"{measured['median'] / base['median']:.2f}", f"{seconds} s"]

    times, sizes = results["times"], results["bytes"]
    return [
        *([label, *ratio(times[a], times[b])] for label, (a, b) in RATIOS.items()),
        [
            "Disk that the next version adds / the first's",
            f"{results['added disk']:.3f}",
            f"of {sizes['tree'] / 1e9:.1f} GB",
        ],
        [
            "Size / the earlier build's",
            f"{sizes['two'] / sizes['earlier']:.3f}",
            f"of {sizes['earlier'] / 1e9:.2f} GB",
        ],
        *(
            [f"Memory of a {name}", "", f"{peak:.0f} MiB"]
            for name, peak in results["memory"].items()
        ),
    ]
