"""Reports to look at: of the recorded run, and of runs made awkward on purpose.

BREAKEVEN names the program, if it is not build/bin/breakeven.
"""

import copy
import json
import os
import subprocess
from collections import defaultdict
from pathlib import Path

ROOT = Path(__file__).parent.parent.parent
PROGRAM = os.environ.get("BREAKEVEN", ROOT / "build/bin/breakeven")
HOSTILE = '=1+1 <script>alert(1)</script> a_b & 50% $x^2$ \\input{x} [a](b) | #1 ~ "q" -- {'


def recorded():
    return json.loads((ROOT / "results/h100/results.json").read_text())


def with_sizes(sizes):
    """`sum` in f32 at these sizes, with the times of the nearest recorded ones."""
    results = recorded()
    rows = [
        row for row in results["measurements"] if (row["workload"], row["dtype"]) == ("sum", "f32")
    ]
    results["measurements"] = []
    for size in sizes:
        nearest = min((row["size"] for row in rows), key=lambda known: abs(known - size))
        results["measurements"] += [
            {**copy.deepcopy(row), "size": size} for row in rows if row["size"] == nearest
        ]
    return results


def hostile():
    results = with_sizes([1000, 1234567, 123456789])
    results["command"] = results["machine"]["cpu"]["name"] = HOSTILE
    results["inputs"] = results["warnings"] = [HOSTILE]
    results["workloads"] = {HOSTILE: {"family": HOSTILE, "formula": HOSTILE, "unit": HOSTILE}}
    for row in results["measurements"]:
        row.update(workload=HOSTILE, setting=HOSTILE)
    results["measurements"][1].update(status="wrong", reason=HOSTILE)
    return results


def whole_catalogue():
    """As many rows as `run --all` gives when no budget leaves any out.

    Each workload has every series at every power of two, and at ten sizes around a crossing.
    """
    results = recorded()
    by_subject = defaultdict(list)
    for row in results["measurements"]:
        if row["status"] == "ok" and row["dtype"] != "f64" and row["params"].get("dim") != 512:
            by_subject[row["workload"]].append(row)
    results["measurements"] = []
    for rows in by_subject.values():
        least, most = min(row["size"] for row in rows), max(row["size"] for row in rows)
        sizes = {2**power for power in range(least.bit_length() - 1, most.bit_length())}
        sizes |= {least * step + 1 for step in range(10, 20)}
        by_series = defaultdict(list)
        for row in rows:
            by_series[row["series"], row.get("variant"), row.get("setting")].append(row)
        results["measurements"] += [
            {**min(own, key=lambda row: abs(row["size"] - size)), "size": size}
            for size in sorted(sizes)
            for own in by_series.values()
        ]
    return results


def report(folder, runs, *options):
    folder.mkdir()
    for number, results in enumerate(runs):
        (folder / f"{number}.json").write_text(json.dumps(results))
    files = sorted(folder.glob("*.json"))
    subprocess.run(
        [PROGRAM, "report", *files, "--out", folder, *options], check=True, capture_output=True
    )
    return folder
