terrabake_test(mesher terrabake_mesh)
