# Compiles the HoloLens app's sources as the device needs them: for ARM64, with only the calls that UWP allows declared.
# Debian has no ARM64 libraries for Windows, so nothing is linked, and the C++ headers are those of MinGW for x64.
include(${CMAKE_CURRENT_LIST_DIR}/mingw.cmake)

execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=include/c++ OUTPUT_VARIABLE cxx_headers
                OUTPUT_STRIP_TRAILING_WHITESPACE)
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${cxx_headers} ${cxx_headers}/x86_64-w64-mingw32)

set(TERRABAKE_BAKER OFF CACHE BOOL "")
set(CMAKE_OPTIMIZE_DEPENDENCIES ON)  # A library is then compiled without those that it links.

set(CMAKE_SYSTEM_PROCESSOR ARM64)
set(CMAKE_C_COMPILER clang)
set(CMAKE_CXX_COMPILER clang++)
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
foreach(language C CXX)
    set(CMAKE_${language}_COMPILER_TARGET aarch64-w64-mingw32)
    set(CMAKE_${language}_FLAGS_INIT "-DWINAPI_FAMILY=WINAPI_FAMILY_APP -nostdlibinc -idirafter /usr/share/mingw-w64/include")
endforeach()
