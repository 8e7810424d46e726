# shellcheck shell=bash
# Source this file after tools/build.sh.

# Installs Jolt and builds its driver in build/jolt, with the compiler that builds Rumple.
build_jolt() {
    ensure_environment jolt bench/environment.yml
    (
        lock "$root/build/.lock"
        enter_environment
        # Afresh, so that a moved checkout or environment cannot leave stale paths. ccache has the rest.
        log=$(cmake --fresh -G Ninja -S bench/jolt -B build/jolt -DCMAKE_CXX_COMPILER=g++ \
            -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_PREFIX_PATH="$root/.env/jolt" 2>&1 &&
            ninja -C build/jolt 2>&1) || {
            echo "$log"
            die "the driver for Jolt could not be built; see above"
        }
    ) </dev/null >&2 || exit
}
