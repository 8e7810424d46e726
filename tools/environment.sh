# shellcheck shell=bash
# Pinned conda-forge environments under .env/. Source this file, then:
#     ensure_environment NAME FILE    # .env/NAME from FILE, a path from the top of the checkout
# All messages go to standard error. Written for bash 3.2, which is what macOS has.

root=$(CDPATH='' cd -P -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)

micromamba_version=2.9.0
micromamba_releases=https://github.com/mamba-org/micromamba-releases/releases/download
# The SHA-256 of each program. Its makers publish bin/micromamba of conda-forge's package as it is,
# so these were taken from the packages, after checking those against conda-forge's index.
micromamba_sha256_linux_64=366cd9cd8be14df1ab8ed50352a82111082a36686b2d389fdb79a92c3fafb3e3
micromamba_sha256_linux_aarch64=9f93b974adcb4d166996af969b6cd371287d1a3e52733704727884d9b74cb7a7

say() { printf 'rumple: %s\n' "$*" >&2; }

die() {
    say "$@"
    exit 1
}

# Holds the lock FILE until this shell and all that it started have ended, however they end.
# Call it in a subshell.
lock() {
    { mkdir -p -- "${1%/*}" && : >>"$1"; } 2>/dev/null ||
        die "cannot write to ${1%/*}; move the checkout to a folder that you can write to"
    exec 9>>"$1"
    local at_once=(flock -n 9) patiently=(flock 9)
    if ! command -v flock >/dev/null; then
        at_once=(perl -e 'exit !flock(STDIN, 6)')
        patiently=(perl -e 'exit !flock(STDIN, 2)')
    fi
    "${at_once[@]}" <&9 && return
    say "waiting for another Rumple to finish setting up"
    "${patiently[@]}" <&9 || die "cannot lock $1"
}

holds() { [[ -f $1 && $(<"$1") == "$2" ]]; }

# Where .env/ really is. An environment has its path built in, so a moved one is out of date.
environments_folder() { (cd -P -- "$root/.env" 2>/dev/null && pwd) || echo "$root/.env"; }

# All that decides what an environment holds: its place, and its file without the comments.
environment_stamp() {
    printf '%s\n' "$(environments_folder)/$1"
    sed -e 's/[[:space:]]*#.*//' -e '/^[[:space:]]*$/d' "$root/$2"
}

# Whether FILE has the checksum SHA256.
has_sha256() { [[ -f $1 && $(sha256sum <"$1") == "$2 "* ]]; }

# Sees to it that PROGRAM is the pinned micromamba. Nothing is run before it has been checked.
ensure_micromamba() {
    local program=$1 platform sha256
    local advice="install micromamba, mamba or conda (https://mamba.readthedocs.io), then try again"
    case $(uname -sm) in
        'Linux x86_64') platform=linux-64 sha256=$micromamba_sha256_linux_64 ;;
        'Linux aarch64') platform=linux-aarch64 sha256=$micromamba_sha256_linux_aarch64 ;;
        *) die "$advice" ;;
    esac
    command -v sha256sum >/dev/null || die "$advice"
    [[ -x $program ]] && has_sha256 "$program" "$sha256" && return
    command -v curl >/dev/null || die "$advice"
    local address=$micromamba_releases/$micromamba_version-0/micromamba-$platform
    local partial=$program.$$
    if ! curl --fail --silent --location --connect-timeout 20 --output "$partial" "$address"; then
        rm -f -- "$partial"
        die "could not fetch micromamba; $advice"
    fi
    if ! has_sha256 "$partial" "$sha256"; then
        rm -f -- "$partial"
        die "the file at $address does not have the checksum $sha256, so it was not run; $advice"
    fi
    chmod +x "$partial" && mv -- "$partial" "$program" || exit
    say "fetched micromamba $micromamba_version from $address"
}

# Sets the array `installer` to a command that creates an environment from a file.
find_installer() {
    local folder=$1
    if command -v micromamba >/dev/null; then
        installer=(micromamba create)
    elif command -v mamba >/dev/null; then
        installer=(mamba env create)
    elif command -v conda >/dev/null; then
        installer=(conda env create)
    else
        local program=$folder/micromamba-$micromamba_version
        ensure_micromamba "$program"
        installer=("$program" create --root-prefix "$folder/packages")
    fi
}

# Where to install the environment that is to appear at PREFIX. conda-forge's compiler cannot work
# under a path with a space or a sign in it, so such a checkout links to the user's cache.
install_location() {
    local prefix=$1 plain='^/[[:alnum:]/._+-]+$' key place
    key=rumple/$2-$(cksum <<<"$prefix" | sed 's/[[:space:]].*//')
    for place in "$prefix" "${XDG_CACHE_HOME:-${HOME:-}/.cache}/$key"; do
        [[ $place =~ $plain ]] && echo "$place" && return
    done
    die "the compiler cannot be installed under $prefix; set XDG_CACHE_HOME to a path without spaces"
}

ensure_environment() {
    local name=$1 file=$2 folder stamp installer location
    folder=$(environments_folder)
    stamp=$(environment_stamp "$name" "$file") || die "cannot read $root/$file"
    local prefix=$folder/$name
    holds "$prefix/.stamp" "$stamp" && return

    # A second checkout, such as a git worktree, may link to the first one's .env, which then
    # stays the first one's to replace.
    local owner=${folder%/*}
    if [[ $owner != "$root" && -f $owner/environment.yml && -d $prefix ]]; then
        say "using $prefix as it is, although it may not match $file"
        return
    fi

    (
        lock "$prefix.lock"
        holds "$prefix/.stamp" "$stamp" && exit
        find_installer "$folder"
        location=$(install_location "$prefix" "$name") || exit
        say "installing the packages of $file into $location; this is done once"
        # The stamp goes first and comes back last, so an interrupted install starts afresh.
        rm -f -- "$prefix/.stamp"
        rm -rf -- "$prefix" "$location"
        CONDA_ALWAYS_YES=true MAMBA_ALWAYS_YES=true \
            "${installer[@]}" --prefix "$location" --file "$root/$file" ||
            die "${installer[0]##*/} could not install $file; mend what it says above, then try again"
        [[ $location == "$prefix" ]] || ln -s -- "$location" "$prefix"
        printf '%s\n' "$stamp" >"$prefix/.stamp"
    ) </dev/null >&2 || exit
}
