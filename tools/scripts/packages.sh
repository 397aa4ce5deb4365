# shellcheck shell=bash disable=SC2034
# The Debian packages that each job needs, and how to install them.
#
# An entry is PACKAGE, PACKAGE:COMMAND or PACKAGE:MODULE.pc. The command or pkg-config module finds a copy
# that came from elsewhere, and is how a machine without apt is checked. Only commands are indispensable:
# CMake fetches, or builds without, what else is missing.

build_packages=(
    gcc:cc g++:c++ libc6-dev cmake:cmake ninja-build:ninja pkg-config:pkg-config ca-certificates
    zlib1g-dev:zlib.pc libcjson-dev:libcjson.pc libcglm-dev:cglm.pc
    # The viewer and the creator.
    libsdl2-dev:sdl2.pc libegl-dev:egl.pc libgl-dev:gl.pc libegl-mesa0 libgl1-mesa-dri
    libimgui-dev libstb-dev fonts-inter
    # FBX, Draco and meshopt in the command.
    libassimp-dev:assimp.pc libmeshoptimizer-dev
)
# For the data's last source, which pip downloads.
python3 -c 'import pip' 2>/dev/null || build_packages+=(python3-pip)

test_packages=(libcmocka-dev:cmocka.pc python3:python3 nodejs:node npm:npm
    libbullet-dev:bullet.pc libespeak-ng-dev:espeak-ng.pc)
clang_packages=(clang:clang libclang-rt-dev llvm lld:ld.lld)
lint_packages=(clang-format:clang-format clang-tidy:clang-tidy shellcheck:shellcheck python3-venv git:git)
aarch64_packages=(gcc-aarch64-linux-gnu:aarch64-linux-gnu-gcc libc6-dev-arm64-cross qemu-user:qemu-aarch64)
wasm32_packages=(clang:clang lld:wasm-ld llvm wasi-libc libclang-rt-dev-wasm32 nodejs:node)
windows_packages=(gcc-mingw-w64-x86-64:x86_64-w64-mingw32-gcc wine:wine wine64 libcglm-dev)
blender_packages=(blender:blender python3-numpy)
ci_packages=(ccache:ccache locales libsimde-dev chromium:chromium xvfb:Xvfb xauth:xauth xdotool:xdotool xclip:xclip)

has_package() {
    local package=${1%%:*} probe=${1#*:}
    if [[ $1 == *:*.pc ]]; then
        pkg-config --exists "${probe%.pc}" 2>/dev/null
    elif [[ $1 == *:* ]]; then
        command -v "$probe" >/dev/null
    elif command -v apt-get >/dev/null; then
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]]
    fi
}

apt_install() {
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -q -o DPkg::Lock::Timeout=300)
    command -v apt-get >/dev/null || return 1
    if [[ $EUID -ne 0 ]]; then
        command -v sudo >/dev/null || return 1
        apt=(sudo "${apt[@]}")
    fi
    heading "Installing $*"
    # One unreachable repository fails the update, but need not stop the install.
    "${apt[@]}" update || true
    "${apt[@]}" install -y --no-install-recommends "$@"
}

install_packages() {
    local entry missing=() indispensable=()
    for entry in "$@"; do
        has_package "$entry" && continue
        missing+=("${entry%%:*}")
        [[ $entry != *:* || $entry == *.pc ]] || indispensable+=("${entry#*:}")
    done
    if [[ ${#missing[@]} -eq 0 ]] || apt_install "${missing[@]}"; then
        return
    fi
    echo "These packages are missing and could not be installed (by their Debian names): ${missing[*]}" >&2
    [[ ${#indispensable[@]} -eq 0 ]] || die "cannot go on without: ${indispensable[*]}"
    echo "Going on without them." >&2
}
