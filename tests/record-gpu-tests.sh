#!/usr/bin/env bash
# Runs the GPU's tests, and then a thinner choice of their cases under compute-sanitizer.
# Usage: tests/record-gpu-tests.sh PATH/TO/breakeven_gpu_tests >gpu-tests.txt
set -euo pipefail
tests=$1

step() {
  echo "== ${*/#"$tests"/breakeven_gpu_tests}"
  "$@" 2>&1 | grep --line-buffered -v -e '^\[ RUN' -e '^\[---' -e '^$'
}

nvidia-smi --query-gpu=name,driver_version --format=csv,noheader
step "$tests"
# The tests of faults are left out: their kernels are wrong on purpose.
sanitizer=(compute-sanitizer --error-exitcode 1)
step env BREAKEVEN_TEST_STRIDE=5 "${sanitizer[@]}" --tool memcheck "$tests" '--gtest_filter=*Generated*_kernels:LargeTiles*:Uncuttable*:*UnevenLastChunk*'
# racecheck watches only shared memory, and is very slow, so it gets the workloads that use some.
shared=$(printf '*/%s_*_kernels:' pairwise knn blur sum dot minmax histogram scan gemm nbody extremes)
step env BREAKEVEN_TEST_STRIDE=11 "${sanitizer[@]}" --tool racecheck "$tests" "--gtest_filter=$shared"
