terrabake_browser_test(engines_three three_test)

# As with the browser, the time goes into other programs.
if(NOT TERRABAKE_SANITIZE)
    find_program(TERRABAKE_GLSLANG glslangValidator)
    add_test(NAME engines_shaders COMMAND ${TERRABAKE_PYTHON} -B -m unittest shaders_test
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(engines_shaders PROPERTIES
                         ENVIRONMENT "TERRABAKE=$<TARGET_FILE:terrabake_cli>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/cli")
    if(NOT TERRABAKE_GLSLANG)
        set_tests_properties(engines_shaders PROPERTIES DISABLED ON)
    endif()
endif()
