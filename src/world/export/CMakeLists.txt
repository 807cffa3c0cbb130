terrabake_module(world_export terrabake_mesh terrabake_read terrabake_tbk_writer terrabake_world_view terrabake_write
                 TBB::tbb)
