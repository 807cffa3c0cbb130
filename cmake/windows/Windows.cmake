# The build for Windows: the viewer and the .tbk reader under it, and on the desktop the baker.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(TERRABAKE_SANITIZE OFF)  # MinGW has no sanitizers.
set(TERRABAKE_INSTALL OFF)   # Package.cmake has the rules for the zip.
if(WINDOWS_STORE)
    set(TERRABAKE_BAKER OFF)
endif()
add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN UNICODE _UNICODE _WIN32_WINNT=0x0A00 _CRT_SECURE_NO_WARNINGS)

if(TERRABAKE_CROSS_DIR)
    include(${PROJECT_SOURCE_DIR}/cmake/DebianSources.cmake)
    set(TERRABAKE_FXC ${TERRABAKE_CROSS_DIR}/bin/hlsl-compiler)
else()
    include(${CMAKE_CURRENT_LIST_DIR}/Vcpkg.cmake)
    include(${CMAKE_CURRENT_LIST_DIR}/WindowsKits.cmake)
    terrabake_find_windows_kits(kits)
    find_program(TERRABAKE_FXC fxc HINTS "${kits}/bin/${CMAKE_VS_WINDOWS_TARGET_PLATFORM_VERSION}/x64" REQUIRED)
endif()

# Of these, only what a program links is built.
add_subdirectory(src EXCLUDE_FROM_ALL)
add_subdirectory(src/viewer)
if(TERRABAKE_BAKER)
    add_subdirectory(cli)
    include(${CMAKE_CURRENT_LIST_DIR}/Baker.cmake)
endif()

if(TERRABAKE_TESTS AND TERRABAKE_CROSS_DIR)
    # What the tests under Wine load into the programs, or run beside them.
    file(GLOB folders CONFIGURE_DEPENDS tests/*/windows/CMakeLists.txt)
    foreach(folder ${folders})
        cmake_path(GET folder PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endif()

if(NOT WINDOWS_STORE)
    include(${CMAKE_CURRENT_LIST_DIR}/Package.cmake)
endif()
