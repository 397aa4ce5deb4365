#!/usr/bin/env bash
# debian-sources.sh FOLDER: unpacks Debian's sources of zlib, cJSON and cmocka in FOLDER, for cross
# builds. apt works on lists of its own in a temporary folder, so the system's set-up is untouched.
set -euo pipefail
shopt -s extglob

folder=$(realpath -m "$1")
names=(zlib cjson cmocka)
[[ -d $folder/${names[-1]} ]] && exit 0

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
chmod a+rx "$work"
mkdir -p "$work/lists/partial" "$folder"

# shellcheck disable=SC2016 # apt expands these
fields='deb-src $(REPO_URI) $(RELEASE) $(COMPONENT)'
for origin in Debian Ubuntu; do
    apt-get indextargets --no-release-info --format "$fields" 'Identifier: Packages' | grep -i "/$origin/ " || true
done | grep -E ' [a-z]+ (main|universe)$' | sort -u >"$work/sources.list" ||
    { echo "apt lists no Debian or Ubuntu repository to get sources from" >&2 && exit 1; }

apt=(apt-get -qq -o Dir::Etc::SourceList="$work/sources.list" -o Dir::Etc::SourceParts=/dev/null
    -o Dir::State::Lists="$work/lists" -o Dir::Cache="$work/cache" -o APT::Sandbox::User="$(id -un)")
"${apt[@]}" update
for name in "${names[@]}"; do
    mkdir "$work/$name"
    cd "$work/$name"
    "${apt[@]}" source --download-only "$name" >/dev/null
    cmake -E tar xf ./*.orig.tar.*z?(2)
    rm -rf "${folder:?}/$name"
    mv ./*/ "$folder/$name"
done
