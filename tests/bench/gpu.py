"""A PyTorch job on a real GPU, packed with no options."""

import os
from pathlib import Path

from large import find_python
from timing import Case, compare, remove, run

JOB = Path(__file__).resolve().parent.parent / "gpu/jobs/with_pytorch.py"
ROUNDS = 3


def measure(holdall: Path) -> dict | None:
    if not os.path.exists("/dev/nvidiactl"):
        print("left out: this machine has no NVIDIA GPU")
        return None
    Path("job.py").write_text(f"#!{find_python()}\n{JOB.read_text()}")
    Path("job.py").chmod(0o755)
    packing = run([holdall, "pack", "./job.py", "-o", "bundle"])[0]
    # The job itself checks its results against the CPU's.
    cases = {
        "native": Case(["./job.py"]),
        "first run": Case(["./bundle"], prepare=lambda: remove("cache")),
        "later run": Case(["./bundle"], prepare=os.sync),
    }
    run(["./job.py"])
    times = compare(cases, ROUNDS)
    gpu = run(["nvidia-smi", "--query-gpu=name,driver_version", "--format=csv,noheader"])[1]
    return {
        "gpu": gpu.decode().splitlines()[0],
        "pack": packing,
        "size": os.path.getsize("bundle"),
        "times": times,
    }


def rows(result: dict) -> list[list[str]]:
    def row(name: str, time: dict | str) -> list[str]:
        native = result["times"]["native"]
        if isinstance(time, str) or isinstance(native, str):
            return [name, time if isinstance(time, str) else "", ""]
        seconds = f"{time['median'] / 1000:.2f} ± {(time['high'] - time['low']) / 2000:.2f}"
        return [name, seconds, f"{time['median'] / native['median']:.2f}"]

    packing = [f"pack, {result['size'] / 1e9:.2f} GB", f"{result['pack'] / 1000:.1f}", ""]
    return [*(row(name, time) for name, time in result["times"].items()), packing]
