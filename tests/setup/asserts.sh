#!/usr/bin/env bash
# asserts.sh COMPILER [LIBRARY]: KKH_ASSERT runs nothing by default, a game's header replaces it, and a library
# that was built without KKH_ASSERTS can neither print nor abort.
set -euo pipefail
sources=$(cd "$(dirname "${BASH_SOURCE[0]}")/../../src" && pwd)
cd "$KKH_TEST_SCRATCH"

cat >main.c <<'END'
#include "base/assert.h"
int heard;
int main(void) { int evaluated = 0; KKH_ASSERT(evaluated++ > 0); return evaluated + heard; }
END
echo '#define KKH_ASSERT(condition) ((condition) ? (void)0 : (void)(heard = 10))' >game.h

expect_status() {
    local status=0
    "$compiler" -I"$sources" -I. "${@:2}" main.c -o main
    ./main || status=$?
    [[ $status -eq $1 ]] || { echo "with '${*:2}' the status is $status, not $1" >&2 && exit 1; }
}

compiler=$1
expect_status 0
expect_status 11 -DKKH_ASSERT_HEADER='"game.h"'
expect_status 11 -DKKH_ASSERT_HEADER='"game.h"' -DKKH_ASSERTS

if [[ -n ${2:-} ]] && nm -D --undefined-only "$2" | grep -wE 'abort|exit|stderr|stdout|printf|puts'; then
    echo "the released library calls the above" >&2
    exit 1
fi
