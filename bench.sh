#!/usr/bin/env bash
# The benchmark: ./bench.sh [DRIVER [PART]...], with DRIVER as for `run_utests.sh --with`.
set -euo pipefail
root=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
cd "$root"
# shellcheck source=scripts/drivers.sh
source scripts/drivers.sh

use_driver "${1:-pocl-7.1}"
use_baseline
install_system gcc libc6-dev ocl-icd-opencl-dev piglit
cargo build --quiet --release --target-dir target --package cl-utest --package bench
exec target/release/bench --binary target/release/run_utests --driver "$driver" "${@:2}" -- "${expectations[@]}"
