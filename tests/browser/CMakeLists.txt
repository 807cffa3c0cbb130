# scripts/test.sh installs Chromium and three.js.
find_program(TERRABAKE_PYTHON python3 HINTS /usr/bin REQUIRED)
find_program(TERRABAKE_CHROMIUM NAMES chromium chromium-browser google-chrome)

# A test that runs the Python module `module` of the calling folder, which may import `browser` and `program`. The time
# goes into Chromium, where the sanitizers see nothing, so their tree leaves it out.
function(terrabake_browser_test name module)
    if(TERRABAKE_SANITIZE)
        return()
    endif()
    set(tests ${PROJECT_SOURCE_DIR}/tests)
    set(environment TERRABAKE=$<TARGET_FILE:terrabake_cli> TERRABAKE_CHROMIUM=${TERRABAKE_CHROMIUM}
        PYTHONPATH=${tests}/browser:${tests}/cli)
    add_test(NAME ${name} COMMAND ${TERRABAKE_PYTHON} -B -m unittest ${module}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" LABELS browser)
    if(NOT TERRABAKE_CHROMIUM OR NOT EXISTS ${PROJECT_SOURCE_DIR}/build/node_modules/three)
        set_tests_properties(${name} PROPERTIES DISABLED ON)
    endif()
endfunction()
