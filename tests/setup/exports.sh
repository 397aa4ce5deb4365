#!/usr/bin/env bash
# exports.sh LIBRARY [--pin]: the shared library must export exactly what the public headers declare, and
# exactly what exports.txt lists. --pin rewrites that list.
set -euo pipefail
export LC_ALL=C
here=$(dirname "${BASH_SOURCE[0]}")

exported=$(nm -D --defined-only "$1" | awk '{print $3}' | sort)
declared=$(cat "$here"/../../include/kkhuman/*.h | tr '\n' ' ' |
    grep -oE 'KKH_API [a-z][a-z0-9_ *]*\(' | grep -oE 'kkh_[a-z0-9_]+\($' | tr -d '(' | sort)

if ! diff <(echo "$declared") <(echo "$exported"); then
    echo "< is declared but not exported; > is exported but not a public kkh_ function" >&2
    exit 1
fi
[[ ${2:-} != --pin ]] || echo "$exported" >"$here/exports.txt"
if ! diff "$here/exports.txt" <(echo "$exported"); then
    echo "< has gone, which breaks programs that use it; > is new. If that is meant: ./run pin exports" >&2
    exit 1
fi
echo "$(wc -l <<<"$exported") exports"
