terrabake_test(core terrabake_core)
