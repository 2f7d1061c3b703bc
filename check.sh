#!/usr/bin/env bash
# The project's own checks, then the suite on PoCL 7.1 and on Intel's CPU runtime. Installs what it needs.
set -euo pipefail
root=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
cd "$root"
# shellcheck source=scripts/drivers.sh
source scripts/drivers.sh

step() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

step 'tools and drivers'
install_system gcc libc6-dev git ocl-icd-opencl-dev
install_conda linters shellcheck actionlint
PATH=$DRIVERS/linters/bin:$PATH
if [[ -z ${CHROMIUM:-} ]]; then
    type -P chromium >/dev/null || type -P google-chrome >/dev/null || install_system chromium
    CHROMIUM=$(type -P google-chrome || type -P chromium)
fi
export CHROMIUM
intel=$(use_driver intel && echo "$driver")
results=target/results
mkdir -p "$results"

step 'format and lints'
cargo fmt --all --check
cargo clippy --quiet --locked --workspace --all-targets -- -D warnings
RUSTDOCFLAGS='-D warnings' cargo doc --quiet --no-deps --lib
shellcheck --external-sources ./*.sh scripts/*.sh .ci/run
actionlint

step "the harness's own tests"
CL_UTEST_TEST_DRIVER=$intel cargo test --quiet --workspace -- --include-ignored

for name in pocl-7.1 intel; do
    step "the suite on $name"
    ./run_utests.sh --with "$name" --json "$results/$name.jsonl" --junit "$results/$name.xml"
    # Both drivers have sub-groups, so a skip here means that detecting them has broken.
    for operation in all any ballot broadcast reduce_add shuffle shift_right; do
        grep -Eq "^\{\"name\":\"subgroup::$operation(::[^\"]*)?\",\"status\":\"(pass|fail|crash)\"" "$results/$name.jsonl" ||
            fail 1 "subgroup::$operation did not run on $name"
    done
done

step 'a sample of the planted bugs'
cargo run --quiet --package plant-bugs -- --driver "$intel" --sample 12

step 'the packaged crate'
cargo package --quiet --allow-dirty --no-verify
step 'all checks passed'
