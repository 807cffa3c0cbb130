terrabake_test(bake terrabake_bake)
