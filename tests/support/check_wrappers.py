"""check_wrappers.py LIBRARY LIBC...: names each function of a libc that the redirect library misses.

A function may take a path if the C headers give it a string, or do not declare it. It must then be
wrapped, be listed in docs/paths.md as not served, or be known to take no path. And where a wrapped
function has versions that differ, no wrapper may stand for more than one.
"""

import fnmatch
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

HERE = Path(__file__).resolve().parent
HEADER = re.compile(r"/usr/include/(?:[^/]*-linux-gnu/)?((?:sys/|arpa/|net/|netinet/)?\w+\.h)")
OBSOLETE_HEADERS = {"regexp.h", "sys/elf.h", "sys/vm86.h"}


def output_of(*command: str, text: str = "") -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def functions_of(library: str) -> dict[str, dict[str, str]]:
    """For each name, the address of each version. A function without versions has the version ""."""
    functions = defaultdict(dict)
    for line in output_of("readelf", "-W", "--dyn-syms", library).splitlines():
        fields = line.replace("[VARIANT_PCS]", "").split()
        if len(fields) >= 8 and fields[3] in ("FUNC", "IFUNC") and fields[6] != "UND":
            name, _, version = fields[7].partition("@")
            if version.lstrip("@") != "GLIBC_PRIVATE":
                functions[name][version.lstrip("@")] = fields[1]
    return functions


def declarations() -> dict[str, bool]:
    """For each function that glibc's headers declare, whether it takes a string."""
    files = map(HEADER.fullmatch, output_of("dpkg", "-L", "libc6-dev").split())
    headers = sorted({file[1] for file in files if file} - OBSOLETE_HEADERS)
    source = "".join(f"#include <{header}>\n" for header in headers)
    with tempfile.NamedTemporaryFile("r") as listing:
        flags = ["-D_GNU_SOURCE", "-fsyntax-only", "-aux-info", listing.name]
        output_of("gcc", *flags, "-xc", "-", text=source)
        found = re.findall(r"(\w+) \((?!\*)(.*)", listing.read())
    return {name: "char *" in parameters for name, parameters in found}


def plain_name(name: str) -> str:
    """Without the marks of aliases, of fortified functions and of 64-bit twins."""
    name = re.sub(r"^(_IO_|__isoc\d+_|__libc_|__xpg_|_+)", "", name)
    return re.sub(r"(64)?(_time64|_chk|_internal|_2)?$", "", name, count=1)


def main(library: str, libcs: list[str]) -> int:
    wrappers, takes_string = functions_of(library), declarations()
    manual = (HERE / "../../docs/paths.md").read_text()
    limits = set(re.findall(r"`(\w+)`", manual.split("## Functions that are not served")[1]))
    pathless = re.sub(r"#.*", "", (HERE / "pathless-functions.txt").read_text()).split()
    problems = []
    for libc in libcs:
        functions = functions_of(libc)
        if "open" not in functions:
            problems.append(f"{libc} is no libc")
        for name, versions in functions.items():
            plain = plain_name(name)
            if name in wrappers:
                if "" in wrappers[name] and len(set(versions.values())) > 1:
                    problems.append(f"{name} has one wrapper for {', '.join(versions)}")
                missing = set(versions) - set(wrappers[name]) - {""}
                if "" not in wrappers[name] and missing and name not in limits:
                    problems.append(f"{name} has no wrapper for {', '.join(missing)}")
            elif (
                takes_string.get(name, takes_string.get(plain, True))
                and not limits & {name, plain}
                and not any(
                    fnmatch.fnmatchcase(word, p) for p in pathless for word in (name, plain)
                )
            ):
                problems.append(f"{name} is neither wrapped nor listed")
    for problem in sorted(set(problems)):
        print(problem)
    return 1 if problems else 0


sys.exit(main(sys.argv[1], sys.argv[2:]))
