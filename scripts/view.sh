#!/bin/bash
# Shows a baked terrain in the Direct3D 11 viewer, under Wine: scripts/view.sh FILE.tbk [viewer options]
# The first run installs what is missing and cross-builds the viewer. The exit status is the viewer's.
set -euo pipefail
scripts=$(dirname "$(realpath "$0")")
# shellcheck source=scripts/packages.sh
source "$scripts/packages.sh"
# shellcheck source=scripts/cross.sh
source "$scripts/cross.sh"

install_packages "${VIEWER_PACKAGES[@]}"
rerun_as_caller "$@"
build_windows terrabake-viewer

if [[ ! ${DISPLAY:-} && $# -gt 0 && ! " $*" =~ \ (--capture|--help|-h\ |-h$|--version) ]]; then
    echo "There is no display, so the window opens unseen on a virtual one. For a picture, add --capture OUT.png." >&2
fi
start_wine
wine "$windows_build/bin/terrabake-viewer.exe" "$@"
