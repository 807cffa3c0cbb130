#!/bin/bash
# Installs what is missing, builds build/terrabake, and bakes the sample terrain.
set -euo pipefail
cd "$(dirname "$0")/.."
source scripts/packages.sh

install_packages "${BUILD_PACKAGES[@]}"
# The tests need packages that baking does not, so a new build folder leaves them out; scripts/test.sh turns them on.
if [[ -e build/CMakeCache.txt ]]; then configure build; else configure build -DTERRABAKE_TESTS=OFF; fi
build build terrabake_cli

as_caller mkdir -p baked
as_caller build/terrabake bake data/mountain.png -o baked/mountain.tbk -o baked/mountain.png

cat <<'END'

The program is build/terrabake. Next:
  open baked/mountain.png                a picture of the result
  scripts/view.sh baked/mountain.tbk     walk on it in the Direct3D viewer
  build/terrabake bake YOUR.png          bake your own heightmap or OBJ
END
