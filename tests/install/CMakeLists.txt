# These build other projects against this one, which a sanitized library could not be linked into.
if(TERRABAKE_SANITIZE OR NOT TERRABAKE_INSTALL)
    return()
endif()

find_program(TERRABAKE_PYTHON python3 HINTS /usr/bin REQUIRED)

foreach(subject Installed Debian Fetched)
    add_test(NAME install_${subject} COMMAND ${TERRABAKE_PYTHON} -B -m unittest install_test.${subject}
             WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(install_${subject} PROPERTIES ENVIRONMENT TERRABAKE_BUILD=${PROJECT_BINARY_DIR})
endforeach()
# It compiles the whole baker again, so it starts first. `ctest -LE slow` leaves it out.
set_tests_properties(install_Fetched PROPERTIES COST 1000 LABELS slow)
set_tests_properties(install_Installed install_Debian PROPERTIES RESOURCE_LOCK install_manifest)
