"""Loops that Numba compiles for the CPU's threads, with leave to reorder the arithmetic."""

from __future__ import annotations

import math

import numba
import numpy as np
from numba import prange

from peers.peer import Array, Function, Kept, Peer
from peers.problems import Params

_TILE = 1024


def compiled(loop: Function) -> Function:
    fast: Function = numba.njit(parallel=True, fastmath=True, error_model="numpy")(loop)
    return fast


def distance(params: Params) -> Function | None:
    dim, takes_root = int(params["dim"]), params["metric"] == "euclidean"
    if not params["metric"].endswith("euclidean"):
        return None

    def loop(a: Array, b: Array, d: Array) -> Array:
        for i in prange(len(a)):
            square = a.dtype.type(0)
            for k in range(dim):
                square += (a[i, k] - b[i, k]) ** 2
            d[i] = math.sqrt(square) if takes_root else square
        return d

    fast, d = compiled(loop), Kept()
    return lambda a, b: fast(a, b, d(lambda: np.empty(len(a), a.dtype)))


def heat(params: Params) -> Function:
    def step(x: Array, y: Array) -> None:
        quarter = x.dtype.type(0.25)
        y[0], y[-1] = x[0], x[-1]
        for i in prange(1, len(x) - 1):
            y[i, 0], y[i, -1] = x[i, 0], x[i, -1]
            for j in range(1, x.shape[1] - 1):
                y[i, j] = (x[i - 1, j] + x[i + 1, j] + x[i, j - 1] + x[i, j + 1]) * quarter

    take_step, plates = compiled(step), Kept()

    def heated(plate: Array) -> Array:
        x, y = plates(lambda: (np.empty_like(plate), np.empty_like(plate)))
        for number in range(int(params["steps"])):
            take_step(x if number > 0 else plate, y)
            x, y = y, x
        return x

    return heated


def histogram(params: Params) -> Function:
    bins, parts = int(params["bins"]), numba.get_num_threads()

    def loop(x: Array) -> Array:
        counts = np.zeros((parts, bins), np.int64)
        for part in prange(parts):
            for value in x[len(x) * part // parts : len(x) * (part + 1) // parts]:
                counts[part, np.uint32(value)] += 1
        return counts.sum(axis=0)

    return compiled(loop)


def nbody(params: Params) -> Function:
    softening = params["softening"]

    def loop(columns: Array) -> Array:
        x, y, z, mass = columns[0], columns[1], columns[2], columns[3]
        a = np.empty((len(x), 3), x.dtype)
        for i in prange(len(x)):
            ax = ay = az = x.dtype.type(0)
            for j in range(len(x)):
                dx, dy, dz = x[j] - x[i], y[j] - y[i], z[j] - z[i]
                square = dx * dx + dy * dy + dz * dz + x.dtype.type(softening**2)
                pull = mass[j] / (square * math.sqrt(square))
                ax += pull * dx
                ay += pull * dy
                az += pull * dz
            a[i, 0], a[i, 1], a[i, 2] = ax, ay, az
        return a

    fast = compiled(loop)
    return lambda bodies: fast(np.ascontiguousarray(bodies.T))


def mandelbrot(params: Params) -> Function:
    side, iterations = params["size"], int(params["iterations"])

    def loop(axis: Array) -> Array:
        counts = np.empty((side, side), np.int32)
        for turn in prange(side):
            # Each thread gets rows from all over the image, since the middle ones cost most.
            i = turn * 1_000_003 % side
            for j in range(side):
                real, imaginary = axis[j] - axis.dtype.type(0.5), axis[i]
                x = y = axis.dtype.type(0)
                count = 0
                while count < iterations and x * x + y * y <= 4:
                    x, y = x * x - y * y + real, (x + x) * y + imaginary
                    count += 1
                counts[i, j] = count
        return counts

    fast = compiled(loop)
    return lambda like: fast(((np.arange(side) + 0.5) * 3 / side - 1.5).astype(like.dtype))


def _horner(terms: Array, constant: float, takes_x: bool) -> Function:
    """y = y x + term for each term, from y = `constant`. Without `takes_x`, x and it swap.

    A tile of elements takes each step together, so that Numba can vectorise across them.
    """

    def loop(x: Array, y: Array, added: Array) -> Array:
        fixed = x.dtype.type(constant)
        for tile in prange(-(-len(x) // _TILE)):
            given, made = x[tile * _TILE :][:_TILE], y[tile * _TILE :][:_TILE]
            for i in range(len(made)):
                made[i] = fixed if takes_x else given[i]
            for term in added:
                for i in range(len(made)):
                    made[i] = made[i] * (given[i] if takes_x else fixed) + term
        return y

    fast, result = compiled(loop), Kept()
    return lambda x: fast(x, result(lambda: np.empty_like(x)), terms.astype(x.dtype))


def chain(params: Params) -> Function:
    return _horner(np.full(int(params["steps"]), 2**-9), 1 - 2**-10, takes_x=False)


def poly(params: Params) -> Function:
    k = np.arange(1, int(params["degree"]) + 1)
    return _horner((-1) ** k * (1 + k % 8) / 8, 1 / 8, takes_x=True)


def peer(threads: int) -> Peer:
    numba.set_num_threads(min(threads, numba.config.NUMBA_NUM_THREADS))
    return Peer(
        "Numba",
        str(numba.__version__),
        {
            "distance": distance,
            "chain": chain,
            "poly": poly,
            "heat": heat,
            "histogram": histogram,
            "nbody": nbody,
            "mandelbrot": mandelbrot,
        },
    )
