"""Sets each workload's largest size against a limit or a library, as a Markdown table.

Usage: python3 tools/shares.py RESULTS.json
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

GPU, CPU = "gpu/kernel", "cpu/threads"
LIBRARIES = {
    "cub": "CUB",
    "cublas": "cuBLAS",
    "cusparse": "cuSPARSE",
    "openblas": "OpenBLAS",
    "fftw": "FFTW",
    "vqsort": "vqsort",
    "cufft": "cuFFT",
}

Row = dict[str, Any]
# A rate over that of its yardstick, and the yardstick's name.
Share = tuple[float, str]


class Work:
    """One subject at the largest size that the threads reached."""

    def __init__(self, limits: dict[str, float], rows: list[Row]) -> None:
        self.limits = limits
        self.size = max(row["size"] for row in rows if row["series"] == CPU)
        self.rows = [row for row in rows if row["size"] == self.size]

    def fastest(self, series: str, library: bool = False) -> Row:
        """Of the workload's own kernels, or of the libraries'. Raises ValueError without any."""
        rows = [
            row
            for row in self.rows
            if row["series"] == series and (row["variant"] in LIBRARIES) == library
        ]
        return min(rows, key=lambda row: row["median_s"])

    def of_memory(self, series: str) -> Share:
        """Work of several steps counts a pass over its data for each."""
        row = self.fastest(series)
        limit, name = (
            ("gpu_copy", "the copy rate") if series == GPU else ("cpu_read", "the read rate")
        )
        steps = row.get("steps", 1)
        rate = row["bytes"] * steps / row["median_s"]
        return rate / self.limits[f"{limit}_bytes_per_s"], name + (" for each step" * (steps > 1))

    def of_peak(self, series: str) -> Share:
        """A kernel that screens counts its product, against the unit that works it out."""
        row = self.fastest(series)
        unit = row.get("screen_dtype", row["dtype"])
        rate = row.get("screen_flops", row["flops"]) / row["median_s"]
        return rate / self.limits[f"{series[:3]}_flops_{unit}"], f"the {unit} peak"

    def of_library(self, series: str) -> Share:
        theirs = self.fastest("cpu/library" if series == CPU else GPU, library=True)
        return theirs["median_s"] / self.fastest(series)["median_s"], LIBRARIES[theirs["variant"]]


Yardstick = Callable[[Work, str], Share]

# For the GPU's kernel, and for the CPU's threads. Other workloads are set against the memory.
YARDSTICKS: dict[str, tuple[Yardstick | None, Yardstick | None]] = {
    **dict.fromkeys(("scan", "histogram", "spmv"), (Work.of_library, Work.of_memory)),
    **dict.fromkeys(
        ("pairwise", "knn", "kmeans", "chain", "poly", "nbody", "mandelbrot"),
        (Work.of_peak, Work.of_peak),
    ),
    "gemm": (Work.of_library, Work.of_library),
    # On the GPU, their tuned version is a library's call.
    **dict.fromkeys(("fft", "sort"), (None, Work.of_library)),
    # The probe has no limit for integer work.
    "montecarlo": (None, None),
}


def cell(work: Work, series: str, yardstick: Yardstick | None) -> str:
    if yardstick is None:
        return ""
    try:
        share, name = yardstick(work, series)
    except ValueError:
        return "Not run"
    return f"{100 * share:.0f}% of {name}"


def main(path: str) -> None:
    results = json.loads(Path(path).read_text())
    subjects: dict[tuple[str, str], list[Row]] = {}
    for row in results["measurements"]:
        if row["status"] == "ok" and row["source"] == "measured":
            settings = [row["dtype"], *(f"{name}={value}" for name, value in row["params"].items())]
            subjects.setdefault((row["workload"], ", ".join(settings)), []).append(row)

    print(f"| Work | Size | `{GPU}` | `{CPU}` |\n|---|---|---|---|")
    for (workload, settings_text), rows in subjects.items():
        if all(row["series"] != CPU for row in rows):
            continue
        work = Work(results["limits"], rows)
        on_gpu, on_cpu = YARDSTICKS.get(workload, (Work.of_memory, Work.of_memory))
        cells = [cell(work, GPU, on_gpu), cell(work, CPU, on_cpu)]
        print(f"| `{workload}` ({settings_text}) | {work.size:,} | " + " | ".join(cells) + " |")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(sys.argv[1])
