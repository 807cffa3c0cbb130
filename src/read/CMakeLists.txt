option(TERRABAKE_GDAL "Read survey rasters through GDAL, where it is installed at run time" ON)

find_package(TinyGLTF REQUIRED)
find_package(tinyobjloader REQUIRED)
find_package(tomlplusplus REQUIRED)
pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(minizip REQUIRED IMPORTED_TARGET minizip)
pkg_check_modules(OpenEXR REQUIRED IMPORTED_TARGET OpenEXR>=3)
pkg_check_modules(zlib REQUIRED IMPORTED_TARGET zlib)

terrabake_module(read terrabake_core TBB::tbb PkgConfig::stb PkgConfig::libdeflate
                 tinyobjloader::tinyobjloader_double terrabake_platform)
target_link_libraries(terrabake_read PRIVATE TinyGLTF::TinyGLTF tomlplusplus::tomlplusplus PkgConfig::minizip PkgConfig::OpenEXR PkgConfig::zlib)
set_source_files_properties(gdal_library.cpp PROPERTIES COMPILE_DEFINITIONS TERRABAKE_GDAL=$<BOOL:${TERRABAKE_GDAL}>)
