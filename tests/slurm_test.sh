#!/usr/bin/env bash
# Starts a Slurm of one node on loopback, as root, and runs examples/slurm/submit.sh on it.
# Usage: tests/slurm_test.sh PATH/TO/breakeven
set -euo pipefail
program=$(realpath "$1")
submit=$(realpath "$(dirname "$0")/../examples/slurm/submit.sh")
work=$(mktemp -d)
chmod 755 "$work"
# shellcheck disable=SC2046
trap 'kill $(jobs -p) 2>/dev/null; wait; rm -rf "$work"' EXIT
cd "$work"
mkdir state spool

export SLURM_CONF=$work/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
ProctrackType=proctrack/pgid
TaskPlugin=task/none
MpiDefault=none
ReturnToService=2
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=1
PartitionName=all Nodes=ALL Default=YES
CONF
head -c 128 /dev/urandom >munge.key
chmod 600 munge.key
munged --foreground --force --socket="$work/munge.socket" --key-file="$work/munge.key" --pid-file="$work/munge.pid" \
  --seed-file="$work/munge.seed" 2>munge.log &
until [[ -S munge.socket ]] || ((SECONDS > 20)); do sleep 0.1; done
slurmctld -D 2>slurmctld.log &
slurmd -D 2>slurmd.log &

wait_for() {
  for _ in $(seq 180); do if eval "$1" 2>/dev/null; then return; else sleep 1; fi; done
  tail -n 20 ./*.log ./*/*.log >&2
  echo "timed out waiting for: $1" >&2
  exit 1
}
wait_for 'sinfo -h -o %t | grep -qx idle'

out="a b; 50%"
SHARD_RESOURCES=--exclusive "$submit" "$program" 3 "$out" sum axpy dot distance --sizes 1K,4K --repeat 3 --no-probe
wait_for '! squeue -h | grep -q .'
jq -e '(.workloads | keys) == ["axpy", "distance", "dot", "sum"] and ([.nodes[].shard] == [1, 2, 3])
       and all(.warnings[]; test("missing") | not)' "$out/results.json"
grep -q '<svg' "$out/report.html"
echo "Slurm ran three shards and merged them."
