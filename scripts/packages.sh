# shellcheck shell=bash disable=SC2034
# The Debian packages that the project needs, by purpose, and the set-up steps that the other scripts share.

# To build the terrabake program.
BUILD_PACKAGES=(
    cmake ninja-build g++ pkg-config
    libcli11-dev libfmt-dev libglm-dev libhwy-dev libtbb-dev
    libstb-dev libtinyobjloader-dev libopenexr-dev libtinygltf-dev libgdal32
    libmeshoptimizer-dev libzstd-dev libxxhash-dev libdeflate-dev zlib1g-dev libwebp-dev libminizip-dev
    libpolyclipping-dev libharfbuzz-dev libfribidi-dev fonts-dejavu-core
    libtomlplusplus-dev nlohmann-json3-dev libcurl4-openssl-dev
)

# To run its tests.
TEST_PACKAGES=(
    libgtest-dev libgmock-dev python3 python3-numpy python3-pil openssl clang libclang-rt-14-dev
    git dpkg-dev file make chromium glslang-tools gltfpack proj-data
)

# From npm, each from its own makers. Debian has no glTF validator, and its three.js dates from 2019.
NODE_PACKAGES=(gltf-validator@2.0.0-dev.3.10 three@0.188.0 3d-tiles-renderer@0.5.3)

# To cross-build the viewer and run it under Wine. Without the preloader, Linux puts the heap on an address that Windows
# needs in about one start of 4,000, and Wine then exits with status 1.
VIEWER_PACKAGES=(
    cmake ninja-build gcc libc6-dev libcli11-dev libglm-dev libstb-dev libxxhash-dev
    g++-mingw-w64-x86-64-posix mingw-w64-tools dpkg-dev flex bison spirv-headers libvulkan-dev
    libopenxr-dev python3-jinja2 lld fonts-dejavu-core
    wine wine64 wine64-preloader xvfb xauth xdotool libgl1 libgl1-mesa-dri libglx-mesa0
)

LINT_PACKAGES=(git clang clang-format clang-tidy-22 shellcheck flake8 mypy python3-numpy python3-typeshed)

# Debian's Python, which sees Debian's modules. Another may come first on PATH.
PYTHON=/usr/bin/python3

PROJECT_ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

# Under `sudo SCRIPT`, runs a command as the caller, so that their checkout gains no files that only root can change.
as_caller() {
    local written=$PROJECT_ROOT
    [[ -e $written/build ]] && written+=/build
    if ((EUID == 0)) && [[ ${SUDO_UID:-0} != 0 && $(stat -c %u "$written") == "$SUDO_UID" ]]; then
        runuser -u "$SUDO_USER" -- "$@"
    else
        "$@"
    fi
}

# Installs those of the named packages that are missing. With none missing it needs neither root nor the network.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "This is not a Debian system, so nothing is installed. It needs the equivalents of: $*" >&2
        return
    fi
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == ?i* ]] || missing+=("$package")
    done
    ((${#missing[@]} > 0)) || return 0

    echo "Installing ${missing[*]}" >&2
    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=600 -o Dpkg::Use-Pty=0)
    # One unreachable source that has nothing to do with us fails the update, and the install may still succeed.
    as_root "${apt[@]}" update >&2 || true
    as_root "${apt[@]}" install -y --no-install-recommends "${missing[@]}" >/dev/null
}

# Puts NODE_PACKAGES into build/node_modules, all at once, since npm removes what it is not asked for. Node.js from
# elsewhere has its own npm, which Debian's would remove.
install_node_packages() {
    local package is_short=0
    for package in "${NODE_PACKAGES[@]}"; do
        grep -qsF "\"version\": \"${package##*@}\"" "$PROJECT_ROOT/build/node_modules/${package%@*}/package.json" ||
            is_short=1
    done
    ((is_short)) || return 0
    command -v npm >/dev/null || install_packages npm
    as_caller npm install --prefix "$PROJECT_ROOT/build" --no-save --no-audit --no-fund --ignore-scripts \
        --legacy-peer-deps --loglevel error "${NODE_PACKAGES[@]}"
}

# configure FOLDER [CMAKE OPTION...]: a folder that is already configured keeps its generator.
configure() {
    local folder=$1 generator=(-G Ninja)
    shift
    [[ -e $folder/CMakeCache.txt ]] && generator=()
    as_caller cmake -S "$PROJECT_ROOT" -B "$folder" "${generator[@]}" --log-level=WARNING "$@"
}

# One tree serves the fuzzers and the tests under the sanitizers. Clang instruments code much faster than GCC does.
configure_sanitized() {
    configure build/sanitize -DTERRABAKE_FUZZ=ON -DTERRABAKE_SANITIZE=ON -DCMAKE_CXX_COMPILER=clang++ \
        -DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_FLAGS="-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS"
}

# build FOLDER [TARGET...]
build() {
    as_caller cmake --build "$1" --parallel "$(nproc)" ${2:+--target "${@:2}"}
}
