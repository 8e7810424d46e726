# shellcheck shell=bash
# Source this file after tools/build.sh.

# Installs Jolt and Bullet, and builds their drivers in build/peers, with the compiler that builds Rumple.
build_peers() {
    ensure_environment peers bench/environment.yml
    (
        lock "$root/build/.lock"
        enter_environment
        # Afresh, so that a moved checkout or environment cannot leave stale paths. ccache has the rest.
        log=$(cmake --fresh -G Ninja -S bench/peers -B build/peers -DCMAKE_CXX_COMPILER=g++ \
            -DCMAKE_CXX_COMPILER_LAUNCHER=ccache -DCMAKE_PREFIX_PATH="$root/.env/peers" 2>&1 &&
            ninja -C build/peers 2>&1) || {
            echo "$log"
            die "the drivers for Jolt and Bullet could not be built; see above"
        }
    ) </dev/null >&2 || exit
}
