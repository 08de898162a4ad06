#!/usr/bin/env bash
# Submits a run as a Slurm array of shards, and a job that merges them once all have ended, well or not.
#
#   submit.sh BREAKEVEN SHARDS DIR [OPTIONS OF RUN...]
#   SBATCH_PARTITION=gpu submit.sh bin/breakeven 4 results --all
#
# DIR must be on a file system that the nodes share. Submitting the same again finishes what is missing.
# SHARD_RESOURCES replaces what a shard asks for. A node of its own keeps other jobs out of the CPU's times.
set -euo pipefail
if (($# < 3)) || [[ ! $2 =~ ^[1-9][0-9]*$ ]]; then
  sed -n '2,8s/^# \?//p' "$0" >&2
  exit 2
fi
program=$(realpath -e "$1")
shards=$2
mkdir -p "$3"
folder=$(realpath "$3")
shift 3
read -ra resources <<<"${SHARD_RESOURCES:---exclusive --gpus=1 --time=30}"

# The arguments pass as arguments, so that no shell reads them again.
array=$(sbatch --parsable --job-name=breakeven --array="1-$shards" --nodes=1 "${resources[@]}" \
  --output="${folder//%/%%}/shard-%a.log" /dev/stdin "$program" "$shards" "$folder" "$@" <<'JOB'
#!/bin/bash
exec "$1" run "${@:4}" --shard "$SLURM_ARRAY_TASK_ID/$2" --out "$3/shard-$SLURM_ARRAY_TASK_ID" --resume
JOB
)
merge=$(sbatch --parsable --job-name=breakeven-merge --dependency="afterany:${array%%;*}" --time=10 \
  --output="${folder//%/%%}/merge.log" /dev/stdin "$program" "$folder" <<'JOB'
#!/bin/bash
exec "$1" merge "$2"/shard-*/results.json --out "$2"
JOB
)
echo "Shards: job $array. Merge: job $merge. The report will be $folder/report.html"
