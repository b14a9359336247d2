"""What a call costs in the sandbox, with each back end and with an older Landlock."""

import os
from pathlib import Path

from timing import run

BACK_ENDS = ["namespaces", "namespaces-4", "landlock", "landlock-4"]
CALLS = {
    "`connect` over the loopback": ["tcp", "unused"],
    "`connect` to a local socket": ["local", "socket"],
    "`stat`": ["stat", "file"],
    "`stat` of a fixed path in `/tmp`": ["stat", f"/tmp/holdall-bench.{os.getpid()}"],
}


def measure(holdall: Path) -> dict:
    """In nanoseconds: the best of five runs that take turns."""
    run(["cc", "-O2", "-o", "call_loop", Path(__file__).with_name("call_loop.c")])
    run([holdall, "pack", "./call_loop", "--sandbox", "--allow", "net", "-o", "bundle"])
    commands = {"native": ["./call_loop"]}
    commands |= {name: ["env", f"HOLDALL_SANDBOX={name}", "./bundle"] for name in BACK_ENDS}
    results = {}
    for label, arguments in CALLS.items():
        rounds = [
            {name: float(run([*words, *arguments])[1]) for name, words in commands.items()}
            for _ in range(5)
        ]
        results[label] = {name: min(times[name] for times in rounds) for name in commands}
    return results


def rows(results: dict) -> list[list[str]]:
    return [
        [
            label,
            f"{times['native'] / 1000:.1f}",
            *(f"{times[name] / times['native']:.1f}" for name in BACK_ENDS),
        ]
        for label, times in results.items()
    ]
