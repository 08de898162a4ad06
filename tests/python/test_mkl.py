"""The lengths at which MKL is not asked. libm stands in for it, and has none of its functions."""

import json
import platform
import subprocess
import sys
from pathlib import Path

import breakeven
import numpy as np
import pytest

pytestmark = pytest.mark.skipif(platform.machine() != "x86_64", reason="MKL is for x86")


@pytest.fixture(autouse=True)
def libm_as_mkl(monkeypatch):
    monkeypatch.setenv("BREAKEVEN_MKL", "libm.so.6")


def run_fft(sizes):
    options = {"series": "cpu/library", "repeat": 3, "probe": False}
    return breakeven.run("fft", dtype=["f32", "f64"], sizes=sizes, **options)


def test_only_multiples_of_a_prime_above_13_are_skipped_and_only_in_f64():
    refused = {
        (row["dtype"], row["size"])
        for row in run_fft([1, 4, 17, 26, 34, 37, 129, 169, 272, 289]).measurements
        if "loses digits" in row.get("reason", "")
    }
    assert refused == {("f64", size) for size in (34, 129, 272, 289)}


def test_a_call_goes_on_if_the_results_chose_mkl_and_it_refuses():
    saved = run_fft([32, 64]).data
    timed = [row for row in saved["measurements"] if row["status"] == "ok"]
    saved["measurements"] = [row | {"variant": "mkl"} for row in timed]
    Path("saved.json").write_text(json.dumps(saved))
    x = np.random.default_rng(1).random((34, 34)) + 1j
    np.save("x.npy", x)

    # A process looks for MKL only once, so each call gets its own.
    call = "breakeven.compute('fft', numpy.load('x.npy'), results='saved.json')"
    script = f"import breakeven, numpy; numpy.save('called.npy', {call})"
    subprocess.run([sys.executable, "-c", script], check=True)
    words = ["compute", "fft", "--input=x.npy", "--machine=saved.json", "--output=typed.npy"]
    said = subprocess.run(
        [sys.executable, "-m", "breakeven", *words], check=True, capture_output=True, text=True
    )

    assert "MKL loses digits" in said.stderr
    for name in ("called.npy", "typed.npy"):
        np.testing.assert_allclose(np.load(name), np.fft.fft2(x), atol=1e-11)
