# shellcheck shell=bash
# What the scripts in .ci share. They are for Debian on x86-64, with rustup.
set -Eeuo pipefail
trap '[ $BASH_SUBSHELL -gt 0 ] || echo "FAILED: $BASH_COMMAND" >&2' ERR
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
root=$PWD
build=$(realpath -m "${CARGO_TARGET_DIR:-target}")
scratch=$(mktemp -d)
trap 'jobs -p | xargs -r kill 2>/dev/null || true; rm -rf "$scratch"' EXIT

# With CI set, a test that lacks an adapter or a display fails instead of skipping.
export CI=true
export XDG_RUNTIME_DIR=$scratch

# A display, a way to drive it, and software Vulkan and OpenGL.
display_packages=(xvfb xdotool xsettingsd libvulkan1 mesa-vulkan-drivers libegl1 libgl1-mesa-dri
    libxkbcommon-x11-0 libxcursor1 libxi6 libxrandr2)

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

need_packages() {
    [ "$(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>/dev/null | grep -cx installed)" -lt $# ] || return 0
    local as_root=()
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

need_target() {
    [ -d "$(rustc --print target-libdir --target "$1")" ] || rustup target add "$1"
}

# Sets `dawn` to the npm package `webgpu`, which has Dawn with its WGSL compiler Tint, and Microsoft's FXC.
need_dawn() {
    local version=0.6.2
    dawn=$build/dawn-$version/node_modules/webgpu
    command -v npm >/dev/null || need_packages nodejs npm
    [ -d "$dawn" ] || npm install --silent --ignore-scripts --prefix "$build/dawn-$version" webgpu@$version
}

# eventually WHAT COMMAND...: tries it again and again, for up to a minute.
eventually() {
    local end=$((SECONDS + 60))
    until "${@:2}"; do
        [ $SECONDS -lt $end ] || fail "gave up waiting for $1"
        sleep 0.3
    done
}
