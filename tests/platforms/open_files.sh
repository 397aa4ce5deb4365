#!/usr/bin/env bash
# open_files.sh FOLDER COMMAND...: lays out the files that open_files.c expects, and runs it on them. The links
# are made here, since a program under Wine cannot make any.
set -euo pipefail
folder=$1
rm -rf "$folder"
mkdir -p "$folder/inside/hair/bob" "$folder/inside/maps" "$folder/inside-not/hair"
(
    cd "$folder/inside"
    echo '{"format": "kkh-hairstyle", "version": 1, "name": "own"}' >hair/bob/own.json
    echo '{"format": "kkh-hairstyle", "version": 1, "name": "secret"}' >../inside-not/hair/secret.json
    printf 'newmtl red\nKd 1 0 0\n' | tee maps/red.mtl >../inside-not/red.mtl
    printf '\0\0\0\0\0\0\0\0\0\0\0\0\0\0\200\77\0\0\0\0\0\0\0\0\0\0\0\0\0\0\200\77\0\0\0\0' |
        tee maps/points.bin >../inside-not/points.bin
    ln -s maps near
    ln -s ../inside-not far
    ln -s ../../inside-not/points.bin maps/far.bin
    ln -s loop loop
    ln -s inside ../alias
    echo old | tee saved >locked
    ln -s saved shortcut
    chmod a-w locked
)
"${@:2}" "$folder"
[[ -L $folder/inside/shortcut && $(cat "$folder/inside/saved") == new ]] ||
    { echo "saving through a link did not replace what it leads to" >&2 && exit 1; }
