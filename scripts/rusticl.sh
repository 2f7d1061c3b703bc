# shellcheck shell=bash
# Unpacks Rusticl from Debian sid, with the C library that it needs, into a folder. Sourced after install.sh.

DEBIAN_KEYRING=/usr/share/keyrings/debian-archive-keyring.gpg
# The release that Mesa's package depends on, 22, does not link with sin and fma of float.
RUSTICL_LIBCLC=libclc-21

debian_mirror() {
    local mirror
    # shellcheck disable=SC2016 # The format is apt's.
    read -r mirror < <(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian')
    echo "${mirror:-http://deb.debian.org/debian}"
}

# sid_apt STATE ARGUMENT...: apt-get on sid, with the machine's proxies but none of its packages, pins or hooks.
sid_apt() {
    local state=$1
    shift
    if [[ ! -e $state/apt.conf ]]; then
        mkdir -p -- "$state"/{lists/partial,archives/partial,empty}
        touch -- "$state/status"
        echo "deb [signed-by=$DEBIAN_KEYRING target=Packages] $(debian_mirror) sid main" >"$state/sources.list"
        cat >"$state/apt.conf" <<END
#clear APT::Update;
#clear APT::Architectures;
#clear APT::Default-Release;
#clear DPkg;
APT::Sandbox::User "$(id -un)";
Dir::Cache "$state";
Dir::State "$state";
Dir::State::status "$state/status";
Dir::Etc::sourcelist "$state/sources.list";
Dir::Etc::sourceparts "$state/empty";
Dir::Etc::preferences "$state/empty/none";
Dir::Etc::preferencesparts "$state/empty";
END
    fi
    (cd -- "$state" && apt-get -qq --config-file apt.conf "$@") >&2
}

# install_rusticl PREFIX: an absolute path. Leaves the version of Mesa in PREFIX/.complete.
install_rusticl() {
    local prefix=$1 state=$1/apt package version
    [[ ! -e $prefix/.complete ]] || return 0
    type -P apt-get >/dev/null || fail 125 "unpacking Debian's Rusticl needs apt-get; name another build with --driver"
    [[ -e $DEBIAN_KEYRING ]] || install_system debian-archive-keyring
    say "unpacking Rusticl from Debian sid into $prefix"
    rm -rf -- "$prefix"
    # The two releases of libclc conflict, so ours is fetched apart, and unpacked last.
    if ! { sid_apt "$state" update --error-on=any &&
        sid_apt "$state" install --download-only --no-install-recommends mesa-opencl-icd patchelf &&
        sid_apt "$state" download "$RUSTICL_LIBCLC"; }; then
        fail 125 "could not download mesa-opencl-icd and $RUSTICL_LIBCLC from Debian sid"
    fi
    for package in "$state"/archives/*.deb "$state"/*.deb; do
        dpkg-deb --extract "$package" "$prefix" || fail 125 "could not unpack $package"
    done
    version=$(dpkg-deb --field "$state"/archives/mesa-opencl-icd_*.deb Version)
    rm -r -- "$state"

    # LLVM looks for its libraries, and Mesa for Clang's headers, in ../lib from their own folder.
    local folder=("$prefix"/usr/lib/*-linux-gnu*)
    ln -s -- "${folder[0]##*/}" "$prefix/usr/lib/lib"
    ln -s ../clang "${folder[0]}/clang"

    # libclc's folder is compiled in, and the machine's own would be read in silence. A name of the same length
    # leads to the folder that with_rusticl.sh opens.
    local library
    library=$(readlink -f -- "$prefix/usr/lib/lib/libRusticlOpenCL.so.1")
    LC_ALL=C sed -i 's|/usr/lib/clc/spirv|/dev/fd/200//spirv|g' "$library"
    grep -qF /dev/fd/200//spirv64 "$library" || fail 125 "Rusticl $version does not look for libclc in /usr/lib/clc"
    echo "$version" >"$prefix/.complete"
}
