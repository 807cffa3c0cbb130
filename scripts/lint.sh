#!/bin/bash
# Checks the format of all sources and runs the linters: scripts/lint.sh [format] [scripts] [tidy] [windows]
set -euo pipefail
scripts=$(dirname "$(realpath "$0")")
# shellcheck source=scripts/packages.sh
source "$scripts/packages.sh"
# shellcheck source=scripts/cross.sh
source "$scripts/cross.sh"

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
        xargs -r -d '\n' "$PYTHON" -m mypy --strict --scripts-are-modules --cache-dir build/mypy
}

# tidy_folder BUILD_FOLDER [ARGUMENT...]: the arguments go to run-clang-tidy. Only findings are printed.
# From version 22 clang-tidy leaves the system's headers alone, which makes it more than twice as fast.
tidy_folder() {
    cp .clang-tidy "$1"
    quietly "clang-tidy" "$PYTHON" "$(command -v run-clang-tidy-22)" -quiet -j "$(nproc)" -p "$@"
}

lint_tidy() {
    configure build/lint
    tidy_folder build/lint
}

# What only Windows compiles. The rest has been read by lint_tidy, and Debian's sources are not ours.
lint_windows() {
    local folder=build/lint-windows headers
    prepare_cross_build
    configure "$folder" --toolchain "$PROJECT_ROOT/cmake/windows/mingw.cmake" \
        "-DTERRABAKE_CROSS_DIR=$cross_dir"
    quietly "Compiling the shaders" build "$folder" terrabake_bytecode
    headers=$(x86_64-w64-mingw32-g++-posix -print-file-name=include/c++)
    tidy_folder "$folder" "-extra-arg=-isystem$headers" "-extra-arg=-isystem$headers/x86_64-w64-mingw32" \
        '/lint-windows/(src/platform/|src/viewer/(?!CMakeFiles)|tests/(?!.*openxr_loader))'
}

(($# > 0)) || set -- format scripts tidy windows
for part in "$@"; do
    if ! declare -F "lint_$part" >/dev/null; then
        echo "usage: scripts/lint.sh [format] [scripts] [tidy] [windows]" >&2
        exit 2
    fi
done
packages=("${LINT_PACKAGES[@]}")
[[ $* == *tidy* ]] && packages+=("${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}")
[[ $* == *windows* ]] && packages+=("${VIEWER_PACKAGES[@]}")
install_packages "${packages[@]}"
rerun_as_caller "$@"
cd "$PROJECT_ROOT"

for part in "$@"; do
    echo "== lint: $part"
    "lint_$part"
done
