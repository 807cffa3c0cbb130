#!/bin/bash
# Fuzzes the parsers with libFuzzer and the sanitizers: scripts/fuzz.sh [SECONDS [obj|raster|tbk|text]...]
# With no argument it makes the short run of CI, a fixed count of inputs from a fixed seed.
# An input that fails is kept in build/sanitize/found/. Give it to tests/fuzz/fuzz_NAME there to see it fail again.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

declare -A short_runs=([obj]=10000 [raster]=10000 [tbk]=5000 [text]=10000)
seconds=${1:-}
targets=("${@:2}")
((${#targets[@]} > 0)) || targets=(obj raster tbk text)
work=build/sanitize

# Small terrains that between them have every kind of section.
bake_seeds() {
    configure build
    build build terrabake_cli
    local bake=(as_caller build/terrabake bake --quiet --materials tests/fuzz/small_set.toml)
    "${bake[@]}" data/mountain.png --resolution 0.3 --max-triangles 200 --maps 8 --grass 5 --base 1cm -o "$1/adaptive.tbk"
    "${bake[@]}" data/mountain.png --resolution 0.06 --mesh grid --maps off --grass off -o "$1/grid.tbk"
    "${bake[@]}" data/mountain.obj --mesh keep --max-triangles 100 --grass off -o "$1/keep.tbk"
    as_caller cp tests/tbk/frozen/{v1_dressed,v2_overlaid,v2_life_size}.tbk "$1"
}

install_packages "${BUILD_PACKAGES[@]}" "${TEST_PACKAGES[@]}"
configure_sanitized
build "$work" "${targets[@]/#/fuzz_}"

for target in "${targets[@]}"; do
    corpus=$work/corpus/$target
    length=(-max_total_time="$seconds")
    if [[ -z $seconds ]]; then
        length=(-seed=1 -runs="${short_runs[$target]}")
        rm -rf "$corpus"
    fi
    as_caller mkdir -p "$corpus" "$work/found"
    [[ $target == tbk ]] && bake_seeds "$corpus"
    [[ $target == text ]] && as_caller cp data/materials/*.toml "$corpus"
    echo "== fuzz: $target"
    as_caller env TERRABAKE_FUZZ_SEEDS="$corpus" "$work/tests/fuzz/fuzz_$target" "$corpus" "${length[@]}" \
        -timeout=60 -malloc_limit_mb=1024 -verbosity=0 -print_funcs=0 -print_final_stats=1 \
        -artifact_prefix="$work/found/$target-"
done
