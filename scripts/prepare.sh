# shellcheck shell=sh
# What the scripts share: installing what is missing, and building. They set $root first.
#
# A need is written TEST=PACKAGES, where TEST is a command, or lib:NAME for a pkg-config module,
# and PACKAGES are Debian's, with commas between them. All that is said goes to standard error.

: "${root:?}"

# shellcheck disable=SC2034 # the scripts use it
build_needs='cc=gcc,libc6-dev meson=meson ninja=ninja-build pkg-config=pkg-config re2c=re2c
    bison=bison lib:bdw-gc=libgc-dev lib:gmp=libgmp-dev lib:libutf8proc=libutf8proc-dev
    lib:libedit=libedit-dev'
picture_needs='lib:librsvg-2.0=librsvg2-dev,fonts-dejavu-core lib:cairo=libcairo2-dev'

has() {
    case $1 in
    lib:*) pkg-config --exists "${1#lib:}" 2>/dev/null ;;
    *) command -v "$1" >/dev/null ;;
    esac
}

# Prints the packages of the needs that are not met, each after a space.
lacking() {
    for need in $1; do
        has "${need%%=*}" || printf ' %s' "${need#*=}" | tr , ' '
    done
}

# Runs a command, and shows its output only if it fails.
quietly() {
    said=$("$@" </dev/null 2>&1) && return
    printf '%s\n' "$said" >&2
    return 1
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_packages() {
    has apt-get && { [ "$(id -u)" = 0 ] || has sudo; } || return
    echo "Installing $*" >&2
    # One broken source of packages need not be the one that has ours.
    quietly as_root apt-get update || true
    quietly as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install --yes --no-install-recommends -o DPkg::Lock::Timeout=300 "$@"
}

# Installs what the first needs and the second lack, and exits unless the first are then met.
provide() {
    packages=$(lacking "$1 ${2-}")
    [ -n "$packages" ] || return 0
    # shellcheck disable=SC2086 # one word for each package
    install_packages $packages || true
    if [ -n "$(lacking "$1")" ]; then
        echo "Install these packages, or your system's like of them, and try again:" >&2
        echo " $(lacking "$1 ${2-}")" >&2
        exit 1
    fi
    [ -z "$(lacking "${2-}")" ] || echo "Going on without$(lacking "$2")" >&2
}

# Sets up a build folder with the options that follow its name, unless that has been done with the
# libraries that are installed now.
configure() {
    folder=$1
    shift
    wanted="$*$(lacking "$picture_needs lib:cmocka=libcmocka-dev")"
    if [ -f "$folder/build.ninja" ]; then
        [ "$(cat "$folder/prepared" 2>/dev/null || echo no)" != "$wanted" ] || return 0
        set -- --reconfigure "$@"
    fi
    quietly meson setup "$@" "$folder" "$root" || return
    printf '%s\n' "$wanted" >"$folder/prepared"
}
