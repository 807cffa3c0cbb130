terrabake_test(deploy terrabake_deploy)

add_test(NAME deploy_command COMMAND /usr/bin/python3 -B ${CMAKE_CURRENT_SOURCE_DIR}/command_test.py)
set_tests_properties(deploy_command PROPERTIES ENVIRONMENT TERRABAKE=$<TARGET_FILE:terrabake_cli>)
