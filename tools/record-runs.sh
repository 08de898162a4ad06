#!/usr/bin/env bash
# Makes a folder of results/ on a machine with a GPU. Each stage takes under ten minutes on an H100.
# Usage: tools/record-runs.sh FOLDER/WITH/THE/PROGRAMS OUT [STAGE...]
# BUDGET=300s replaces the budget of the stage `catalogue`.
set -euo pipefail
bin=$(realpath "$1")
mkdir -p "$2"
out=$(realpath "$2")
shift 2
cd "$(dirname "$0")/.."
# On some virtual machines OpenBLAS takes the CPU for an older one, which would flatter our own
# gemm.
if [[ $("$bin/breakeven" doctor || true) == *OPENBLAS_CORETYPE=SkylakeX* ]]; then export OPENBLAS_CORETYPE=SkylakeX; fi

stage_catalogue() {
  # Predictions need sizes that fill the card, so the range is named.
  "$bin/breakeven" run --all --dtype f32,f64 --up-to 512M,heat=128M,kmeans=64M,knn=256M \
    --set pairwise.dim=128,512 --budget "${BUDGET:-460s}" --out "$out" >/dev/null
}

# The README's example. It needs no GPU, and comes after the program was rebuilt with this recording.
stage_chapter() {
  local folder
  folder=$(mktemp -d)
  "$bin/breakeven" report "$out" --workloads distance --chapter 4 --formats md --out "$folder"
  rm -rf "$out/figures"
  (cd "$folder" && cp --parents chapter.md figures/chapter-* "$out")
  rm -r "$folder"
}

# Each workload at one large size, against the machine's limits.
stage_limits() {
  "$bin/breakeven" run --all --from 2G --up-to 2G,pairwise=256M,knn=128M,poly=512M,fft=256M,kmeans=64M,sort=512M,spmv=512M,sobel=256M \
    --set distance.dim=2,128 --set poly.degree=512 --set spmv.pattern=stencil,random,skewed --no-refine --repeat 5 \
    --series cpu/threads,cpu/library,gpu/kernel --out "$out/limits" >/dev/null
  python3 tools/shares.py "$out/limits/results.json" >"$out/limits/shares.md"
}

# At about 256 MiB, since `compare` copies and checks every array many times.
peers_of() {
  local folder
  folder=$(mktemp -d)
  "$bin/breakeven" run "$@" --from 256M --no-refine --no-probe --no-one-shot --repeat 9 --out "$folder" \
    --series cpu/threads,cpu/library,gpu/resident,gpu/pageable,gpu/staged,gpu/pinned,gpu/streams,gpu/zero-copy >/dev/null
  python3 -m peers "$folder/results.json"
  rm -r "$folder"
}

# In two parts, which together take over ten minutes.
stage_peers_1() {
  peers_of fft gemm mandelbrot nbody sort distance kmeans knn pairwise add axpy blackscholes blur chain heat poly \
    sobel dot histogram minmax --up-to 256M,kmeans=64M --set distance.dim=2,128 >"$out/peers-1.md"
}

stage_peers_2() {
  peers_of montecarlo scan spmv sum --up-to 256M --set spmv.pattern=stencil,random >"$out/peers-2.md"
}

stage_mkl() {
  python3 tools/check_mkl.py "$bin/breakeven" >"$out/mkl.md"
}

stage_probe() {
  "$bin/breakeven" probe --bytes 48M >"$out/probe.txt" 2>/dev/null
}

stage_repeatability() {
  python3 tools/repeatability.py "$bin/breakeven" "${TMPDIR:-/tmp}/repeatability-$$" >"$out/repeatability.txt"
}

# Twenty sizes a factor apart, from the first.
between() {
  python3 -c "print(*(round($1 * $2 ** step) for step in range(20)))"
}

# shellcheck disable=SC2046
stage_choosing() {
  "$bin/breakeven_choosing" "$out/results.json" distance $(between 300 1.74)
  "$bin/breakeven_choosing" "$out/results.json" pairwise $(between 11 1.31)
  "$bin/breakeven_choosing" "$out/results.json" gemm $(between 11 1.285)
} >"$out/choosing.txt"

stage_tests() {
  tools/record-gpu-tests.sh "$bin/breakeven_gpu_tests" >"$out/gpu-tests.txt"
}

stage_past_2_31() {
  tests/past_2_31.sh "$bin/breakeven" 3 >"$out/past-2-31.txt"
}

if [[ $# == 0 ]]; then set -- catalogue choosing probe limits peers_1 peers_2 mkl repeatability tests past_2_31; fi
for stage in "$@"; do "stage_$stage"; done
# `breakeven report` makes them again.
rm -f "$out/report.html" "$out/limits/report.html"
