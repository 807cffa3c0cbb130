# Debian's Python sees Debian's numpy and Pillow; another may come first on PATH.
find_program(TERRABAKE_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB subjects CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.py)
list(TRANSFORM subjects REPLACE "_test\\.py$" "")
foreach(subject ${subjects})
    add_test(NAME cli_${subject} COMMAND ${TERRABAKE_PYTHON} -B -m unittest ${subject}_test
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(cli_${subject} PROPERTIES ENVIRONMENT TERRABAKE=$<TARGET_FILE:terrabake_cli>)
endforeach()

set(libraries "")
foreach(module core tbk tbk_writer ${baker_modules})
    get_target_property(type terrabake_${module} TYPE)
    if(type STREQUAL STATIC_LIBRARY)
        list(APPEND libraries $<TARGET_FILE:terrabake_${module}>)
    endif()
endforeach()
add_test(NAME maths_imports COMMAND ${TERRABAKE_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/maths_imports.py ${libraries})
