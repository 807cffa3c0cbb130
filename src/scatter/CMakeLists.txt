terrabake_module(scatter terrabake_core terrabake_field terrabake_material terrabake_overlay
                 terrabake_plants terrabake_read TBB::tbb)
