find_package(TinyGLTF REQUIRED)
pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET libdeflate)

terrabake_module(write terrabake_core terrabake_field terrabake_material terrabake_vegetation terrabake_tbk_writer
                 meshoptimizer::meshoptimizer PkgConfig::libdeflate PkgConfig::stb TBB::tbb
                 terrabake_world_view TinyGLTF::TinyGLTF)
