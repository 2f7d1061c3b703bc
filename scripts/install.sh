# shellcheck shell=bash
# Installs packages from conda-forge and from the distribution. Sourced, with $root set.

DRIVERS=${CL_UTEST_DRIVERS:-${root:?}/.drivers}

say() { printf '%s: %s\n' "${0##*/}" "$*" >&2; }

fail() {
    say "$2"
    exit "$1"
}

conda_client() {
    type -P micromamba || type -P mamba || type -P conda
}

# Installs Debian or Ubuntu packages, unless they are there.
install_system() {
    local package missing=() as_root=()
    type -P apt-get >/dev/null || fail 125 "install your distribution's equivalent of: $*"
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    ((EUID == 0)) || as_root=(sudo)
    say "installing ${missing[*]} with apt-get"
    "${as_root[@]}" apt-get -qq update >&2 || say "apt-get update failed; trying the package lists as they are"
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq install --no-install-recommends "${missing[@]}" >/dev/null ||
        fail 125 "could not install ${missing[*]}; as root, run: apt-get install ${missing[*]}"
}

# With no conda client, conda's own rattler library does the work from a Python environment.
install_with_rattler() {
    local python=$DRIVERS/rattler/bin/python
    if ! "$python" -c 'import rattler' 2>/dev/null; then
        python3 -c 'import ensurepip' 2>/dev/null || install_system python3-venv
        python3 -m venv "$DRIVERS/rattler" && "$python" -m pip install --quiet 'py-rattler==0.30.*' || return
    fi
    "$python" "$root/scripts/conda_install.py" "$@"
}

# install_conda NAME PACKAGE...: installs into $DRIVERS/NAME, unless that has been done.
install_conda() {
    local prefix=$DRIVERS/$1 client
    shift
    # The files hold their own paths, so an environment that has been moved is made again.
    [[ -e $prefix/.complete && $(<"$prefix/.complete") == "$prefix $*" ]] && return
    say "installing $* from conda-forge into $prefix"
    rm -rf -- "$prefix"
    mkdir -p -- "$DRIVERS"
    if client=$(conda_client); then
        "$client" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@"
    else
        install_with_rattler "$prefix" "$@"
    fi >&2 || fail 125 "could not install $* from conda-forge"
    echo "$prefix $*" >"$prefix/.complete"
}
