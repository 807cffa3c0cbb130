terrabake_module(world_bake terrabake_mesh terrabake_place terrabake_platform terrabake_tbk_writer terrabake_world_dress
                 TBB::tbb)
