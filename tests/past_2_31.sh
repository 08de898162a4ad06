#!/usr/bin/env bash
# Verifies the workloads that are quick enough on more than 2^31 elements, where an int would
# overflow. What the machine's memory cannot hold is named and left out: each job takes up to 26 GB
# on each side.
# Usage: tests/past_2_31.sh PATH/TO/breakeven [JOBS]
set -uo pipefail
series=cpu/simd,cpu/threads
if nvidia-smi >/dev/null 2>&1; then series+=,gpu/resident,gpu/staged; fi
past=$((2 ** 31 + 77))
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT

program=$1
failed=0

# Runs the lines of its input, so many at a time. Status 3 is a size that does not fit.
run_lines() {
  # shellcheck disable=SC2016
  xargs -L 1 -P "$1" bash -c '"$0" run "$@" --repeat 1 --no-probe --against none --time-limit 900s >/dev/null 2>&1 || (($? == 3))' \
    "$program" || failed=$?
}

run_lines "${2:-1}" <<LIST
scan --sizes $past --series $series --out $folder/scan
sum --sizes $past --series $series --out $folder/sum
axpy --sizes $past --series $series --out $folder/axpy
add --sizes $past --series $series --out $folder/add
sobel --sizes 46349 --series $series --out $folder/sobel
montecarlo --sizes $((2 * past + 1)) --series $series --out $folder/montecarlo
histogram --sizes $past --series $series --out $folder/histogram
distance --sizes $((past / 2 + 1)) --series $series --out $folder/distance
blackscholes --sizes $((past / 3 + 1)) --series $series --out $folder/blackscholes
blur --sizes 46349 --set radius=1 --series $series --out $folder/blur
poly --sizes $past --set degree=1 --series $series --out $folder/poly
dot --sizes $past --series $series --out $folder/dot
minmax --sizes $past --series $series --out $folder/minmax
histogram --sizes $past --dtype u8 --series ${series/staged/staged,gpu/pageable,gpu/pinned} --out $folder/bytes
LIST
# Alone, since it takes 72 GiB of the host's memory.
run_lines 1 <<<"heat --sizes 46349 --set steps=2 --series $series --out $folder/heat"
python3 - "$folder"/*/results.json <<'PYTHON'
import json, sys
for path in sys.argv[1:]:
    for row in json.load(open(path))["measurements"]:
        detail = f"{row['checked_values']:,} values checked" if row["status"] == "ok" else row["reason"]
        print(f"{row['workload']} {row['dtype']} {row['size']:,} {row['series']} {row.get('variant', '')}: {row['status']}, {detail}")
PYTHON
exit "$failed"
