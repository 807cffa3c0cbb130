#!/bin/bash
# Tries the Linux archive in a bare root of Debian 11, which it makes in build/debian-11/. It needs root.
#   scripts/try_archive.sh ARCHIVE [PROGRAM]
# The sample's bytes must be those of PROGRAM, by default build/terrabake. GDAL is then installed, and must be found.
set -euo pipefail
# shellcheck source=scripts/packages.sh
source "$(dirname "$(realpath "$0")")/packages.sh"

archive=${1:?usage: $0 ARCHIVE [PROGRAM]}
program=${2:-$PROJECT_ROOT/build/terrabake}
root=$PROJECT_ROOT/build/debian-11
install_packages debootstrap

inside() {
    as_root chroot "$root" "$@"
}

as_root rm -rf "$root"
# shellcheck disable=SC2016  # apt expands the fields
mirror=$(apt-get indextargets --no-release-info --format '$(RELEASE) $(REPO_URI)' |
    awk '$1 == "bookworm" { m = $2 } END { print m }')
as_root debootstrap --variant=minbase bullseye "$root" "$mirror" >/dev/null
as_root tar -xf "$archive" -C "$root/opt" --strip-components=1

for input in mountain.png mountain.obj; do
    inside /opt/terrabake bake "/opt/data/$input" -o /tmp/old.tbk --quiet
    "$program" bake "$PROJECT_ROOT/data/$input" -o "$root/tmp/new.tbk" --quiet
    cmp "$root"/tmp/{old,new}.tbk
    echo "$input: the same bytes"
done

# A tile of SRTM, all at sea level.
truncate -s $((1201 * 1201 * 2)) "$root/tmp/N46E007.hgt"
refusal=$(inside /opt/terrabake info /tmp/N46E007.hgt 2>&1) && exit 1
grep "needs GDAL" <<<"$refusal"
inside env DEBIAN_FRONTEND=noninteractive apt-get -qq install -y --no-install-recommends libgdal28 >/dev/null
inside /opt/terrabake bake /tmp/N46E007.hgt --around 46.5,7.5 --radius 5km --crs local -o /tmp/old.tbk
