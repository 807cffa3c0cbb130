# What several modules share. A library that only one uses is found in that module's folder.
find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(meshoptimizer REQUIRED)

if(TERRABAKE_BAKER)
    find_package(hwy REQUIRED)
    find_package(TBB REQUIRED)
    find_package(PkgConfig REQUIRED)
    pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
endif()
