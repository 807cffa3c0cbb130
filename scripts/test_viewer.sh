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

prepare_wine_tests all "$@"
export TERRABAKE_FXC=$cross_dir/bin/hlsl-compiler
for folder in viewer xr; do
    "$PYTHON" -B -m unittest discover --start-directory "$PROJECT_ROOT/tests/$folder" "${test_options[@]}"
done
