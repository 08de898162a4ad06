#!/usr/bin/env bash
# Runs the GPU's tests, and then a thinner choice of their cases under compute-sanitizer.
# Usage: tools/record-gpu-tests.sh PATH/TO/breakeven_gpu_tests [SHARDS] >gpu-tests.txt
set -euo pipefail
tests=$1
shards=${2:-12}
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
failed=0

# The shards run side by side, and their output follows in order.
step() {
  echo "== ${*/#"$tests"/breakeven_gpu_tests}"
  local shard jobs=()
  for ((shard = 0; shard < shards; ++shard)); do
    GTEST_TOTAL_SHARDS=$shards GTEST_SHARD_INDEX=$shard "$@" >"$folder/$shard" 2>&1 &
    jobs+=($!)
  done
  for shard in "${!jobs[@]}"; do
    wait "${jobs[shard]}" || failed=1
    grep -v -e '^\[ RUN' -e '^\[---' -e '^\[===.* Running' -e '^Note: Google Test filter' -e '^$' "$folder/$shard"
  done
}

nvidia-smi --query-gpu=name,driver_version --format=csv,noheader
step "$tests"
# The tests of faults are left out: their kernels are wrong on purpose.
# gpu/resident launches the same kernels as gpu/kernel.
sanitizer=(BREAKEVEN_TEST_SERIES=gpu/resident compute-sanitizer --error-exitcode 1)
step env BREAKEVEN_TEST_STRIDE=5 "${sanitizer[@]}" --tool memcheck "$tests" '--gtest_filter=*Generated*_kernels:LargeTiles*:Screening*:Uncuttable*:*UnevenLastChunk*'
# racecheck watches only shared memory, and is very slow, so it gets small cases of the workloads
# that use some. It reports hazards inside cuSPARSE, whose code is not ours, so that is left out.
shared=$(printf '*/%s_*_kernels:' pairwise knn blur sum dot minmax histogram scan gemm nbody heat kmeans spmv sort sobel montecarlo extremes)
step env BREAKEVEN_TEST_STRIDE=11 BREAKEVEN_TEST_FLOPS=2e6 "${sanitizer[@]}" --tool racecheck --kernel-name-exclude kns=cusparse "$tests" "--gtest_filter=$shared"
exit $failed
