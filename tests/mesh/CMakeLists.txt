terrabake_test(mesh terrabake_mesh)
