#!/usr/bin/env bash
# ./run's choice of installer, with stand-ins for the installers and the build tools.
set -euo pipefail
source_root=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset BREAKEVEN_DEPS MAMBA_EXE CONDA_EXE CUDAARCHS CXX CI

tool() {
  printf '#!/bin/bash\necho "%s $*" >>"%s/calls"\n%s\n' "$1" "$work" "${2:-}" >"$work/bin/$1"
  chmod +x "$work/bin/$1"
}

fresh_machine() {
  rm -rf "${work:?}"/*
  mkdir -p "$work/bin" "$work/a checkout/cmake"
  cp "$source_root"/{run,environment.yml} "$work/a checkout"
  cp "$source_root"/cmake/{install-dependencies.sh,gpu-architectures} "$work/a checkout/cmake"
  for name in bash cat dirname env grep ls mkdir nproc paste rm sed sort touch tr; do ln -s "$(command -v $name)" "$work/bin"; done
  tool c++ 'echo 12'
  tool ninja
  # shellcheck disable=SC2016
  tool cmake 'touch "$4/build.ninja"'
}

build() {
  : >"$work/calls"
  PATH=$work/bin "$work/a checkout/run" build >"$work/out" 2>"$work/err"
}

expect() { grep -qe "$2" "$work/$1" || { echo "expected '$2' in:" && cat "$work/$1" && exit 1; }; }
expect_no() { ! grep -e "$2" "$work/$1" || exit 1; }

fresh_machine
# shellcheck disable=SC2016
tool mamba 'mkdir -p "$5"'
tool apt-get
tool nvidia-smi 'echo 8.6'
build
expect err 'Installing into .deps/env from conda-forge: .*tbb-devel'
expect calls 'CMAKE_CUDA_ARCHITECTURES=86'
expect calls 'ninja .* breakeven_for_this_machine'
expect_no calls apt-get
build
expect_no calls '^mamba\|^cmake'
expect_no err .

# The first default run comes before the rest of the build, and later ones after it.
tool breakeven
# shellcheck disable=SC2016
tool ninja 'mkdir -p "$2/bin" && cat "${0%/*}/breakeven" >"$2/bin/breakeven" && chmod +x "$2/bin/breakeven"'
ln -s "$(command -v chmod)" "$work/bin"
for order in 'default_run breakeven run ninja .*this_machine$' 'this_machine breakeven run$'; do
  : >"$work/calls"
  PATH=$work/bin "$work/a checkout/run" 2>"$work/err"
  paste -s -d ' ' "$work/calls" >"$work/out"
  expect out "$order"
done
expect_no calls default_run

fresh_machine
tool apt-get
tool sudo '"$@"'
# shellcheck disable=SC2016
tool dpkg-query '[[ $4 == libtbb-dev ]] || echo installed'
build
expect err 'Installing with apt: libtbb-dev$'
expect calls 'apt-get install .* libtbb-dev$'

# A release without fast_float, such as Ubuntu 22.04: asking apt for it would fail the whole
# installation.
fresh_machine
# shellcheck disable=SC2016
tool apt-get '[[ $* != *fast-float* ]] && touch "${0%/*}/${*: -1}"'
tool sudo '"$@"'
# shellcheck disable=SC2016
tool dpkg-query '[[ $4 == libfast-float-dev || ($4 == libcli11-dev && ! -e ${0%/*}/$4) ]] || echo installed'
# shellcheck disable=SC2016
tool apt-cache '[[ $2 == libfast-float-dev ]] || echo "  Candidate: 1.0"'
build
expect calls 'apt-get install .* libcli11-dev$'
expect calls '^cmake'
build
expect_no calls apt-get

fresh_machine
status=0
build || status=$?
((status == 3))
expect err 'sudo apt-get install g++ cmake'
expect_no calls '^cmake'
