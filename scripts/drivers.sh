# shellcheck shell=bash
# The drivers that `--with` knows. Sourced, with $root set.

# shellcheck source=scripts/install.sh
source "${root:?}/scripts/install.sh"
# shellcheck source=scripts/rusticl.sh
source "$root/scripts/rusticl.sh"

# These need no variable and no launcher, so they can be the driver of --against too.
PLAIN_DRIVER_NAMES='pocl-7.1 pocl-6.0 pocl-5.0 pocl-3.1 pocl-system intel oclgrind nvidia'
DRIVER_NAMES="$PLAIN_DRIVER_NAMES rusticl-26.2 rusticl"

# Prints the path of the ICD loader that the dynamic linker finds, if any.
system_loader() {
    local folder folders
    IFS=: read -ra folders <<<"${LD_LIBRARY_PATH:-}"
    for folder in "${folders[@]}"; do
        [[ -e ${folder:-.}/libOpenCL.so.1 ]] && echo "${folder:-.}/libOpenCL.so.1" && return
    done
    PATH=$PATH:/sbin ldconfig -p 2>/dev/null | awk '$1 == "libOpenCL.so.1" && !found++ { print $NF }'
}

# Khronos's loader reads OCL_ICD_FILENAMES, and so holds that word. ocl-icd does neither.
loader_reads_filenames() {
    grep -qsF OCL_ICD_FILENAMES -- "${OPENCL_DYLIB_PATH:-$(system_loader)}"
}

environment_names_driver() {
    [[ -n ${OCL_ICD_VENDORS:-}${OPENCL_DYLIB_PATH:-}${OPENCL_VENDOR_PATH:-} ]] ||
        { [[ -n ${OCL_ICD_FILENAMES:-} ]] && loader_reads_filenames; }
}

has_installed_driver() {
    environment_names_driver || compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null
}

# Whether the machine's one driver is the distribution's PoCL, installed by this script.
only_driver_is_ours() {
    [[ -e $DRIVERS/pocl-system ]] && ! environment_names_driver &&
        [[ $(echo /etc/OpenCL/vendors/*.icd) == /etc/OpenCL/vendors/pocl.icd ]]
}

use_conda_driver() {
    install_conda "$1" "$2" ocl-icd
    local files=("$DRIVERS/$1"/etc/OpenCL/vendors/*.icd)
    driver=${files[0]} baseline=$1
    # The machine may have no loader of its own.
    export OPENCL_DYLIB_PATH=$DRIVERS/$1/lib/libOpenCL.so.1
    driver_variables=(OPENCL_DYLIB_PATH)
}

# match_baseline PACKAGE FOUND BASELINE VERSION: a baseline holds for one version only.
match_baseline() {
    baseline=$3
    if [[ $2 != "$4"[.-]* ]]; then
        say "$1 is version $2, and the shipped baseline is for $4, so none is applied"
        baseline=''
    fi
}

# use_system_driver PACKAGE DRIVER BASELINE VERSION
use_system_driver() {
    install_system "$1" ocl-icd-libopencl1
    driver=$2
    match_baseline "$1" "$(dpkg-query -W -f '${Version}' "$1")" "$3" "$4"
}

# use_sid_rusticl VERSION
use_sid_rusticl() {
    local prefix
    prefix=$(realpath -m -- "$DRIVERS/rusticl-$1")
    install_rusticl "$prefix"
    driver=$prefix/usr/lib/lib/libRusticlOpenCL.so.1 launcher=("$root/scripts/with_rusticl.sh" "$prefix")
    match_baseline "Debian sid's Rusticl" "$(<"$prefix/.complete")" "rusticl-$1" "$1"
    driver_variables=(RUSTICL_ENABLE)
}

# Installs a driver, and sets $driver to what --driver takes and $baseline to its name in baselines/.
# $driver_variables names the variables that it exports, and $launcher is the command, if any, that starts its programs.
# shellcheck disable=SC2034 # The caller reads them.
use_driver() {
    driver_variables=() launcher=()
    case ${1,,} in
    pocl | pocl-7.1) use_conda_driver pocl-7.1 pocl-cpu=7.1 ;;
    pocl-6.0) use_conda_driver pocl-6.0 pocl-cpu=6.0 ;;
    pocl-5.0) use_conda_driver pocl-5.0 pocl-cpu=5.0 ;;
    intel) use_conda_driver intel intel-opencl-rt=2026.2 ;;
    pocl-system)
        has_installed_driver || { mkdir -p -- "$DRIVERS" && touch -- "$DRIVERS/pocl-system"; }
        use_system_driver pocl-opencl-icd /etc/OpenCL/vendors/pocl.icd pocl-3.1 3.1
        ;;
    pocl-3.1)
        use_driver pocl-system
        [[ -n $baseline ]] || fail 125 "this distribution does not have PoCL 3.1; --with pocl-system uses the one it has"
        ;;
    rusticl-26.2) use_sid_rusticl 26.2 ;;
    rusticl)
        use_system_driver mesa-opencl-icd /etc/OpenCL/vendors/rusticl.icd rusticl 22.3
        export RUSTICL_ENABLE=llvmpipe LP_CL=1
        driver_variables=(RUSTICL_ENABLE LP_CL)
        ;;
    oclgrind) use_system_driver oclgrind /usr/lib/oclgrind/liboclgrind-rt-icd.so oclgrind 21.10 ;;
    # It comes with the kernel module, so there is nothing to install.
    nvidia) driver=libnvidia-opencl.so.1 baseline=nvidia ;;
    *) fail 2 "unknown driver '$1'; --with takes one of: $DRIVER_NAMES" ;;
    esac
}

# Sets $expectations to the options that apply $baseline and its skip list.
use_baseline() {
    local stem=$root/baselines/$baseline
    expectations=()
    [[ -z $baseline ]] || expectations+=(--baseline "$stem.txt")
    [[ ! -e $stem.skips.txt ]] || expectations+=(--skips "$stem.skips.txt")
}

# Installs the tools of the spirv route, and names each to run_utests unless the user has named another.
use_spirv_tools() {
    [[ -z ${CL_UTEST_CLANG:-} || -z ${CL_UTEST_LLVM_SPIRV:-} || -z ${CL_UTEST_SPIRV_VAL:-} ]] || return 0
    install_conda spirv-tools clang-19 llvm-spirv-19 spirv-tools
    local folder
    folder=$(printf '%q' "$DRIVERS/spirv-tools/bin")
    export CL_UTEST_CLANG=${CL_UTEST_CLANG:-$folder/clang-19}
    export CL_UTEST_LLVM_SPIRV=${CL_UTEST_LLVM_SPIRV:-$folder/llvm-spirv-19}
    export CL_UTEST_SPIRV_VAL=${CL_UTEST_SPIRV_VAL:-$folder/spirv-val}
}
