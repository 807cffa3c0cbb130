# shellcheck shell=bash
# Functions that build the Windows programs on Debian and run them under Wine. Source this file after packages.sh.
#
# TERRABAKE_CROSS_DIR names the folder for downloaded sources, the shader compiler and the Wine prefix, which several
# checkouts can share. TERRABAKE_WINDOWS_BUILD names the build folder.

windows_build=$(realpath -m "${TERRABAKE_WINDOWS_BUILD:-$PROJECT_ROOT/build-windows}")
cross_dir=$(realpath -m "${TERRABAKE_CROSS_DIR:-$windows_build/cross}")

# Under `sudo SCRIPT`, runs the script anew as the caller and exits: Wine refuses a prefix that another user owns.
rerun_as_caller() {
    [[ $(as_caller id -u) == "$EUID" ]] && return
    as_caller "$0" "$@"
    exit
}

# quietly WHAT COMMAND...: runs the command, and shows its output only if it fails.
quietly() {
    local what=$1 output
    shift
    output=$("$@" 2>&1) && return
    printf '%s\n%s failed; the cause is above\n' "$output" "$what" >&2
    return 1
}

# once NAME WHAT COMMAND...: runs the command unless it has succeeded before, and one caller at a time.
once() {
    local stamp=$cross_dir/stamps/$1
    shift
    [[ -e $stamp ]] && return
    mkdir -p "$cross_dir/stamps"
    (
        flock 9
        [[ -e $stamp ]] && exit
        echo "$1" >&2
        quietly "$@" 9>&- && touch "$stamp"
    ) 9>"$stamp.lock"
}

# apt-get with a state of its own for one suite's sources, which needs no root and leaves the system's lists alone.
source_apt() {
    local state=$cross_dir/apt/$1
    shift
    apt-get -o "Dir::Etc::SourceList=$state/sources.list" -o "Dir::Etc::SourceParts=$state/parts" \
        -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state/cache" -o Acquire::Retries=3 "$@"
}

fetch_source_index() {
    local suite=$1 state=$cross_dir/apt/$1 mirror
    # shellcheck disable=SC2016  # apt expands the field
    mirror=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' 'Component: main' |
        awk '$1 ~ /^(bookworm|trixie|(old)*stable)$/ { print $2; exit }')
    [[ $mirror ]] || { echo "apt has no Debian mirror: the cross build needs Debian 12" && return 1; }
    mkdir -p "$state"/{parts,lists/partial,cache/archives/partial}
    echo "deb-src [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror $suite main" >"$state/sources.list"
    source_apt "$suite" update --error-on=any
}

fetch_source() {
    local suite=$1 package=$2 download=$cross_dir/download/$2 folder=$cross_dir/src/$2
    shift 2
    once "index-$suite" "Reading the index of Debian $suite's sources" fetch_source_index "$suite" || return
    rm -rf "$download" "$folder"
    mkdir -p "$download" "$cross_dir/src"
    (cd "$download" && source_apt "$suite" source --download-only --only-source "$package") || return
    if (($#)); then
        mkdir "$folder"
        tar -xf "$download"/*.orig.tar.?z -C "$folder" --strip-components=1 --wildcards --no-wildcards-match-slash \
            "${@/#/*/}" || return
    else
        dpkg-source --no-copy -x "$download"/*.dsc "$folder" || return
    fi
    rm -rf "$download"
}

# debian_source SUITE PACKAGE [FOLDER...]: unpacks a source package as $cross_dir/src/PACKAGE, with Debian's patches,
# or only the named folders of its original archive.
debian_source() {
    once "source-$2" "Fetching Debian's source package $2" fetch_source "$@"
}

# Wine 8 cannot compile our HLSL. The vkd3d inside Wine 10's source can, and builds as a small Linux program.
build_hlsl_compiler() (
    local wine=$cross_dir/src/wine work=$cross_dir/hlsl name
    local vkd3d=$wine/libs/vkd3d
    local shader=$vkd3d/libs/vkd3d-shader
    mkdir -p "$work" "$cross_dir/bin" && cd "$work" || exit
    for name in hlsl preproc; do
        bison -d -o "$name.tab.c" "$shader/$name.y" && flex -o "$name.yy.c" "$shader/$name.l" || exit
    done
    for name in d3dcommon oaidl ocidl objidl objidlbase unknwn wtypes oleidl servprov urlmon msxml propidl; do
        x86_64-w64-mingw32-widl -D__WINESRC__ -I"$wine/include" -h -o "$name.h" "$wine/include/$name.idl" || exit
    done
    printf '%s\0' ./*.c "$shader"/*.c "$vkd3d"/libs/vkd3d-common/{debug,error,memory,utf8}.c \
        "$PROJECT_ROOT/cmake/windows/hlsl_compiler.c" |
        xargs -0 -n 3 -P "$(nproc)" gcc -c -w -D_GNU_SOURCE -DLIBVKD3D_SHADER_SOURCE -DWINE_NO_NAMELESS_EXTENSION \
            -DWINE_UNIX_LIB -DHAVE_{SYNC_ADD_AND_FETCH,SYNC_BOOL_COMPARE_AND_SWAP,ATOMIC_EXCHANGE_N} \
            -DHAVE_SPIRV_UNIFIED1_{SPIRV,GLSL_STD_450}_H -I. -I"$vkd3d"{,/include,/include/private} -I"$shader" \
            -idirafter "$wine/include" || exit
    gcc ./*.o -o "$cross_dir/bin/hlsl-compiler" -lm -pthread
)

# What cmake/DebianSources.cmake compiles for every system.
fetch_library_sources() {
    local package
    for package in fmtlib fribidi harfbuzz highway imath libdeflate libpolyclipping libwebp libzstd meshoptimizer \
        onetbb openexr tinyobjloader zlib; do
        debian_source bookworm "$package" || return
    done
}

prepare_cross_build() {
    local package version
    fetch_library_sources || return
    # Debian 12's libcurl cannot check a certificate for an address with Windows's TLS.
    debian_source trixie curl || return
    for package in openxr-sdk-source libjsoncpp; do debian_source bookworm "$package" || return; done
    debian_source trixie wine libs/vkd3d include || return
    version=$(cksum <"$PROJECT_ROOT/cmake/windows/hlsl_compiler.c")
    once "hlsl-compiler-${version%% *}" "Building the HLSL compiler" build_hlsl_compiler
}

# build_windows [TARGET...] [-DOPTION...]: cross-builds into $windows_build; the programs land in its bin folder.
build_windows() {
    local argument targets=() options=()
    for argument; do
        if [[ $argument == -D* ]]; then options+=("$argument"); else targets+=("$argument"); fi
    done
    prepare_cross_build || return
    mkdir -p "$windows_build"
    (
        flock 9
        if ((${#options[@]})) || [[ ! -e $windows_build/build.ninja ]]; then
            echo "Cross-building for Windows" >&2
            quietly "Configuring the Windows build" configure "$windows_build" "-DTERRABAKE_CROSS_DIR=$cross_dir" \
                --toolchain "$PROJECT_ROOT/cmake/windows/mingw.cmake" "${options[@]}" || exit
        fi
        quietly "The Windows build" build "$windows_build" "${targets[@]}"
    ) 9>"$windows_build/lock"
}

make_wine_prefix() {
    # With no display Wine opens no window, and asks nothing.
    env -u DISPLAY wine wineboot --init && wineserver --wait
}

start_virtual_display() {
    local cookie number
    cookie=$(mcookie)
    export XAUTHORITY=$WINEPREFIX/xauthority
    touch "$XAUTHORITY" && xauth -q add :0 . "$cookie" && mkfifo "$WINEPREFIX/display" || return
    Xvfb -displayfd 3 -auth "$XAUTHORITY" -screen 0 1920x1200x24 -nolisten tcp -noreset \
        3>"$WINEPREFIX/display" &>"$WINEPREFIX/display.log" &
    virtual_display=$!
    read -r number <"$WINEPREFIX/display" || { cat "$WINEPREFIX/display.log" >&2 && return 1; }
    export DISPLAY=:$number
    xauth -q add "$DISPLAY" . "$cookie"
}

stop_wine() {
    wineserver --kill || true
    if [[ $virtual_display ]]; then kill "$virtual_display" 2>/dev/null || true; fi
    wineserver --wait
    rm -rf "$WINEPREFIX"
}

# Until this shell exits, `wine` has a prefix and a display, a virtual one if there is no other.
start_wine() {
    export WINEPREFIX=$cross_dir/wine WINEARCH=win64 WINEDEBUG=${WINEDEBUG:--all}
    export WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe,winedbg.exe="
    # Wine's command thread gains nothing on so few draw calls, and waiting for it spins a whole core.
    export WINE_D3D_CONFIG=${WINE_D3D_CONFIG:-csmt=0}
    # Wine reads file names and arguments in the locale's encoding.
    [[ $(locale charmap 2>/dev/null) == UTF-8 ]] || export LC_ALL=C.UTF-8
    once wine-prefix "Setting Wine up" make_wine_prefix || return

    # A registry and a server of its own over the shared drive C, so that runs neither disturb nor stop each other.
    WINEPREFIX=$(mktemp -d -t terrabake-wine.XXXXXX) || return
    export TMPDIR=$WINEPREFIX
    virtual_display=
    trap stop_wine EXIT
    cp -a "$cross_dir"/wine/{*.reg,.update-timestamp,dosdevices} "$WINEPREFIX" || return
    ln -s "$cross_dir/wine/drive_c" "$WINEPREFIX/drive_c"
    [[ ${DISPLAY:-} ]] || start_virtual_display
}

# with_wine COMMAND...: the same for one command.
with_wine() (
    start_wine && "$@"
)

# prepare_wine_tests TARGET [ARGUMENT...]: builds it with the arguments that start with -D, leaves the others in
# test_options, and starts Wine on a virtual display.
prepare_wine_tests() {
    local target=$1 argument cmake_options=(-DTERRABAKE_QUICK=ON)
    shift
    test_options=()
    for argument; do
        if [[ $argument == -D* ]]; then cmake_options+=("$argument"); else test_options+=("$argument"); fi
    done
    build_windows "$target" "${cmake_options[@]}" || return

    export TERRABAKE=${TERRABAKE:-$PROJECT_ROOT/build/terrabake} TERRABAKE_CROSS_DIR=$cross_dir
    export TERRABAKE_WINDOWS_BUILD=$windows_build TERRABAKE_WINDOWS_BIN=$windows_build/bin
    unset DISPLAY
    start_wine || return
    # Started here, Wine's services are not started anew for each test, nor hold a test's pipes open.
    wineserver --persistent
    wine cmd /c exit
}
