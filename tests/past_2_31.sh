#!/usr/bin/env bash
# Verifies each workload that is bound by memory on arrays of more than 2^31 elements, where an int would overflow.
# What the machine's memory cannot hold is named and left out: all of it takes about 32 GB on each side.
# Usage: tests/past_2_31.sh PATH/TO/breakeven
set -uo pipefail
series=cpu/simd,cpu/threads
if nvidia-smi >/dev/null 2>&1; then series+=,gpu/resident,gpu/pageable,gpu/staged; fi
past=$((2 ** 31 + 77))
failed=0
while read -r workload size options; do
  # shellcheck disable=SC2086
  "$1" run "$workload" --sizes "$size" $options --series "$series" --repeat 1 --no-probe --against none --time-limit 900s \
    --out "${TMPDIR:-/tmp}/past-2-31/$workload" 2>/dev/null | sed -n '4,/^$/p; /[Ss]kipped\|WRONG\|FAILED/p'
  case ${PIPESTATUS[0]} in 0 | 3) ;; *) failed=1 ;; esac
done <<LIST
histogram $past --dtype u8
histogram $past
sum $past
minmax $past
dot $past
scan $past
axpy $past
poly $past --set degree=1
distance $((past / 2 + 1))
blackscholes $((past / 3 + 1))
blur 46349 --set radius=1
LIST
exit $failed
