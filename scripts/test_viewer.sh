#!/bin/bash
# Cross-builds the viewer and runs its tests under Wine, on a virtual display. scripts/test.sh calls this once the
# baker is built. Arguments go to Python's unittest, such as `-k Stereo`; those that start with -D go to CMake.
set -euo pipefail
scripts=$(dirname "$(realpath "$0")")
# shellcheck source=scripts/packages.sh
source "$scripts/packages.sh"
# shellcheck source=scripts/cross.sh
source "$scripts/cross.sh"

install_packages "${VIEWER_PACKAGES[@]}" python3-numpy python3-pil
rerun_as_caller "$@"

cmake_options=() test_options=()
for argument; do
    if [[ $argument == -D* ]]; then cmake_options+=("$argument"); else test_options+=("$argument"); fi
done
build_windows "${cmake_options[@]}"

export TERRABAKE=${TERRABAKE:-$PROJECT_ROOT/build/terrabake} TERRABAKE_FXC=$cross_dir/bin/hlsl-compiler
export TERRABAKE_WINDOWS_BUILD=$windows_build TERRABAKE_WINDOWS_BIN=$windows_build/bin TERRABAKE_CROSS_DIR=$cross_dir
unset DISPLAY
start_wine
# Started here, Wine's services are not started anew for each test, nor hold a test's pipes open.
wineserver --persistent
wine cmd /c exit

for folder in viewer xr; do
    "$PYTHON" -B -m unittest discover --start-directory "$PROJECT_ROOT/tests/$folder" "${test_options[@]}"
done
