#!/usr/bin/env bash
# Builds run_utests and runs it: ./run_utests.sh [--with DRIVER] [ARGS]...
#
# With --with it installs that driver if need be. Without, it uses the installed driver, or installs
# PoCL if there is none. A driver that it installs is judged against its file in baselines/.
# CL_UTEST_BINARY names a run_utests to use in place of building one.
set -euo pipefail
root=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
# shellcheck source=scripts/drivers.sh
source "$root/scripts/drivers.sh"

with='' under_oclgrind='' names_driver='' names_baseline='' runs_cases=yes needs_driver=yes takes_spirv=''
arguments=()
while (($#)); do
    case $1 in
    --with=*) with=${1#*=} && shift && continue ;;
    --with)
        (($# > 1)) || fail 2 "--with needs one of: $DRIVER_NAMES"
        with=$2 && shift 2 && continue
        ;;
    --driver | --driver=*) names_driver=yes ;;
    --against=*) set -- --against "${1#*=}" "${@:2}" && continue ;;
    --against)
        names_baseline=yes
        if [[ ! -e ${2:-} && " $PLAIN_DRIVER_NAMES " == *" ${2:-} "* ]]; then
            other=$(use_driver "$2" >&2 && printf '%s' "$driver")
            arguments+=(--against "$other") && shift 2 && continue
        fi
        ;;
    --baseline | --baseline=* | --accept-known | --accept-known=*) names_baseline=yes ;;
    --wrapper | --wrapper=*)
        read -r wrapper _ <<<"${1#--wrapper=}"
        [[ $1 != --wrapper ]] || read -r wrapper _ <<<"${2:-}"
        [[ ${wrapper##*/} != oclgrind ]] || under_oclgrind=yes
        ;;
    --via) [[ ,${2:-}, != *,[Ss][Pp][Ii][Rr][Vv],* ]] || takes_spirv=yes ;;
    --via=*[Ss][Pp][Ii][Rr][Vv]* | *via::spirv::*) takes_spirv=yes ;;
    --list-devices | --bench) runs_cases='' ;;
    -l | --list | --list-known | --describe | -V | --version | --report | --report=* | --completions*) needs_driver='' ;;
    -h | --help)
        needs_driver=''
        printf 'This script also takes --with DRIVER, one of: %s\n\n' "$DRIVER_NAMES"
        ;;
    esac
    arguments+=("$1")
    shift
done
[[ -z $with || -z $names_driver ]] || fail 2 "give --with or --driver, not both"

[[ -z $under_oclgrind || ${with:-oclgrind} == oclgrind ]] || fail 2 "under oclgrind the device is Oclgrind, not $with"

if [[ -n $needs_driver && -z $with && -z $names_driver && -z $under_oclgrind ]]; then
    [[ -z ${OCL_ICD_FILENAMES:-} ]] || loader_reads_filenames ||
        say "no OpenCL loader here reads OCL_ICD_FILENAMES; name that driver with --driver"
    if ! has_installed_driver; then
        if conda_client >/dev/null || [[ -e $DRIVERS/pocl-7.1/.complete ]]; then with=pocl-7.1; else with=pocl-system; fi
        say "no OpenCL driver is installed, so using $with"
    elif only_driver_is_ours; then
        with=pocl-system
    fi
fi
printf -v CL_UTEST_COMMAND '%q' "$0"
[[ -z $with ]] || printf -v CL_UTEST_COMMAND '%q --with %q' "$0" "$with"
export CL_UTEST_COMMAND CL_UTEST_COMMAND_SETS=''

options=() launcher=()
if [[ -n $needs_driver && -n $with ]]; then
    use_driver "$with"
    # Oclgrind as a wrapper brings its own device, and run_utests refuses that beside --driver.
    [[ -n $under_oclgrind ]] || options+=(--driver "$driver")
    # A rerun command need not repeat what its --with sets.
    CL_UTEST_COMMAND_SETS="--driver ${driver_variables[*]}"
    if [[ -n $baseline && -n $runs_cases && -n $names_baseline ]]; then
        # The shipped baseline could make the rerun of a failure green, and its skip list leave the case out.
        CL_UTEST_COMMAND+=' --baseline /dev/null'
    elif [[ -n $baseline && -n $runs_cases ]]; then
        say "expecting the known failures in baselines/$baseline.txt (--baseline /dev/null expects none, and skips none)"
        use_baseline
        options+=("${expectations[@]}")
    fi
fi

# Tools that are there serve a rerun too, whose arguments name no route.
if [[ -n $needs_driver && (-n $takes_spirv || -e $DRIVERS/spirv-tools/.complete) ]]; then
    use_spirv_tools
    [[ ${arguments[*]} =~ --(clang|llvm-spirv|spirv-val) ]] || CL_UTEST_COMMAND_SETS+=' --clang --llvm-spirv --spirv-val'
fi

[[ -z ${CL_UTEST_BINARY:-} ]] || exec "${launcher[@]}" "$CL_UTEST_BINARY" "${options[@]}" "${arguments[@]}"

target=${CARGO_TARGET_DIR:-$root/target}
[[ -e $target/debug/run_utests ]] || say "building run_utests; the first build takes some minutes"
# A suite that does not build has tested nothing, which is not the driver's fault.
cargo build --quiet --manifest-path "$root/Cargo.toml" --target-dir "$target" --bin run_utests --features live-kernels ||
    fail 125 "run_utests did not build"
exec "${launcher[@]}" "$target/debug/run_utests" "${options[@]}" "${arguments[@]}"
