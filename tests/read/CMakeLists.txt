terrabake_test(read terrabake_read terrabake_field)
target_compile_definitions(read_tests PRIVATE TERRABAKE_GDAL=$<BOOL:${TERRABAKE_GDAL}>)
