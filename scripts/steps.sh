# shellcheck shell=bash
# The steps of check.sh, each a function step_NAME. Sourced after drivers.sh, in the repository's root.

# shellcheck disable=SC2034 # check.sh reads both lists.
{
    # The steps that only compile come first, while the drivers download.
    GATE=(format clippy build lint-scripts tests pocl two-devices spirv intel-quick)
    BEYOND_GATE=(rustdoc example browser catalogue ignored intel thorough routes modes reproducers planted-bugs package live-kernels rusticl)
}

target=${CARGO_TARGET_DIR:-${root:?}/target}
results=target/results

start_downloads() {
    (install_conda linters shellcheck actionlint && use_driver intel && use_driver pocl-7.1 && use_spirv_tools) &
    downloads=$!
}

await_downloads() {
    [[ -z $downloads ]] || wait "$downloads"
    downloads=''
}

# Steps share one build: another set of packages or features would compile everything again.
shared_cargo() { RUSTC_WORKSPACE_WRAPPER=$root/scripts/rustc.sh cargo "$1" --quiet --locked --workspace "${@:2}"; }

# Runs a command with Intel's runtime as $driver, and as the driver of the harness's tests.
on_intel() {
    await_downloads
    (
        use_driver intel
        use_spirv_tools
        # Like the reproducers, the tests use the system's loader.
        unset OPENCL_DYLIB_PATH
        export CL_UTEST_TEST_DRIVER=${driver:?} CL_UTEST_TEST_BASELINE=baselines/${baseline:?}.txt
        "$@"
    )
}

ignored_tests() { on_intel shared_cargo test --tests -- --ignored "$@"; }

# suite DRIVER LABEL [ARGUMENT]...: a run against the driver's baseline, into $results/LABEL.*.
suite() {
    step_build
    await_downloads
    mkdir -p "$results"
    CL_UTEST_BINARY=$target/debug/run_utests \
        ./run_utests.sh --with "$1" --json "$results/$2.jsonl" --junit "$results/$2.xml" "${@:3}"
}

# These drivers have sub-groups, so a skip of these means that detecting them has broken.
expect_sub_groups() {
    local operation
    for operation in all any ballot broadcast reduce_add shuffle shift_right; do
        jq --exit-status --slurp --arg test "subgroup::$operation::" \
            'map(select(.name + "::" | startswith($test))) | any(.status | IN("pass", "fail", "crash"))' \
            "$results/$1.jsonl" >/dev/null || fail 1 "subgroup::$operation did not run in $results/$1.jsonl"
    done
}

# expect_passes LABEL TEXT: most cases with this in their names pass, so that skips cannot make the run green.
expect_passes() {
    jq --exit-status --slurp --arg text "$2" \
        'map(select(.name // "" | contains($text))) | (map(select(.status == "pass")) | length) * 2 > length' \
        "$results/$1.jsonl" >/dev/null || fail 1 "too few cases with $2 passed in $results/$1.jsonl"
}

step_format() { cargo fmt --all --check; }

step_clippy() { cargo clippy --quiet --locked --workspace --all-targets -- -D warnings; }

step_build() {
    [[ -e $target/debug/run_utests ]] || say "building the suite and its tests; the first build takes some minutes"
    shared_cargo test --no-run
}

step_lint-scripts() {
    await_downloads
    local PATH=$DRIVERS/linters/bin:$PATH
    shellcheck --external-sources ./*.sh scripts/*.sh .ci/run
    actionlint
}

# Many tests wait for a timeout, so more threads than cores keep the cores busy.
step_tests() { on_intel shared_cargo test -- --test-threads $(($(nproc) + 2)); }

step_pocl() {
    suite pocl-7.1 pocl-7.1
    expect_sub_groups pocl-7.1
}

step_two-devices() {
    local stem=baselines/pocl-7.1-two-devices
    POCL_DEVICES='cpu cpu' suite pocl-7.1 two-devices --baseline "$stem.txt" --skips "$stem.skips.txt" devices
    expect_passes two-devices '::root_devices'
}

step_spirv() {
    suite pocl-7.1 spirv --via spirv group_size ndrange::offset structs::copy_through_local \
        builtin::hypot atomic::atomic_add subgroup::reduce_add::int barrier::in_for_loop::plain
    expect_passes spirv via::spirv::
}

step_routes() { suite intel intel-routes --quick --via spirv,binary,link,command_buffer,svm,usm,sub_device,out_of_order; }

step_intel-quick() {
    suite intel intel-quick --quick
    suite intel intel-subgroup subgroup
    expect_sub_groups intel-subgroup
}

step_rustdoc() { RUSTDOCFLAGS='-D warnings' cargo doc --quiet --locked --no-deps --lib; }

step_example() {
    shared_cargo build --all-targets
    await_downloads
    (use_driver intel && "$target/debug/own-suite" --driver "$driver")
}

step_browser() {
    if [[ -z ${CHROMIUM:-} ]]; then
        # The downloads may be using apt-get.
        await_downloads
        type -P chromium >/dev/null || type -P google-chrome >/dev/null || install_system chromium
        CHROMIUM=$(type -P google-chrome || type -P chromium)
    fi
    export CHROMIUM
    ignored_tests html::
}

step_catalogue() { ignored_tests catalogue::; }

step_modes() { ignored_tests modes::slow_; }

step_reproducers() { ignored_tests every_reproducer::slow_; }

# The ignored tests that have no step of their own.
step_ignored() { ignored_tests --skip html:: --skip catalogue:: --skip modes::slow_ --skip every_reproducer::slow_; }

step_intel() { suite intel intel; }

step_thorough() { suite intel intel-thorough --thorough; }

# Debian sid moves on by itself, so this step comes last: when it fails for that, the others have run.
step_rusticl() {
    await_downloads
    (use_driver rusticl-26.2 && [[ -n $baseline ]]) || fail 1 "record a baseline for the Rusticl that Debian sid now has"
    suite rusticl-26.2 rusticl-quick --quick
    suite rusticl-26.2 rusticl-subgroup subgroup
    expect_sub_groups rusticl-subgroup
}

step_planted-bugs() {
    shared_cargo build --all-targets
    await_downloads
    (use_driver intel && "$target/debug/plant-bugs" --driver "$driver" --suite "$target/debug/run_utests")
}

# The crate builds from its own files, and its binary has the checkout's cases and carries their kernels.
step_package() {
    local packaged=$target/packaged
    cargo package --quiet --locked --allow-dirty --package cl-utest --target-dir "$packaged"
    rm -r -- "$packaged/package"
    step_build
    diff <("$target/debug/run_utests" --list -a) <("$packaged/debug/run_utests" --list -a)
    await_downloads
    CL_UTEST_BINARY=$packaged/debug/run_utests ./run_utests.sh --with intel --quick
}

# The build of run_utests.sh finds its kernels, and depends on none of them.
step_live-kernels() {
    await_downloads
    CL_UTEST_BINARY='' ./run_utests.sh --with intel group_size
    local inputs
    inputs=$(<"$target/debug/run_utests.d")
    [[ $inputs != *"$root/kernels"* ]] || fail 1 "editing a kernel makes run_utests.sh build again"
}
