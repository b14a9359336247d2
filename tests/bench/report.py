"""Turns the benchmark's results into tables and a chart."""

import itertools
import math

import environments
import gpu
import large
import mounts
import sandbox_calls
import updates
from peers import PEERS

LABELS = {"SquashFS": "SquashFS by FUSE (AppImage's mechanism)", "small": "holdall --level small"}


def milliseconds(result: dict | str | None) -> str:
    if not isinstance(result, dict):
        return result or ""
    digits = sum(result["median"] < limit for limit in (10, 100))
    spread = result.get("high", 0) - result.get("low", 0)
    return f"{result['median']:.{digits}f}" + (f" ± {spread / 2:.{digits}f}" if spread else "")


def table(head: list[str], rows: list[list[str]]) -> str:
    return "".join(f"| {' | '.join(row)} |\n" for row in [head, ["---"] * len(head), *rows]) + "\n"


def workloads(results: dict) -> dict:
    return {
        name: part for name, part in results.items() if isinstance(part, dict) and "first" in part
    }


def ratios(part: dict) -> dict[str, str]:
    def median(group: str, name: str) -> float:
        return part[group][name]["median"]

    size, native = part["size"], median("repeat", "native")
    peers = [median("first", name) for name in PEERS if isinstance(part["first"][name], dict)]
    first, second = (
        median("second", name) - median("second", "native") for name in ("first", "second")
    )
    return {
        "Later run / native": f"{median('repeat', 'holdall') / native:.2f} "
        f"({median('repeat', 'holdall') - native:+.2f} ms)",
        "First run / the best peer's": f"{median('first', 'holdall') / min(peers, default=math.nan):.2f}",
        "First run over native / `zstd -d`, `tar x`": "%.2f"
        % ((median("first", "holdall") - median("first", "native")) / median("first", "baseline")),
        "Pack time / `tar`, `zstd -3 -T0`": f"{median('pack', 'holdall') / median('pack', 'baseline'):.2f}",
        "Size without the stub / the same": f"{(size['holdall'] - part['stub']) / size['baseline']:.3f}",
        "`--level small` / SquashFS at level 19": size["SquashFS"]
        if isinstance(size["SquashFS"], str)
        else f"{size['small'] / size['SquashFS']:.2f}",
        "A second bundle's first run over native / the first's": f"{second / first:.2f}",
        "A second bundle's added disk": f"{part['second']['disk']:.1%}",
    }


def packing(part: dict, name: str) -> str:
    size = part["size"][name]
    return (
        size
        if isinstance(size, str)
        else f"{part['pack'][name]['median'] / 1000:.2f} s, {size / 1e6:.1f} MB"
    )


def workload_tables(parts: dict) -> str:
    columns = [ratios(part) for part in parts.values()]
    text = table(
        ["Ratio", *parts], [[key, *(column[key] for column in columns)] for key in columns[0]]
    )
    starts = [
        ("native", "repeat", "native"),
        ("holdall, later", "repeat", "holdall"),
        ("exodus, later", "repeat", "exodus"),
        ("holdall, first", "first", "holdall"),
        *((LABELS.get(name, name), "first", name) for name in PEERS),
        ("`zstd -d`, `tar x` alone", "first", "baseline"),
    ]
    text += table(
        ["Start to exit, ms", *parts],
        [
            [label, *(milliseconds(part[group].get(name)) for part in parts.values())]
            for label, group, name in starts
        ],
    )
    labels = LABELS | {"baseline": "`tar`, `zstd -3 -T0`"}
    return text + table(
        ["Pack time and size", *parts],
        [
            [labels.get(name, name), *(packing(part, name) for part in parts.values())]
            for name in ["holdall", "small", "baseline", *PEERS]
        ],
    )


def growth_row(label: str, times: dict) -> list[str]:
    medians = [result["median"] for result in times.values()]
    return [
        label,
        " / ".join(times),
        " / ".join(f"{median:.0f}" for median in medians),
        " / ".join(f"{more / less:.1f}" for less, more in itertools.pairwise(medians)),
    ]


def growth_tables(results: dict) -> str:
    text = ""
    if "growth" in results:
        text += table(
            ["What grows", "Steps", "CPU time of `pack`, ms", "Ratio to the step before"],
            [growth_row(label, times) for label, times in results["growth"].items()],
        )
    if "memory" in results:
        text += table(
            ["Empty files", "Peak memory of `pack`, MiB", "Of `inspect --json`, MiB"],
            [
                [count, *(f"{peak:.0f}" for peak in peaks.values())]
                for count, peaks in results["memory"].items()
            ],
        )
    comparisons = {
        "dlopen": "`dlopen` of 10,000 plugins, each in its own directory / native",
        "reboot": "32 runs at once after a reboot / 32 first runs at once",
    }
    rows = []
    for part, label in comparisons.items():
        if part in results:
            measured, base = (result["median"] for result in results[part].values())
            rows.append([label, f"{measured:.0f} / {base:.0f}", f"{measured / base:.2f}"])
    if rows:
        text += table(["Comparison", "CPU time, ms", "Ratio"], rows)
    return text


def tables(results: dict) -> str:
    text = workload_tables(workloads(results)) if workloads(results) else ""
    others = [(f"jq, later: {name}", result) for name, result in results.get("sandbox", {}).items()]
    others += [
        (f"Java, later: {name}", result)
        for name, result in results.get("Java", {}).get("repeat", {}).items()
    ]
    others += [
        (f"cuBLAS: {name.replace(' ', ', cores: ')}", result)
        for name, result in (results.get("cuBLAS") or {}).get("cores", {}).items()
    ]
    if others:
        text += table(["Also", "ms"], [[label, milliseconds(result)] for label, result in others])
    if "sandbox-calls" in results:
        text += table(
            ["In the sandbox, times native", "Native, µs", *sandbox_calls.BACK_ENDS],
            sandbox_calls.rows(results["sandbox-calls"]),
        )
    if "stat" in results:
        text += table(
            ["`stat` of", "Native, ns", "holdall, ns", "Ratio"],
            [
                [label, f"{native:.0f}", f"{packed:.0f}", f"{packed / native:.2f}"]
                for label, times in results["stat"].items()
                for native, packed in [(times["native"], times["holdall"])]
            ],
        )
    if "mount" in results:
        text += table(
            ["`--paths mount` of", "Adds, ms", "Of CPU time, ms"],
            mounts.rows(results["mount"]),
        )
    if results.get("environment"):
        text += table(
            ["SciPy from conda", "Pack", "Size", "First result", "Later results"],
            environments.rows(results["environment"]),
        )
    if "PyTorch" in results:
        text += table(["PyTorch", "Ratio", "Measured"], large.rows(results["PyTorch"]))
    if results.get("GPU"):
        head = [f"A PyTorch job on {results['GPU']['gpu']}", "Seconds", "Ratio to native"]
        text += table(head, gpu.rows(results["GPU"]))
    if "updates" in results:
        text += table(["Change", "Bundle", *updates.WAYS], updates.rows(results["updates"]))
    if "scale" in results:
        text += table(
            [
                "Scale",
                "Pack, ms",
                "First run, ms",
                "Later run, ms",
                "Memory of the first run",
            ],
            [
                [
                    name,
                    *(milliseconds(part[key]) for key in ("pack", "first", "repeat")),
                    f"{part['memory']:.0f} MiB",
                ]
                for name, part in results["scale"].items()
            ],
        )
    return f"{text}{growth_tables(results)}Measured on {results['machine']}.\n"


def chart(results: dict) -> str:
    """A panel for each workload, with a scale of its own that starts at zero."""
    shapes = []
    for index, (workload, part) in enumerate(workloads(results).items()):
        left, top = 10 + index % 2 * 430, 50 + index // 2 * 200
        bars = {
            "native": part["repeat"]["native"],
            "holdall, later": part["repeat"]["holdall"],
            "holdall, first": part["first"]["holdall"],
        }
        bars |= {name: part["first"][name] for name in PEERS}
        longest = max(bar["median"] for bar in bars.values() if isinstance(bar, dict))
        shapes.append(f'<text x="{left}" y="{top}" font-weight="bold">{workload}</text>')
        for row, (name, bar) in enumerate(bars.items(), 1):
            y, width = top + 20 * row, 250 * bar["median"] / longest if isinstance(bar, dict) else 0
            colour = "#1f6feb" if "holdall" in name else "#8c959f"
            value = bar if isinstance(bar, str) else milliseconds({"median": bar["median"]})
            shapes += [
                f'<text x="{left + 105}" y="{y}" text-anchor="end">{name}</text>',
                f'<rect x="{left + 110}" y="{y - 11}" width="{width:.1f}" height="14" fill="{colour}"/>',
                f'<text x="{left + 115 + width:.0f}" y="{y}">{value}</text>',
            ]
    return "\n".join(
        [
            '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 860 440" font-family="sans-serif" font-size="13">',
            '<rect width="860" height="440" fill="white"/>',
            '<text x="10" y="22" font-size="15">Start to exit, median in ms</text>',
            *shapes,
            "</svg>\n",
        ]
    )
