find_package(GTest REQUIRED)

# A test program NAME_tests of every *_test.cpp in the calling folder; further arguments are what it links.
function(terrabake_test name)
    file(GLOB sources CONFIGURE_DEPENDS *_test.cpp)
    add_executable(${name}_tests ${sources})
    terrabake_configure(${name}_tests)
    target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    # The time goes into the library, so optimising the tests themselves would only slow the build.
    target_compile_options(${name}_tests PRIVATE -O0)
    target_link_libraries(${name}_tests PRIVATE ${ARGN} GTest::gtest_main)
    add_test(NAME ${name} COMMAND ${name}_tests)
endfunction()

file(GLOB folders CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(folder ${folders})
    cmake_path(GET folder PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
