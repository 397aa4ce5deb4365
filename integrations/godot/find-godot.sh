# shellcheck shell=bash
# Needs tools/scripts/common.sh.

# Sets and exports GODOT: as it was, or else a Godot 4 on the path, or else Debian's, unpacked in build/.
find_godot() {
    local name
    for name in godot4 godot; do
        [[ -z ${GODOT:-} && $("$name" --version 2>/dev/null) == 4.* ]] && GODOT=$name
    done
    if [[ -z ${GODOT:-} ]]; then
        "${root:?}/integrations/godot/unpack-godot" "${build:?}/godot-debian"
        GODOT=$build/godot-debian/godot
    fi
    [[ $("$GODOT" --version 2>/dev/null) =~ ^4\.([6-9]|[1-9][0-9]) ]] || die "'$GODOT' is not Godot 4.6 or later"
    GODOT=$(realpath -s "$(command -v "$GODOT")")
    export GODOT
}
