pkg_check_modules(OpenEXR REQUIRED IMPORTED_TARGET OpenEXR>=3)

terrabake_test(read terrabake_read terrabake_field PkgConfig::OpenEXR)
target_compile_definitions(read_tests PRIVATE TERRABAKE_GDAL=$<BOOL:${TERRABAKE_GDAL}>
                                              TERRABAKE_READ_FILES="${CMAKE_CURRENT_SOURCE_DIR}/files")
