#!/bin/bash
# Makes the downloads in build/release/, with their SHA256SUMS: scripts/release.sh [archive] [deb] [zip]
# With no word it makes all three. It needs Debian 12 on x86-64.
#   archive  terrabake-VERSION-linux-x86_64.tar.gz, whose program needs only glibc 2.31 or later
#   deb      the package for Debian 12, with the libraries and their headers
#   zip      the viewer and the baker for Windows
set -euo pipefail
scripts=$(dirname "$(realpath "$0")")
# shellcheck source=scripts/packages.sh
source "$scripts/packages.sh"
# shellcheck source=scripts/cross.sh
source "$scripts/cross.sh"

release=$PROJECT_ROOT/build/release
portable=$PROJECT_ROOT/build/portable
native=$PROJECT_ROOT/build/debian
sysroot=$cross_dir/debian-11

unpack_old_glibc() {
    local state=$cross_dir/apt/bullseye package link
    fetch_source_index bullseye || return
    sed -i 's/^deb-src /deb /' "$state/sources.list"
    source_apt bullseye update --error-on=any || return
    rm -rf "$sysroot"
    mkdir -p "$sysroot/packages"
    (cd "$sysroot/packages" && source_apt bullseye download {libc6,libc6-dev,linux-libc-dev}/bullseye) || return
    for package in "$sysroot"/packages/*.deb; do dpkg-deb -x "$package" "$sysroot" || return; done
    rm -r "$sysroot/packages"
    # Links from the root would lead to this machine's own library.
    while read -r link; do
        ln -sfr "$sysroot$(readlink "$link")" "$link" || return
    done < <(find "$sysroot" -type l -lname '/*')
}

# Configuring also gathers the libraries' notices.
configure_portable() {
    fetch_library_sources
    once debian-11 "Fetching the C library of Debian 11" unpack_old_glibc
    gcc --sysroot="$sysroot" -O2 -fPIC -fvisibility=hidden -Wall -Wextra -Werror \
        -c "$PROJECT_ROOT/cmake/linux/later_glibc.c" -o "$sysroot/later_glibc.o"
    quietly "Configuring the portable build" configure "$portable" "-DTERRABAKE_CROSS_DIR=$cross_dir" \
        --toolchain "$PROJECT_ROOT/cmake/linux/portable.cmake" -DTERRABAKE_INSTALL=OFF -DTERRABAKE_TESTS=OFF
    cp "/usr/share/doc/gcc-$(gcc -dumpversion)-base/copyright" "$portable/notices/gcc-runtime.txt"
}

# Debian 11's library has no later version to ask for, so only a library from elsewhere could spoil it.
check_needs() {
    local others
    others=$(objdump -p "$1" | awk '$1 == "NEEDED" && $2 !~ /^(lib(c|m|dl|pthread|rt)\.so|ld-linux)/ { print $2 }
        $NF ~ /^GLIBC_2\./ && substr($NF, 9) + 0 >= 32 { print $NF }')
    [[ ! $others ]] || { echo "$1 needs more than glibc 2.31: $others" >&2 && return 1; }
}

make_archive() {
    local name folder
    quietly "The portable build" build "$portable" terrabake_cli
    check_needs "$portable/terrabake"
    name=terrabake-$(sed -n 's/^CMAKE_PROJECT_VERSION:STATIC=//p' "$portable/CMakeCache.txt")-linux-x86_64
    folder=$portable/$name
    rm -rf "$folder"
    install -Ds "$portable/terrabake" "$folder/terrabake"
    "$folder/terrabake" --man-page >"$folder/terrabake.1"
    cp -r "$portable/notices" "$folder"
    tar -C "$PROJECT_ROOT" --exclude=baked -c README.md docs data | tar -C "$folder" -x
    tar -C "$portable" --sort=name --owner=0 --group=0 --numeric-owner --mtime="@${SOURCE_DATE_EPOCH:-$(date +%s)}" \
        -c "$name" | gzip -9n >"$staging/$name.tar.gz"
}

make_deb() {
    quietly "Configuring the package's build" configure "$native" -DTERRABAKE_TESTS=OFF
    quietly "The package's build" build "$native"
    quietly "CPack" cpack --config "$native/CPackConfig.cmake" -B "$native/packed" \
        -D "CPACK_INSTALLED_DIRECTORIES=$portable/notices;share/doc/terrabake/notices"
    mv "$native"/packed/*.deb "$staging"
}

make_zip() {
    local zip
    quietly "The portable build" build "$portable" terrabake_cli
    zip=$(TERRABAKE=$portable/terrabake "$scripts/package_viewer.sh")
    cp "$zip" "$staging"
}

(($#)) || set -- archive deb zip
for kind; do
    [[ $kind =~ ^(archive|deb|zip)$ ]] || { echo "usage: $0 [archive] [deb] [zip]" >&2 && exit 2; }
done
install_packages "${BUILD_PACKAGES[@]}" dpkg-dev file
rerun_as_caller "$@"

staging=$release.partial
rm -rf "$staging"
mkdir -p "$staging"
configure_portable
for kind; do
    echo "Making the $kind" >&2
    case $kind in
        archive) make_archive ;;
        deb) make_deb ;;
        zip) make_zip ;;
    esac
done
(cd "$staging" && sha256sum terrabake* >SHA256SUMS)
rm -rf "$release"
mv "$staging" "$release"
ls -d "$release"/*
