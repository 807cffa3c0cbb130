#!/bin/bash
# Cross-builds terrabake.exe and runs the command-line tests on it under Wine. scripts/test.sh calls this once the
# program for Linux is built. Arguments go to Python's unittest, such as `-k Names`; those that start with -D to CMake.
set -euo pipefail
scripts=$(dirname "$(realpath "$0")")
# shellcheck source=scripts/packages.sh
source "$scripts/packages.sh"
# shellcheck source=scripts/cross.sh
source "$scripts/cross.sh"

install_packages "${BUILD_PACKAGES[@]}" "${VIEWER_PACKAGES[@]}" python3-numpy python3-pil openssl
rerun_as_caller "$@"

prepare_wine_tests baker_tests "$@"
export TERRABAKE_LINUX=$TERRABAKE TERRABAKE=$windows_build/bin/terrabake.exe PYTHONPATH=$PROJECT_ROOT/tests/cli

run_test_file() {
    local file=$1 output status=0
    shift
    output=$(cd "$(dirname "$file")" && timeout 900 "$PYTHON" -B -m unittest "$@" "${file##*/}" 2>&1) || status=1
    printf '%s: %s\n' "${file#"$PROJECT_ROOT/"}" "$(if ((status)); then cat; else tail -n 3 | xargs; fi <<<"$output")"
    return "$status"
}
export -f run_test_file
export PROJECT_ROOT PYTHON

printf '%s\0' "$PROJECT_ROOT"/tests/{cli,cli/windows,deploy}/*_test.py |
    xargs -0 -P "$(nproc)" -I '{}' bash -c 'run_test_file "$@"' _ '{}' "${test_options[@]}"
