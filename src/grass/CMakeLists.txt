terrabake_module(grass terrabake_core terrabake_field terrabake_material TBB::tbb)
