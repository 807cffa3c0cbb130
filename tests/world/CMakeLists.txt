terrabake_test(world terrabake_bake)
