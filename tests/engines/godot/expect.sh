#!/usr/bin/env bash
# expect.sh BUILD PACK FOLDER: has the native programs write what Godot must match.
set -euo pipefail
kkhuman=$1/bin/kkhuman reference=$1/tests/godot_reference pack=$2 folder=$3
mkdir -p "$folder"

code=$("$kkhuman" code default --set macrodetails/Gender=0 --hair long --wear t-shirt --wear "long skirt" --wear shoes)
"$reference" "$pack" "$code" >"$folder/person.json"
"$kkhuman" info "$code" --rig ual --tangents --json >"$folder/info.json"
"$kkhuman" info "$code" --budget crowd --tangents --json >"$folder/crowd.json"
"$kkhuman" bake default --lod 3 --clip run -o "$folder/clips.glb" >/dev/null
mv "$folder/clips.glb" "$folder/clips.bin" # so that Godot does not import it
for tone in dark=#4a2c1e brown=#a87452 fair=#f0cdb4; do
    "$reference" "$pack" "$("$kkhuman" code default --skin "${tone#*=}")" >"$folder/${tone%=*}.json"
done

# A game's own art: a recipe, and a mark whose image Godot would otherwise convert.
assets=$folder/../../people
mkdir -p "$assets/marks"
touch "$assets/.gdignore"
sed 's/"name": "t-shirt"/"name": "guild shirt"/' "$(dirname "$0")/../../../assets/wardrobe/t-shirt.json" >"$assets/shirt.json"
"$kkhuman" render "$code" --view face --size 64x64 -o "$assets/marks/crest.png" >/dev/null
echo '{"format": "kkh-mark", "version": 1, "name": "crest", "image": "crest.png", "size": [60, 60],
       "on": [{"area": "upper arm", "side": "right", "at": [0, 0]}]}' >"$assets/marks/crest.json"
code=$("$kkhuman" code default --assets "$assets" --wear "guild shirt" --mark crest)
echo "{\"code\": \"$code\"}" >"$folder/guild.json"
"$kkhuman" info "$code" --assets "$assets" --rig ual --tangents --content-id --json >"$folder/guild_info.json"
