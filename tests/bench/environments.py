"""A conda environment with SciPy, packed by holdall, conda-pack and PyInstaller."""

import shutil
from pathlib import Path

from timing import Case, compare, remove, run

JOB = "import scipy.linalg\nprint(round(scipy.linalg.det([[2, 1], [1, 4]])))\n"
RESULT = b"7\n"
UNPACK = "mkdir tree && tar -xf env.tar.gz -C tree && tree/bin/python tree/bin/conda-unpack"
# SciPy computes the names of these modules, and PyInstaller's program fails without them.
COMPUTED_IMPORTS = ["--collect-submodules", "scipy._external.array_api_compat.numpy"]


def create(prefix: str, *packages: str) -> None:
    channel = ["--override-channels", "-c", "conda-forge"]
    run(["micromamba", "create", "-qy", "-p", Path(prefix).resolve(), *channel, *packages])


def measure(holdall: Path) -> dict | None:
    if not shutil.which("micromamba"):
        print("left out the environment: it takes micromamba")
        return None
    create("env", "python=3.12", "scipy")
    create("tools", "conda-pack")
    # PyInstaller must be installed beside the packages, and the others should not pack it.
    create("with-pyinstaller", "python=3.12", "scipy", "pyinstaller")
    Path("job.py").write_text(f"#!{Path('env/bin/python').resolve()}\n{JOB}")
    Path("job.py").chmod(0o755)

    pack = [holdall, "pack", "./job.py"]
    # For each tool: how it packs, its output, and its first and its later starts.
    tools = {
        "holdall": ([*pack, "-o", "whole"], "whole", ["./whole"], ["./whole"]),
        "holdall --slim": (
            [*pack, "--slim", "--trace", "-o", "slim"],
            "slim",
            ["./slim"],
            ["./slim"],
        ),
        "conda-pack": (
            ["tools/bin/conda-pack", "-q", "-j", "-1", "-p", "env", "-o", "env.tar.gz"],
            "env.tar.gz",
            ["sh", "-c", f"{UNPACK} && tree/bin/python job.py"],
            ["tree/bin/python", "job.py"],
        ),
        "PyInstaller --onefile": (
            ["with-pyinstaller/bin/pyinstaller", "--onefile", *COMPUTED_IMPORTS, "job.py"],
            "dist/job",
            ["dist/job"],
            ["dist/job"],
        ),
    }
    packing = compare({name: Case(tool[0]) for name, tool in tools.items()}, 1)
    firsts = {
        name: Case(tool[2], RESULT, lambda: remove("cache", "tree")) for name, tool in tools.items()
    }
    first = compare(firsts, 3)
    remove("tree")
    compare({name: Case(tool[2]) for name, tool in tools.items()}, 1)
    repeat = compare({name: Case(tool[3], RESULT) for name, tool in tools.items()}, 11)
    return {
        name: {
            "pack": packing[name],
            "bytes": Path(tool[1]).stat().st_size if Path(tool[1]).exists() else 0,
            "first": first[name],
            "repeat": repeat[name],
        }
        for name, tool in tools.items()
    }


def rows(results: dict) -> list[list[str]]:
    ours = results["holdall"]

    def seconds(result: dict, key: str) -> str:
        if isinstance(result[key], str):
            return result[key]
        median = result[key]["median"]
        return f"{median / 1000:.2f} s ({median / ours[key]['median']:.2f})"

    return [
        [
            name,
            seconds(result, "pack"),
            f"{result['bytes'] / 1e6:.0f} MB ({result['bytes'] / ours['bytes']:.2f})",
            seconds(result, "first"),
            seconds(result, "repeat"),
        ]
        for name, result in results.items()
    ]
