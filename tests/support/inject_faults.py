"""inject_faults.py HOLDALL STEP: breaks every STEPth system call of pack, two starts and gc.

The working folder holds `app`, which prints "right" from a library, and `root` with its libc.
"""

import collections
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

holdall, step = sys.argv[1], int(sys.argv[2])
cache = Path("cache")
os.environ["HOLDALL_CACHE"] = str(cache.absolute())
# strace counts calls for each thread.
os.sched_setaffinity(0, [min(os.sched_getaffinity(0))])
PACK = [holdall, "pack", "./app", "--from", "root", "-L", ".", "-o"]


def run(*command):
    return subprocess.run(command, capture_output=True, timeout=60)


def starts(bundle):
    result = run(f"./{bundle}")
    assert (result.returncode, result.stdout) == (0, b"right\n"), (bundle, result)


def check_cache():
    starts("new")
    starts("earlier")
    assert run(holdall, "cache", "gc").returncode == 0
    assert not os.listdir(cache / "v2/work"), os.listdir(cache / "v2/work")
    assert len(os.listdir(cache / "v2/trees")) == 2
    assert all(file.stat().st_nlink > 1 for file in (cache / "v2/files").iterdir())


def before_pack():
    shutil.copy("earlier", "out/bundle")


def after_pack(result):
    if result.returncode == 0 or Path("out/bundle").read_bytes() != Path("earlier").read_bytes():
        assert run(holdall, "verify", "out/bundle").returncode == 0
        starts("out/bundle")
    assert run(*PACK, "out/bundle").returncode == 0
    assert os.listdir("out") == ["bundle"]


def before_start():
    run("chmod", "-R", "u+w", cache)
    shutil.rmtree(cache, ignore_errors=True)
    starts("earlier")


def after_start(result):
    assert result.stdout == (b"right\n" if result.returncode == 0 else b""), result
    check_cache()


def before_gc():
    before_start()
    starts("new")


def before_repair():
    before_gc()
    for library in cache.glob("v2/trees/*/**/libgreet.so"):
        library.parent.chmod(0o755)
        library.unlink()


def calls_of(command):
    run("strace", "-o", "calls", *command)
    seen = collections.Counter()
    for name in re.findall(r"^(\w+)\(", Path("calls").read_text(), re.M):
        seen[name] += 1
        yield name, seen[name]
        if name == "execve" and seen[name] == 2:
            return


os.mkdir("out")
assert run(*PACK, "earlier", "--env", "A=b").returncode == 0
assert run(*PACK, "new").returncode == 0
for label, before, command, after in [
    ("pack", before_pack, [*PACK, "out/bundle"], after_pack),
    ("a first start", before_start, ["./new"], after_start),
    ("a repair", before_repair, ["./new"], after_start),
    ("gc", before_gc, [holdall, "cache", "gc", "--older-than", "0"], lambda _: check_cache()),
]:
    before()
    faults = ["signal=KILL", "error=ENOSPC", "error=EIO"]
    cannot_fail = ("exit_group", "geteuid")
    calls = [call for call in list(calls_of(command))[1:] if call[0] not in cannot_fail]
    points = [f"{name}:{fault}:when={number}" for name, number in calls for fault in faults][::step]
    assert len(points) > 10
    for point in points:
        before()
        try:
            after(run("strace", "-o", "/dev/null", "-e", f"inject={point}", *command))
        except AssertionError:
            print(f"after {point} in {label}:")
            raise
    print(f"{label}: {len(points)} points")
