#!/usr/bin/env bash
# The project's own checks: ./check.sh [--all | STEP...]. Installs what it needs.
set -euo pipefail
root=$(dirname -- "$(readlink -f -- "${BASH_SOURCE[0]}")")
cd "$root"
# shellcheck source=scripts/drivers.sh
source scripts/drivers.sh
# shellcheck source=scripts/steps.sh
source scripts/steps.sh

usage="usage: ./check.sh [--all | STEP...]
The gate, which is the default: ${GATE[*]}
What --all adds: ${BEYOND_GATE[*]}"
case $* in
'') steps=("${GATE[@]}") ;;
--all) steps=("${GATE[@]}" "${BEYOND_GATE[@]}") ;;
-h | --help) echo "$usage" && exit ;;
*) steps=("$@") ;;
esac
for step in "${steps[@]}"; do
    declare -F "step_$step" >/dev/null || fail 2 "there is no step '$step'"$'\n'"$usage"
done

announce() { printf '\n== %s (at %d s)\n' "$1" "$SECONDS"; }

announce 'tools and drivers'
# An installation that outlived this script would collide with the next one.
trap wait EXIT
cargo fetch --quiet --locked &
install_system gcc libc6-dev git jq ocl-icd-opencl-dev
start_downloads

for step in "${steps[@]}"; do
    announce "$step"
    "step_$step"
done
announce "passed: ${steps[*]}"
