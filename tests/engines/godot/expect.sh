#!/usr/bin/env bash
# expect.sh BUILD PACK FOLDER: has the native programs write what Godot must match.
set -euo pipefail
kkhuman=$1/bin/kkhuman reference=$1/tests/godot_reference pack=$2 folder=$3
mkdir -p "$folder"

code=$("$kkhuman" code default --set macrodetails/Gender=0 --hair long --wear t-shirt --wear "long skirt" --wear shoes)
"$reference" "$pack" "$code" >"$folder/person.json"
"$kkhuman" info "$code" --rig ual --tangents --json >"$folder/info.json"
"$kkhuman" info "$code" --budget crowd --tangents --json >"$folder/crowd.json"
for tone in dark=#4a2c1e brown=#a87452 fair=#f0cdb4; do
    "$reference" "$pack" "$("$kkhuman" code default --skin "${tone#*=}")" >"$folder/${tone%=*}.json"
done
