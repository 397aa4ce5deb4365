#!/usr/bin/env bash
# multiplayer.sh EXAMPLE KKHUMAN OTHER_PACK: two processes of examples/multiplayer meet on loopback.
set -euo pipefail
example=$1 kkhuman=$2 other_pack=$3
cd "$KKH_TEST_SCRATCH"

# meet PACK SEED|CODE: a guest joins a new host. What each prints goes to host.txt and guest.txt.
meet() {
    local port
    { timeout 120 "$example" "$KKH_PACK" host 0 1 2>&1 || true; } | {
        read -r _ _ _ port
        "$example" "$1" join "$port" "$2" >guest.txt 2>&1 || true
        cat >host.txt
    }
    cat host.txt
}

meet "$KKH_PACK" 2
cmp host.txt guest.txt
[[ $(grep -o 'hash .*' host.txt | sort -u | wc -l) -eq 2 ]]

meet "$KKH_PACK" "$("$kkhuman" code default --set macrodetails/Age=0.2 --pack "$KKH_PACK")"
grep -q 'the game allows at least 18' host.txt

meet "$other_pack" kh1.
grep -q 'another pack' host.txt
