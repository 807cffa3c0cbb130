pkg_check_modules(polyclipping REQUIRED IMPORTED_TARGET polyclipping)

terrabake_module(mesh terrabake_core terrabake_field terrabake_tbk TBB::tbb hwy::hwy meshoptimizer::meshoptimizer
                 PkgConfig::polyclipping)

# Only the instruction sets of adaptive/instruction_set.h run, and each other one would take time to compile.
target_compile_definitions(terrabake_mesh PRIVATE "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_AVX3_DL)")

# Highway includes these again for each instruction set, so each must be a unit of its own.
set_source_files_properties(adaptive/fan_scan.cpp adaptive/site_scan.cpp adaptive/triangle_scan.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
