pkg_check_modules(libdeflate REQUIRED IMPORTED_TARGET libdeflate)

terrabake_module(read terrabake_core TBB::tbb PkgConfig::stb PkgConfig::libdeflate)
