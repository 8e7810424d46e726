# shellcheck shell=bash
# The build in build/, made with the environment in .env/rumple. Source this file.

# shellcheck source=tools/environment.sh
source "$(dirname -- "${BASH_SOURCE[0]}")/environment.sh"

# Puts the environment's tools first on PATH, and keeps the user's own flags away from them.
enter_environment() {
    export PATH=$root/.env/rumple/bin:$root/.env/node/bin:$PATH CCACHE_BASEDIR=$root
    unset CFLAGS CXXFLAGS CPPFLAGS LDFLAGS PYTHONHOME PYTHONPATH
    cd -- "$root" || exit
}

# What a build depends on that Ninja cannot see.
build_stamp() {
    printf '%s\n' "$root"
    environment_stamp rumple environment.yml
    cat -- "$root/CMakePresets.json"
}

# Much quicker than asking Ninja. A folder is newer when a file in it has come or gone.
is_current() {
    local built=$root/build/.built-$1
    [[ -x $root/build/rumple && -f $built ]] &&
        holds "$root/build/.stamp" "$(build_stamp)" &&
        [[ -z $(find "$root"/{CMakeLists.txt,cmake,examples,include,python,src,studio/{build.js,package-lock.json,src}} \
            -newer "$built" -print -quit 2>/dev/null) ]]
}

# Builds TARGET: `rumple`, one that adds the studio or the Python package to that, `rumple-fbx`, or `all`.
build() {
    local target=$1 made=(rumple "$1")
    [[ $target == rumple-fbx ]] && made=(rumple-fbx)
    [[ $target == all ]] && made=(rumple rumple-studio rumple_python)
    if [[ ${made[*]} == *rumple-studio* ]]; then ensure_environment node tools/node.yml; fi
    (
        lock "$root/build/.lock"
        is_current "$target" && exit
        enter_environment
        say "building"
        rm -f "${made[@]/#/build/.built-}"
        touch build/.building  # Dated now, so that an edit during the build counts as newer.
        if ! holds build/.stamp "$(build_stamp)"; then
            rm -f build/.stamp build/.built-*
            if ! { cmake --preset default --fresh && ninja -C build -t clean; } >build/setup.log 2>&1; then
                cat build/setup.log
                die "CMake could not set up the build; see above"
            fi
            build_stamp >build/.stamp
        fi
        ninja -C build "$target" || die "the build failed; see above"
        for target in "${made[@]}"; do touch -r build/.building "build/.built-$target"; done
    ) </dev/null >&2 || exit
}
