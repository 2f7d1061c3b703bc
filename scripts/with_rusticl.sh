#!/usr/bin/env bash
# Runs a program on the Rusticl that rusticl.sh has unpacked: with_rusticl.sh PREFIX PROGRAM [ARGS]...
#
# The driver needs a newer C library than the machine may have, so what runs is a copy of the program that names that
# library. Unlike ld.so as a wrapper, this holds when the program starts itself, and leaves other programs alone.
set -euo pipefail
if (($# < 2)) || [[ ! -e $1/.complete ]]; then
    echo "usage: $0 PREFIX PROGRAM [ARGS]..., where PREFIX is the folder that --with has unpacked Rusticl into" >&2
    exit 2
fi
prefix=$(readlink -f -- "$1")
program=$(type -P -- "$2") || { echo "$0: $2 is no program" >&2 && exit 2; }
libraries=$prefix/usr/lib/lib
linker=("$libraries"/ld-linux*.so.*)

# Runs may start at the same time, so each program has its own place, and is put there in one step.
folder=$prefix/programs/$(readlink -f -- "$program" | cksum | tr ' ' -)
mkdir -p -- "$folder"
copy=$folder/${program##*/}
"${linker[0]}" --library-path "$libraries" "$prefix/usr/bin/patchelf" --output "$copy.$$" \
    --set-interpreter "${linker[0]}" --force-rpath --set-rpath "$libraries" "$program" || exit 125
chmod +x -- "$copy.$$"
mv -f -- "$copy.$$" "$copy"

export RUSTICL_ENABLE=llvmpipe OCL_ICD_VENDORS=$libraries/libRusticlOpenCL.so.1
exec "$copy" "${@:3}" 200<"$prefix/usr/lib/clc"
