terrabake_module(world_dress terrabake_core terrabake_field terrabake_material terrabake_overlay terrabake_place
                 terrabake_scatter TBB::tbb)
