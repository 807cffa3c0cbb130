terrabake_module(field terrabake_core TBB::tbb)
