terrabake_module(material terrabake_core TBB::tbb PkgConfig::stb)
