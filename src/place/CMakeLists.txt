terrabake_module(place terrabake_read terrabake_field terrabake_material TBB::tbb)
