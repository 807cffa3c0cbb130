#!/bin/bash
# Checks the format of all sources and runs the linters: scripts/lint.sh [format] [scripts] [tidy]
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

# Lists the project's files, committed or not, that match Git's path patterns.
project_files() {
    git -c safe.directory="$PROJECT_ROOT" ls-files --cached --others --exclude-standard -- "$@"
}

# Lists those under scripts/ and .ci/ whose first line names this interpreter.
scripts_for() {
    local file
    project_files scripts .ci | while read -r file; do
        if [[ $(head -n 1 "$file") == '#!'*"$1"* ]]; then echo "$file"; fi
    done
}

lint_format() {
    project_files '*.cpp' '*.h' '*.c' | xargs -d '\n' clang-format --dry-run --Werror
}

lint_scripts() {
    { project_files '*.sh' && scripts_for bash; } | sort -u | xargs -d '\n' shellcheck --external-sources
    { project_files '*.py' && scripts_for python; } | sort -u |
        xargs -r -d '\n' "$PYTHON" -m flake8 --max-line-length 120
    { project_files '*.py' ':!tests' && scripts_for python; } | sort -u |
        as_caller xargs -r -d '\n' "$PYTHON" -m mypy --strict --scripts-are-modules --cache-dir build/mypy
}

lint_tidy() {
    # Most of clang-tidy's time goes into headers, so it reads each target as one unit.
    configure build/lint -DCMAKE_UNITY_BUILD=ON -DCMAKE_UNITY_BUILD_BATCH_SIZE=0
    as_caller cp .clang-tidy build/lint
    "$PYTHON" "$(command -v run-clang-tidy)" -quiet -j "$(nproc)" -p build/lint
}

install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}" "${LINT_PACKAGES[@]}"
(($# > 0)) || set -- format scripts tidy
for part in "$@"; do
    if ! declare -F "lint_$part" >/dev/null; then
        echo "usage: scripts/lint.sh [format] [scripts] [tidy]" >&2
        exit 2
    fi
    echo "== lint: $part"
    "lint_$part"
done
