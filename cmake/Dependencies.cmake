find_package(PkgConfig REQUIRED)

find_package(fmt REQUIRED)
find_package(glm REQUIRED)
find_package(hwy REQUIRED)
find_package(meshoptimizer REQUIRED)
find_package(TBB REQUIRED)
pkg_check_modules(stb REQUIRED IMPORTED_TARGET stb)
