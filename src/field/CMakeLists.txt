terrabake_module(field terrabake_core terrabake_platform terrabake_tbk TBB::tbb)
