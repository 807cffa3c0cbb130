#!/bin/bash
# Makes a zip of terrabake.exe, the viewer and the sample terrain, in build-windows/, and prints its path.
# Arguments are options for CMake.
# The sample is baked with build/terrabake, which scripts/quickstart.sh makes, or with the program named by TERRABAKE.
set -euo pipefail
scripts=$(dirname "$(realpath "$0")")
# shellcheck source=scripts/packages.sh
source "$scripts/packages.sh"
# shellcheck source=scripts/cross.sh
source "$scripts/cross.sh"

baker=${TERRABAKE:-$PROJECT_ROOT/build/terrabake}
if [[ ! -x $baker ]]; then
    echo "$baker is not there to bake the sample; run scripts/quickstart.sh first" >&2
    exit 1
fi
install_packages "${BUILD_PACKAGES[@]}" "${VIEWER_PACKAGES[@]}"
rerun_as_caller "$@"

mkdir -p "$windows_build"
"$baker" bake "$PROJECT_ROOT/data/mountain.png" -o "$windows_build/sample.tbk" --quiet
build_windows terrabake_cli terrabake-viewer openxr_loader "-DTERRABAKE_SAMPLE=$windows_build/sample.tbk" \
    -DTERRABAKE_BAKER=ON -DTERRABAKE_QUICK=OFF "$@"
rm -f "$windows_build"/terrabake-*.zip
quietly "CPack" cpack --config "$windows_build/CPackConfig.cmake" -B "$windows_build"
ls "$windows_build"/terrabake-*.zip
