# The Khronos OpenXR loader, from Debian's source package, whose own CMake files do not work with MinGW.
set(openxr ${TERRABAKE_CROSS_DIR}/src/openxr-sdk-source)
set(jsoncpp ${TERRABAKE_CROSS_DIR}/src/libjsoncpp)

set(loader_sources)
foreach(name xr_generated_dispatch_table.h xr_generated_dispatch_table.c xr_generated_loader.hpp xr_generated_loader.cpp)
    add_custom_command(OUTPUT ${name}
                       COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=${openxr}/specification/scripts
                               /usr/bin/python3 -B ${openxr}/src/scripts/src_genxr.py -quiet
                               -registry ${openxr}/specification/registry/xr.xml ${name}
                       VERBATIM)
    list(APPEND loader_sources ${name})
endforeach()
file(GLOB portable_sources ${openxr}/src/loader/*.cpp ${openxr}/src/common/*.cpp)
list(FILTER portable_sources EXCLUDE REGEX android_utilities)
file(GLOB json_sources ${jsoncpp}/src/lib_json/*.cpp)

add_library(openxr_loader SHARED ${loader_sources} ${portable_sources} ${json_sources})
target_include_directories(openxr_loader PRIVATE ${CMAKE_CURRENT_BINARY_DIR} ${openxr}/src/loader ${openxr}/src/common
                                                 ${jsoncpp}/include ${TERRABAKE_HOST_HEADERS})
target_compile_definitions(openxr_loader PRIVATE XR_OS_WINDOWS XR_USE_PLATFORM_WIN32 DISABLE_STD_FILESYSTEM)
target_compile_options(openxr_loader PRIVATE -O0 -w)
target_link_libraries(openxr_loader PRIVATE advapi32 shlwapi pathcch)
set_target_properties(openxr_loader PROPERTIES PREFIX "" UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
