#!/bin/bash
# The two steps of action.yml, `prepare` and `bake`. Its inputs are the variables BATCH_*.
set -euo pipefail

fail() {
    echo "terrabake's action: $*" >&2
    exit 1
}

# copy_from RELEASE NAME FOLDER
copy_from() {
    case $1 in
        http://* | https://*) curl --fail --silent --show-error --location --globoff --retry 3 -o "$3/$2" "$1/$2" ;;
        *) cp -- "$1/$2" "$3/$2" ;;
    esac || fail "cannot get $2; give release a folder or an address that has it"
}

# Unpacks the archive of this action's own version into a folder.
install_program() {
    local folder=$1 version archive release
    [[ $(uname -sm) == "Linux x86_64" ]] || fail "the archive is for Linux on x86-64; put terrabake on the PATH first"
    version=$(sed -n 's/^project(terrabake VERSION \([0-9.]*\).*/\1/p' "$GITHUB_ACTION_PATH/CMakeLists.txt")
    archive=terrabake-$version-linux-x86_64.tar.gz
    [[ $BATCH_RELEASE || $ACTION_REPOSITORY ]] || fail "a local copy of it has no release of its own; give release"
    release=${BATCH_RELEASE:-$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version}
    copy_from "$release" SHA256SUMS "$folder"
    copy_from "$release" "$archive" "$folder"
    (cd "$folder" && sha256sum "$archive" | grep -qxFf - SHA256SUMS) ||
        fail "$archive does not match SHA256SUMS; publish both again"
    tar -xf "$folder/$archive" -C "$folder" --strip-components=1 --no-same-owner
}

prepare() {
    local folder program label=$BATCH_NAME${BATCH_SHARD:+-${BATCH_SHARD/\//-of-}}
    folder=$(mktemp -d "$RUNNER_TEMP/terrabake.XXXXXX")
    if [[ $BATCH_RELEASE ]] || ! program=$(command -v terrabake); then
        install_program "$folder"
        program=$folder/terrabake
        echo "$folder" >>"$GITHUB_PATH"
    fi
    mkdir "$folder/reports"
    # The label names a cache and an artifact, which take few characters.
    printf '%s\n' "label=${label//[^[:alnum:]._-]/_}" "program=$program" "reports=$folder/reports" >>"$GITHUB_OUTPUT"
}

bake() {
    local status=0 log=$BATCH_REPORTS/log.txt token
    # The runner would obey a terrain's name that looks like one of its commands.
    token=$(od -An -N16 -tx1 /dev/urandom | tr -d ' ')
    echo "::stop-commands::$token"
    "$BATCH_PROGRAM" batch ${BATCH_SHARD:+"--shard=$BATCH_SHARD"} "--report=$BATCH_REPORTS/index.html" \
        "--junit=$BATCH_REPORTS/junit.xml" -- "$BATCH_MANIFEST" 2>&1 | tee "$log" || status=$?
    echo "::$token::"
    # Indented, it is code in Markdown whatever it holds.
    { echo && tail -n 200 "$log" | tr -d '\r' | sed 's/^/    /'; } >>"$GITHUB_STEP_SUMMARY"
    if ((status == 0)) && [[ ! -d $BATCH_OUT/terrabake-records ]]; then
        echo "::warning::Nothing was baked into the folder that is cached; set this action's out to the manifest's"
    fi
    return "$status"
}

case ${1:-} in
    prepare) prepare ;;
    bake) bake ;;
    *) fail "usage: $0 prepare|bake" ;;
esac
