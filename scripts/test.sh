#!/bin/bash
# Installs what is missing, builds everything, and runs all the tests. Arguments are options for CMake.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
install_node_packages || echo "npm's packages could not be installed, so the tests that need them will not run." >&2
# Wine and the cross compiler are large, and the baker builds without them.
install_packages "${VIEWER_PACKAGES[@]}" &
installing=$!
trap wait EXIT

configure build -DTERRABAKE_TESTS=ON "$@"
build build
as_caller ctest --test-dir build --parallel "$(nproc)" --output-on-failure --no-tests=error

wait "$installing"
scripts/test_viewer.sh "$@"
scripts/test_windows.sh "$@"
