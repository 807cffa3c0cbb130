# `cpack` in the build folder makes terrabake_VERSION_ARCHITECTURE.deb.
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_PACKAGE_CONTACT "terrabake" CACHE STRING "The package's maintainer, as Name <address>")
set(CPACK_PACKAGE_DESCRIPTION
    "terrabake turns a heightmap or an OBJ terrain into an adaptive mesh with
triplanar materials and grass, in one small file for its HoloLens viewer, or
as GLB, OBJ or STL. The package has the program, the libraries with their
CMake files, the manual and a sample terrain.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# The program loads these only when it needs them, so dpkg-shlibdeps cannot see them.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libharfbuzz0b (>= ${harfbuzz_VERSION})")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libcurl4")
if(TERRABAKE_GDAL)
    string(APPEND CPACK_DEBIAN_PACKAGE_RECOMMENDS ", libgdal32 | gdal-bin")
endif()

# What a program that links terrabake::terrabake needs. The first four are enough for terrabake::tbk.
string(JOIN ", " CPACK_DEBIAN_PACKAGE_SUGGESTS libfmt-dev libmeshoptimizer-dev libwebp-dev libzstd-dev libdeflate-dev
       libfribidi-dev libharfbuzz-dev libminizip-dev libpolyclipping-dev zlib1g-dev libhwy-dev
       libstb-dev libtbb-dev libopenexr-dev libtinygltf-dev libtinyobjloader-dev libtomlplusplus-dev libxxhash-dev
       pkg-config)

include(CPack)
