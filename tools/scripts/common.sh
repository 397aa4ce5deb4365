# shellcheck shell=bash disable=SC2034
# What ./run, CI and the scripts under tests/ share.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$root/build
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}
export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}

# The build runs in another folder, so a path is made absolute while it still means what the user meant.
if [[ -n ${KKH_DATA:-} && $KKH_DATA != mpfb && $KKH_DATA != [/~]* && $KKH_DATA != *://* ]]; then
    export KKH_DATA=$PWD/$KKH_DATA
fi

heading() {
    printf '\n== %s\n' "$1"
}

die() {
    echo "error: $1" >&2
    exit 1
}

# Runs a command, and shows its output only if it fails.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    echo "$output" >&2
    return 1
}

# shellcheck source=tools/scripts/packages.sh
source "$root/tools/scripts/packages.sh"

# Builds targets in build/. Configuring every time picks up packages that were installed since.
# CI sets KKH_ALREADY_BUILT, because its overlapping stages must not rebuild under each other.
build_targets() {
    [[ -z ${KKH_ALREADY_BUILT:-} ]] || return 0
    install_packages "${build_packages[@]}"
    heading "Building"
    cmake -S "$root" -B "$build" --log-level=NOTICE
    KKH_MAY_FALL_BACK=1 cmake --build "$build" --parallel "$jobs" --target "$@"
}

# cache_value NAME: a setting of build/.
cache_value() {
    sed -n "s/^$1:[A-Z]*=//p" "$build/CMakeCache.txt"
}

# build_variant FOLDER TARGET [CMAKE OPTIONS]: another build of the whole project, on build/'s pack.
build_variant() {
    quietly cmake -S "$root" -B "$1" -DKKH_COOK=OFF -DKKH_PACK="$(cache_value KKH_PACK)" \
        -DKKH_SHARED_DIR="$(cache_value KKH_SHARED_DIR)" "${@:3}"
    quietly cmake --build "$1" --parallel "$jobs" --target "$2"
}

# build_sanitized FOLDER TARGET SANITIZERS [CMAKE OPTIONS]. Each of a hundred programs links the sanitizers'
# runtime, which is why it uses lld.
build_sanitized() {
    CC=clang CXX=clang++ CFLAGS="-O1 -gline-tables-only" CXXFLAGS="-O0 -gline-tables-only" LDFLAGS=-fuse-ld=lld \
        build_variant "$1" "$2" -DCMAKE_BUILD_TYPE=None -DKKH_SANITIZE="$3" -DKKH_ASSERTS=ON "${@:4}"
}

# cook_from SOURCE FOLDER [OPTIONS]: cooks FOLDER/makehuman.kkhpack. An empty SOURCE is the usual search.
cook_from() {
    KKH_DATA=$1 cmake -DCOOKER="$build/bin/kkhuman" -DPACK="$2/makehuman.kkhpack" -DWORK="$2" \
        -DARCHIVES="$(cache_value KKH_SHARED_DIR)/data" "${@:3}" -P "$root/tools/makehuman/cook.cmake"
}

# in_parallel LIMIT FUNCTION ITEM...: calls FUNCTION on each item, LIMIT at a time, and prints each one's
# output and time as it ends. Fails if any did. As with any `set -e` code, do not call it in a condition.
in_parallel() {
    local limit=$1 action=$2 item logs failed
    logs=$(mktemp -d)
    for item in "${@:3}"; do
        while [[ $(jobs -pr | wc -l) -ge $limit ]]; do
            sleep 0.2
        done
        (
            set +e
            started=$SECONDS
            (set -e && "$action" "$item") >"$logs/$item" 2>&1 </dev/null
            status=$? verdict=ok
            [[ $status -eq 0 ]] || { verdict=FAILED && echo "$item" >>"$logs/.failed"; }
            printf '\n== %s: %s in %d s\n%s\n' "$item" "$verdict" $((SECONDS - started)) "$(cat "$logs/$item")"
        ) &
    done
    wait
    failed=$(paste -sd ' ' "$logs/.failed" 2>/dev/null || true)
    rm -rf "$logs"
    [[ -z $failed ]] || die "failed: $failed"
}
