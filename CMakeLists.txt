cmake_minimum_required(VERSION 3.22)
project(terrabake VERSION 1.0.0 LANGUAGES CXX
        DESCRIPTION "Bakes heightmaps and OBJ terrains into compact GPU-ready files")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()

option(TERRABAKE_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(TERRABAKE_WERROR "Treat compiler warnings as errors" OFF)
option(TERRABAKE_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

include(cmake/Targets.cmake)
if(WIN32)
    include(cmake/windows/Windows.cmake)
    return()
endif()
include(cmake/Dependencies.cmake)

add_subdirectory(src)
add_subdirectory(cli)

if(TERRABAKE_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
