"""run.py HOLDALL FOLDER [PART...]: measures holdall beside its peers, and reports into FOLDER.

The parts are the keys of PARTS. docs/performance.md has the method.
"""

import json
import os
import platform
import re
import sys
import tempfile
import time
from pathlib import Path

import environments
import gpu
import growth
import large
import mounts
import report
import sandbox_calls
import updates
from peers import PEERS, Workload, make_root
from timing import Case, Failure, compare, disk_use, peak_memory, remove, run

HOLDALL = Path(sys.argv[1]).resolve()
OUT = Path(sys.argv[2]).resolve()
FIXTURES = Path(__file__).resolve().parent
TOOLKIT = Path(os.environ.get("CUDA_HOME", "/usr/local/cuda"))


def pack(workload: Workload, output: str, *options: str) -> list[object]:
    return [HOLDALL, "pack", workload.program, *workload.options, *options, "-o", output]


def measure_packing(workload: Workload) -> dict:
    baseline = "tar -cf - -C root . | zstd -q -3 -T0 -o baseline.tar.zst"
    cases = {
        "holdall": Case(pack(workload, "new"), prepare=lambda: remove("new")),
        "baseline": Case(["sh", "-c", baseline], prepare=lambda: remove("baseline.tar.zst")),
    }
    times = compare(cases, 5)
    times["small"] = compare({"": Case(pack(workload, "small", "--level", "small"))}, 1)[""]
    files = {"holdall": "bundle", "baseline": "baseline.tar.zst", "small": "small"}
    return {"pack": times, "size": {name: os.path.getsize(file) for name, file in files.items()}}


def measure_second_bundle(workload: Workload, expected: bytes) -> dict:
    run(pack(workload, "second", "--env", "SECOND=1"))
    first, second = ["./bundle", *workload.arguments], ["./second", *workload.arguments]
    cases = {
        "first": Case(first, expected, lambda: remove("cache")),
        "second": Case(second, expected, lambda: (remove("cache"), run(first), os.sync())),
        "native": Case([workload.program, *workload.arguments], expected),
    }
    times = compare(cases, 7)
    remove("cache")
    run(first)
    alone = disk_use("cache")
    run(second)
    return {**times, "disk": disk_use("cache") / alone - 1}


def measure_repeats(workload: Workload) -> dict:
    native = [workload.program, *workload.arguments]
    expected = run(native)[1]
    run(pack(workload, "bundle"))
    cases = {
        "holdall": Case(["./bundle", *workload.arguments], expected),
        "native": Case(native, expected),
    }
    installed = Path("installed/bin", Path(workload.program).name)
    if installed.exists():
        cases["exodus"] = Case([installed, *workload.arguments], expected)
    # The page cache then holds the tree as unpacking wrote it, which is the slower case.
    remove("cache")
    run(cases["holdall"].command)
    os.sync()
    return {"repeat": compare(cases, workload.repeats)}


def measure(workload: Workload) -> dict:
    native = [workload.program, *workload.arguments]
    expected = run(native)[1]
    run(pack(workload, "bundle"))
    bundle = json.loads(run([HOLDALL, "inspect", "bundle", "--json"])[1])
    make_root(bundle)
    result = measure_packing(workload)
    result["stub"] = bundle["payload"]["offset"]
    cases = {
        "holdall": Case(["./bundle", *workload.arguments], expected, lambda: remove("cache")),
        "native": Case(native, expected, os.sync),
        "baseline": Case(
            ["sh", "-c", "zstd -dc baseline.tar.zst | tar -x -C out"],
            prepare=lambda: (remove("out"), os.mkdir("out")),
        ),
    }
    for name, packer in PEERS.items():
        start = time.perf_counter()
        try:
            file, command = packer(workload)
        except Failure as failure:
            cases[name] = Case([], failure=f"packing: {failure}")
            result["pack"][name] = result["size"][name] = str(failure)
            continue
        result["pack"][name] = {"median": (time.perf_counter() - start) * 1000}
        result["size"][name] = os.path.getsize(file)
        cases[name] = Case(command, expected, lambda: remove("installed"))
    result["first"] = compare(cases, 7)
    if not cases["exodus"].failure:
        remove("installed")
        run(cases["exodus"].command)
    result |= measure_repeats(workload)
    result["second"] = measure_second_bundle(workload, expected)
    return result


def measure_sandbox() -> dict:
    jq = Workload("jq", "/usr/bin/jq", ["--version"])
    run(pack(jq, "bundle", "--sandbox"))
    expected = run(["./bundle", "--version"])[1]
    run([HOLDALL, "run", "--sandbox", "bundle", "--version"])
    bubblewrap = (
        "bwrap --unshare-user --unshare-pid --unshare-ipc --unshare-net --die-with-parent "
        "--clearenv --ro-bind /usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64 "
        "--proc /proc --dev /dev --tmpfs /tmp --tmpfs /home --remount-ro / /usr/bin/jq"
    )
    commands = {
        "pack --sandbox": ["./bundle"],
        "run --sandbox": [HOLDALL, "run", "--sandbox", "bundle"],
        "bubblewrap": bubblewrap.split(),
    }
    return compare(
        {name: Case([*words, "--version"], expected) for name, words in commands.items()}, 300
    )


def measure_size(count: int, size: int) -> dict:
    """A bundle of that many files, each half random and half zeros."""
    remove("data", "bundle", "cache")
    for number in range(count):
        path = Path(f"data/{number // 200}/{number}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(os.urandom(size // 2) + bytes(size // 2))
    packing = pack(Workload("true", "/usr/bin/true", [], ("--add", "data")), "bundle")
    result = compare({"pack": Case(packing, prepare=lambda: remove("bundle"))}, 3)
    result |= compare({"first": Case(["./bundle"], b"", lambda: remove("cache"))}, 3)
    os.sync()
    result |= compare({"repeat": Case(["./bundle"], b"")}, 300)
    remove("cache")
    return {**result, "memory": peak_memory(["./bundle"])}


def measure_scale() -> dict:
    return {
        "20,000 files": measure_size(20_000, 2000),
        "200,000 files": measure_size(200_000, 2000),
        "600 MB": measure_size(6, 100_000_000),
        "6 GB": measure_size(60, 100_000_000),
    }


def measure_stat() -> dict:
    """In nanoseconds, with 20,000 single files in the bundle's table."""
    run(["cc", "-O2", "-o", "loop", FIXTURES / "stat_loop.c"])
    files = [Path(f"data/{number // 200}/{number}") for number in range(20_000)]
    for file in [*files, Path("data/0/host"), Path("other")]:
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    run([HOLDALL, "pack", "./loop", *(f"--add={file}" for file in files), "-o", "bundle"])
    paths = {
        "a host file": "/etc/passwd",
        "a host file by a relative path": "other",
        "a host file beside added ones": Path("data/0/host").resolve(),
        "a directory above added files": Path("data").resolve(),
        "an added file": files[0].resolve(),
    }
    programs = {"holdall": "./bundle", "native": "./loop"}
    results = {}
    for label, path in paths.items():
        rounds = [
            {name: float(run([program, path])[1]) for name, program in programs.items()}
            for _ in range(7)
        ]
        results[label] = {name: min(times[name] for times in rounds) for name in programs}
    return results


def measure_cublas() -> dict | None:
    library = next(TOOLKIT.glob("lib*/libcublas.so.[0-9][0-9]"), None)
    if not library:
        print(f"left out cuBLAS: {TOOLKIT} has none; set CUDA_HOME")
        return None
    program = Path("product").resolve()
    search = f"-Wl,--disable-new-dtags,-rpath,{library.parent.resolve()}"
    run(["cc", "-o", program, FIXTURES / "cublas_version.c", library, search])
    workload = Workload("cuBLAS", str(program), [], ("--exclude", "libnvrtc*"))
    result = measure(workload)
    cases = {}
    for name, prefix in {"one": ["taskset", "-c", min(os.sched_getaffinity(0))], "all": []}.items():
        cases[f"pack {name}"] = Case(prefix + pack(workload, "new"), None, lambda: remove("new"))
        cases[f"first {name}"] = Case([*prefix, "./bundle"], None, lambda: remove("cache"))
    return result | {"cores": compare(cases, 3)}


PYTHON = ["-c", "import json, sqlite3, ssl; print(json.dumps(1))"]
PARTS = {
    "jq": lambda: measure(Workload("jq", "/usr/bin/jq", ["--version"], repeats=1000)),
    "Python": lambda: measure(Workload("Python", "/usr/bin/python3", PYTHON, repeats=200)),
    "ffmpeg": lambda: measure(Workload("ffmpeg", "/usr/bin/ffmpeg", ["-version"])),
    "cuBLAS": measure_cublas,
    "Java": lambda: measure_repeats(Workload("Java", "/usr/bin/java", ["--version"], repeats=200)),
    "sandbox": measure_sandbox,
    "sandbox-calls": lambda: sandbox_calls.measure(HOLDALL),
    "stat": measure_stat,
    "mount": lambda: mounts.measure(HOLDALL),
    "environment": lambda: environments.measure(HOLDALL),
    "PyTorch": lambda: large.measure(HOLDALL, Path(os.environ["BENCH_EARLIER"])),
    "GPU": lambda: gpu.measure(HOLDALL),
    "updates": lambda: updates.measure(HOLDALL),
    "scale": measure_scale,
    "growth": lambda: growth.measure_packing(HOLDALL),
    "dlopen": lambda: growth.measure_dlopen(HOLDALL),
    "memory": lambda: growth.measure_memory(HOLDALL),
    "reboot": lambda: growth.measure_reboot(HOLDALL),
}

processor = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
cores = len(os.sched_getaffinity(0))
results = {"machine": f"{cores} cores of {processor[1]}, Linux {platform.release().split('-')[0]}"}
OUT.mkdir(parents=True, exist_ok=True)
for part in sys.argv[3:] or PARTS:
    print(f"measuring {part}", flush=True)
    with tempfile.TemporaryDirectory(dir=os.environ.get("BENCH_FOLDER", "/var/tmp")) as folder:
        os.chdir(folder)
        # OpenBLAS, which ffmpeg loads, otherwise starts threads that spin.
        os.environ.update(HOLDALL_CACHE=f"{folder}/cache", TMPDIR=folder, OPENBLAS_NUM_THREADS="1")
        results[part] = PARTS[part]()
        os.chdir("/")
    (OUT / "results.json").write_text(json.dumps(results, indent=1))
(OUT / "results.md").write_text(report.tables(results))
(OUT / "performance.svg").write_text(report.chart(results))
print(report.tables(results))
