pkg_check_modules(polyclipping REQUIRED IMPORTED_TARGET polyclipping)

terrabake_module(mesh terrabake_core terrabake_field terrabake_tbk TBB::tbb hwy::hwy meshoptimizer::meshoptimizer
                 PkgConfig::polyclipping)

# Highway includes these again for each instruction set, so each must be a unit of its own.
set_source_files_properties(adaptive/fan_scan.cpp adaptive/triangle_scan.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
