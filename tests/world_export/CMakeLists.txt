terrabake_test(world_export terrabake_world_export)

find_program(TERRABAKE_PYTHON python3 HINTS /usr/bin REQUIRED)
add_test(NAME world_export_cli COMMAND ${TERRABAKE_PYTHON} -B -m unittest export_test
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set(environment TERRABAKE=$<TARGET_FILE:terrabake_cli> PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli)
set_tests_properties(world_export_cli PROPERTIES ENVIRONMENT "${environment}")

terrabake_browser_test(world_export_browser browser_test)
