include(CMakeDependentOption)
cmake_dependent_option(TERRABAKE_GDAL "Read survey rasters through GDAL, where it is installed at run time" ON UNIX OFF)

find_package(tinyexr REQUIRED)
find_package(tinyobjloader REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET libdeflate)

terrabake_module(read terrabake_core TBB::tbb PkgConfig::stb PkgConfig::libdeflate tinyexr::tinyexr
                 tinyobjloader::tinyobjloader_double terrabake_platform)
target_link_libraries(terrabake_read PRIVATE tomlplusplus::tomlplusplus)
set_source_files_properties(gdal_library.cpp PROPERTIES COMPILE_DEFINITIONS TERRABAKE_GDAL=$<BOOL:${TERRABAKE_GDAL}>)
