"""What a peer offers, and its times by `breakeven.compare`."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import breakeven
import numpy as np

from peers.inputs import WITHOUT_INPUTS, inputs_of
from peers.problems import Params, Problem, scenarios_of

Array = Any
Function = Callable[..., Any]

# A peer may cancel, or add up in another order. This only shows that it does the same work.
_CLOSE = 1e-3


@dataclass
class Peer:
    name: str
    version: str
    # Each takes the parameters and "size", and gives a function of the inputs, or None if the peer
    # does not have that case.
    workloads: dict[str, Callable[[Params], Function | None]]
    # The library whose arrays it takes, as `compare` names it.
    arrays: str = "numpy"
    has_cpu: bool = True
    # Empty without a GPU.
    gpu_name: str = ""
    # Takes a NumPy array, and one of the peer's own that shows where it is to be.
    moved: Callable[[Array, Array], Array] = lambda array, _: array
    # Empty: all.
    dtypes: Sequence[str] = ()

    def function(self, problem: Problem, staying: Sequence[Array] = ()) -> Function | None:
        """It takes only the inputs that follow those which stay on the device."""
        make = self.workloads.get(problem.workload)
        if make is None or (self.dtypes and problem.dtype not in self.dtypes):
            return None
        function = make({**problem.params, "size": problem.size})
        if function is None or not staying:
            return function
        there: list[Array] = []

        def on_the_rest(*rest: Array) -> Any:
            if not there:
                there.extend(self.moved(array, rest[0]) for array in staying)
            return function(*there, *rest)

        return on_the_rest


class Kept:
    """An array that a function allocates once, as our own series do."""

    def __init__(self) -> None:
        self.array: Array = None

    def __call__(self, allocate: Callable[[], Array]) -> Array:
        if self.array is None:
            self.array = allocate()
        return self.array


def _does_the_same(workload: str, got: Any, expected: Any) -> bool:
    """Of several results, the last: a near tie may change an index or a label."""
    if isinstance(expected, tuple):
        got, expected = got[-1], expected[-1]
    if np.size(got) != np.size(expected):
        return False
    if workload == "sobel":
        # OpenCV repeats the border for each filter, and we do so once.
        got, expected = got[2:-2, 2:-2], expected[2:-2, 2:-2]
    step = np.size(expected) // 2**20 | 1
    got, expected = (np.ravel(array)[::step] * 1.0 for array in (got, expected))
    match workload:
        case "montecarlo":
            # Six standard deviations of the difference between two generators' counts.
            return bool(abs(got[0] - expected[0]) <= 4 * math.sqrt(expected[0]))
        case "mandelbrot":
            # Near the set's border, one rounding changes a count.
            return bool(np.mean(got == expected) >= 0.95)
        case "sobel":
            # A grey level may be rounded the other way.
            return bool(np.mean(np.abs(got - expected)) <= 1)
    # A point that changes its cluster moves two centres, in all later steps.
    close = 10 * _CLOSE if workload == "kmeans" else _CLOSE
    return bool(np.allclose(got, expected, close, close * np.median(np.abs(expected))))


def times_of(peers: Sequence[Peer], problem: Problem) -> dict[tuple[str, str], float | None]:
    """By a peer's name and a scenario. None where it failed, or gave another answer than ours."""
    inputs = inputs_of(problem)
    staying = inputs[: problem.inputs_that_stay()]
    able = {f"{peer.arrays}/{peer.name}": peer for peer in peers if peer.function(problem)}

    def ours(*rest: Array) -> Any:
        if problem.workload in WITHOUT_INPUTS:
            return breakeven.compute(problem.workload, size=problem.size, **params)
        return breakeven.compute(problem.workload, *staying, *rest, **params)

    def functions(is_wanted: Callable[[Peer], object]) -> dict[str, Any]:
        return {
            key: peer.function(problem, staying) for key, peer in able.items() if is_wanted(peer)
        }

    params: Params = {**problem.params_of_files(), "on": "cpu"}
    result = breakeven.compare(
        lambda _: tuple(inputs[len(staying) :]),
        cpu={"breakeven": ours} | functions(lambda peer: peer.has_cpu),
        gpu=functions(lambda peer: peer.gpu_name),
        sizes=problem.size,
        check=lambda got, expected, _: _does_the_same(problem.workload, got, expected),
        probe=False,
    )
    times: dict[tuple[str, str], float | None] = {}
    for row in result.measurements:
        if row["status"] != "ok":
            print(f"{row['variant']}, {problem.label()}: {row['reason']}", file=sys.stderr)
        for scenario in scenarios_of(row["series"])[:1] if row["variant"] in able else []:
            times[able[row["variant"]].name, scenario] = row.get("median_s")
    return times
