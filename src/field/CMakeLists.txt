terrabake_module(field terrabake_core terrabake_platform TBB::tbb)
