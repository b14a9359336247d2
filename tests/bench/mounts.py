"""What --paths mount adds to a start, on each kind of host folder."""

import os
from pathlib import Path

from timing import Case, compare, processor_time, run

# Where the packed folder is to appear. The host has only the first.
PLACES = {
    "a directory that the host has": "/usr/share/doc",
    "a new directory in `/opt`": "/opt/holdall-bench",
    "a new directory in `/usr/share`": "/usr/share/holdall-bench",
    "a new directory in `/usr/bin`": "/usr/bin/holdall-bench",
    "a new directory in `/`": "/holdall-bench",
}


def measure(holdall: Path) -> dict:
    """For each place, the elapsed and the processor time with either value of --paths."""
    Path("data").mkdir()
    Path("data/file").write_text("packed\n")
    # Without root the start also makes a user namespace, so that is the one to measure.
    user = []
    if os.geteuid() == 0:
        os.chown(".", 65534, 65534)
        user = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"]
    results = {}
    for label, place in PLACES.items():
        commands = {}
        for how in ("library", "mount"):
            run(
                [
                    holdall,
                    "pack",
                    "cat",
                    "--add=data",
                    f"--map=data={place}",
                    "--paths",
                    how,
                    "-o",
                    how,
                ]
            )
            commands[how] = [*user, f"./{how}", f"{place}/file"]
            run(commands[how])

        def cases(commands=commands):
            return {how: Case(command, b"packed\n") for how, command in commands.items()}

        results[label] = {
            "elapsed": compare(cases(), 200),
            "processor": compare(cases(), 200, processor_time),
        }
    return results


def rows(results: dict) -> list[list[str]]:
    def added(times: dict) -> str:
        failures = [result for result in times.values() if isinstance(result, str)]
        if failures:
            return failures[0]
        return f"{times['mount']['median'] - times['library']['median']:.2f}"

    return [[label, *map(added, clocks.values())] for label, clocks in results.items()]
