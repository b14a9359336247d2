"""Times commands that take turns, and checks what each run prints."""

import os
import resource
import signal
import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

TIME_LIMIT = 210


class Failure(Exception):
    """A command failed, ran out of time or printed the wrong thing."""


def run(command: Sequence[object], expected: bytes | None = None) -> tuple[float, bytes]:
    """Gives the milliseconds from start to exit, and the output."""
    words = [str(word) for word in command]
    start = time.perf_counter()
    try:
        process = subprocess.Popen(
            words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True
        )
        output, errors = process.communicate(timeout=TIME_LIMIT)
    except FileNotFoundError:
        raise Failure("not installed") from None
    except subprocess.TimeoutExpired:
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        raise Failure(f"over {TIME_LIMIT} s") from None
    elapsed = (time.perf_counter() - start) * 1000
    if process.returncode != 0:
        print(f"{words[0]}: {errors.decode(errors='replace')[-300:]}")
        raise Failure("crashes" if process.returncode < 0 else "fails")
    if expected is not None and output != expected:
        raise Failure("wrong output")
    return elapsed, output


def elapsed_time(command: Sequence[object], expected: bytes | None) -> float:
    return run(command, expected)[0]


def processor_time(command: Sequence[object], expected: bytes | None) -> float:
    """Of the command and its children, in milliseconds. Waits for the disk do not count."""
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    run(command, expected)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime) * 1000


@dataclass
class Case:
    command: Sequence[object]
    expected: bytes | None = None
    prepare: Callable[[], object] = lambda: None
    times: list[float] = field(default_factory=list)
    failure: str | None = None

    def summary(self) -> dict[str, float] | str:
        """The median and the quartiles, or what went wrong."""
        if self.failure:
            return self.failure
        low, median, high = statistics.quantiles(self.times * 2, n=4, method="inclusive")
        return {"median": median, "low": low, "high": high}


def compare(
    cases: dict[str, Case], rounds: int, measure: Callable = elapsed_time
) -> dict[str, dict[str, float] | str]:
    """A slow moment of the machine hits all cases, and none always runs after the same one."""
    order = list(cases.values())
    for number in range(rounds):
        for case in order[:: -1 if number % 2 else 1]:
            if not case.failure:
                case.prepare()
                try:
                    case.times.append(measure(case.command, case.expected))
                except Failure as failure:
                    case.failure = str(failure)
    return {name: case.summary() for name, case in cases.items()}


def peak_memory(command: Sequence[object]) -> float:
    """In MiB."""
    timed = ["time", "-f", "%M", "-o", "memory", *command]
    subprocess.run(timed, stdout=subprocess.DEVNULL, check=True)
    with open("memory") as file:
        return int(file.read()) / 1024


def disk_use(path: str) -> int:
    return int(run(["du", "-sB1", path])[1].split()[0])


def remove(*paths: str) -> None:
    """Also writes out what is pending, which would otherwise slow the next run."""
    # A cached tree's folders are read-only.
    subprocess.run(["chmod", "-Rf", "u+w", *paths], check=False)
    subprocess.run(["rm", "-rf", *paths], check=True)
    os.sync()
