terrabake_test(xr terrabake_viewing terrabake_mesh)

add_test(NAME xr_recipe COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/recipe_test.py)
