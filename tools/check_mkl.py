"""Sets `gemm` and `fft` on the CPU against MKL, as a Markdown table.

Usage: python3 tools/check_mkl.py PATH/TO/breakeven

MKL must be installed, or named by BREAKEVEN_MKL.
"""

import json
import statistics
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

WORKLOADS = ("gemm", "fft")
# One thread may win at the small sizes, and would take long at the others.
SMALL = (96, 128, 200, 256)
LARGE = (384, 512, 1000, 1024, 2048, 3000, 4096)
ROUNDS = 5


def one_run(program: str, workload: str, sizes: tuple[int, ...]) -> dict[str, Any]:
    """Its series take turns, so they meet the same moments of the host."""
    series = "cpu/threads,cpu/library" + (",cpu/simd" if sizes == SMALL else "")
    options = [f"--series={series}", f"--sizes={','.join(map(str, sizes))}"]
    options += ["--no-probe", "--against=none", "--repeat=6"]
    with tempfile.TemporaryDirectory() as folder:
        command = [program, "run", workload, *options, "--out", folder]
        subprocess.run(command, check=True, capture_output=True)
        return dict(json.loads(Path(folder, "results.json").read_text()))


def ratio_at(results: dict[str, Any], size: int) -> float:
    times: dict[bool, list[float]] = {True: [], False: []}
    for row in results["measurements"]:
        if row["size"] == size and row["status"] == "ok":
            times[row["variant"] == "mkl"].append(row["median_s"])
    if not times[True]:
        sys.exit("MKL did not run. `breakeven doctor` tells whether it is found.")
    return min(times[True]) / min(times[False])


def main(program: str) -> None:
    ratios: dict[tuple[str, int], list[float]] = defaultdict(list)
    for workload in WORKLOADS * ROUNDS:
        for sizes in (SMALL, LARGE):
            results = one_run(program, workload, sizes)
            for size in sizes:
                ratios[workload, size].append(ratio_at(results, size))

    cpu, build = results["machine"]["cpu"], results["machine"]["build"]
    print(f"{cpu['name']}, {cpu['threads']} threads, MKL {build['MKL']}, {build.get('commit')}.")
    print(f"MKL's time over that of our best series: the median of {ROUNDS} rounds, and the range.")
    print("\n| Size | " + " | ".join(f"`{workload}`" for workload in WORKLOADS) + " |")
    print("|---" * (1 + len(WORKLOADS)) + "|")
    for size in SMALL + LARGE:
        rounds = [ratios[workload, size] for workload in WORKLOADS]
        cells = [f"{statistics.median(r):.2f} ({min(r):.2f} to {max(r):.2f})" for r in rounds]
        print(f"| {size:,} | " + " | ".join(cells) + " |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
