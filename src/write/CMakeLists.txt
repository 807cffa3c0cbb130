find_package(TinyGLTF REQUIRED)

terrabake_module(write terrabake_core terrabake_field terrabake_material terrabake_vegetation terrabake_tbk_writer
                 meshoptimizer::meshoptimizer PkgConfig::stb TBB::tbb
                 TinyGLTF::TinyGLTF)
