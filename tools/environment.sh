# shellcheck shell=bash
# Pinned conda-forge environments under .env/. Source this file, then:
#     ensure_environment NAME FILE    # .env/NAME from FILE, a path from the top of the checkout
# All messages go to standard error. Written for bash 3.2, which is what macOS has.

root=$(CDPATH='' cd -P -- "$(dirname -- "${BASH_SOURCE[0]}")/.." && pwd)

micromamba_version=2.3.2
micromamba_releases=https://github.com/mamba-org/micromamba-releases/releases/download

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

fetch_micromamba() {
    local program=$1 platform
    local advice="install micromamba, mamba or conda (https://mamba.readthedocs.io), then try again"
    case $(uname -sm) in
        'Linux x86_64') platform=linux-64 ;;
        'Linux aarch64') platform=linux-aarch64 ;;
        'Darwin x86_64') platform=osx-64 ;;
        'Darwin arm64') platform=osx-arm64 ;;
        *) die "$advice" ;;
    esac
    command -v curl >/dev/null || die "$advice"
    local address=$micromamba_releases/$micromamba_version-0/micromamba-$platform
    local partial=$program.$$
    if curl --fail --silent --location --connect-timeout 20 --output "$partial" "$address" &&
        chmod +x "$partial" && [[ $("$partial" --version 2>/dev/null) == "$micromamba_version" ]]; then
        mv -- "$partial" "$program"
        say "fetched micromamba $micromamba_version from $address"
    else
        rm -f -- "$partial"
        die "could not fetch micromamba; $advice"
    fi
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
        [[ -x $program ]] || fetch_micromamba "$program"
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
