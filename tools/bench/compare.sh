#!/usr/bin/env bash
# Prints the tables of docs/performance.md: this release beside the first, which it builds from git history,
# and then every case of kkhuman-bench. Give it the names of cases to run only those of the comparison.
set -euo pipefail
# shellcheck source=tools/scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../scripts/common.sh"

first_release=df1c9c0
work=$root/build-compare
export KKH_PREPARE_PARTS=ON

# build_release SOURCE NAME TARGET...: a Release build in $work/NAME, with a pack of its own.
build_release() {
    quietly cmake -S "$1" -B "$work/$2" -DCMAKE_BUILD_TYPE=Release -DKKH_SHARED=ON -DKKH_BUILD_TESTS=OFF \
        -DKKH_BUILD_EXAMPLES=OFF -DKKH_PACK="$work/$2/makehuman.kkhpack" \
        -DKKH_SHARED_DIR="${KKH_SHARED_DIR:-$root/../shared}"
    quietly cmake --build "$work/$2" --parallel "$jobs" --target kkhuman kkhuman-pack "${@:3}"
}

heading "Building both releases"
if [[ ! -f $work/source/CMakeLists.txt ]]; then
    git -C "$root" cat-file -e "$first_release^{commit}" || die "this clone lacks $first_release: git fetch --unshallow"
    mkdir -p "$work/source"
    git -C "$root" archive "$first_release" | tar -x -C "$work/source"
fi
build_release "$work/source" first
build_release "$root" ours kkhuman-compare kkhuman-bench

suffix=so
[[ $OSTYPE != darwin* ]] || suffix=dylib
heading "Beside the first release"
"$work/ours/bin/kkhuman-compare" "$work/ours/lib/libkkhuman.$suffix" "$work/ours/makehuman.kkhpack" \
    "$work/first/lib/libkkhuman.$suffix" "$work/first/makehuman.kkhpack" "$@"
if [[ $# -eq 0 ]]; then
    heading "Beside kk-engine's algorithm and plain loops"
    "$work/ours/bin/kkhuman-bench"
fi
