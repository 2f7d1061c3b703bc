#!/usr/bin/env bash
# Cargo's wrapper around rustc in check.sh. The unit tests of utests/ run for milliseconds, and optimising
# the whole suite for them takes half a minute. No profile can single out that one target.
[[ " $* " == *' --crate-name run_utests '* && " $* " == *' --test '* ]] && set -- "$@" -C opt-level=0
exec "$@"
