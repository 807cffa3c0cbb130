# The build for Windows: the viewer and the .tbk reader under it. The baker is built on Linux.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(TERRABAKE_SANITIZE OFF)  # MinGW has no sanitizers.
add_compile_definitions(NOMINMAX WIN32_LEAN_AND_MEAN UNICODE _UNICODE _WIN32_WINNT=0x0A00 _CRT_SECURE_NO_WARNINGS)

if(TERRABAKE_CROSS_DIR)
    include(${CMAKE_CURRENT_LIST_DIR}/DebianSources.cmake)
else()
    # vcpkg.json pins these, and those that the modules find for themselves.
    foreach(package fmt glm meshoptimizer)
        find_package(${package} CONFIG REQUIRED)
    endforeach()
    if(NOT WINDOWS_STORE)
        find_package(CLI11 CONFIG REQUIRED)
        find_path(TERRABAKE_STB_HEADERS stb_image_write.h PATH_SUFFIXES stb REQUIRED)
        add_library(stb::stb INTERFACE IMPORTED)
        target_include_directories(stb::stb INTERFACE ${TERRABAKE_STB_HEADERS})
    endif()

    include(${CMAKE_CURRENT_LIST_DIR}/WindowsKits.cmake)
    terrabake_find_windows_kits(kits)
    find_program(TERRABAKE_FXC fxc HINTS "${kits}/bin/${CMAKE_VS_WINDOWS_TARGET_PLATFORM_VERSION}/x64" REQUIRED)
endif()

add_subdirectory(src/core)
add_subdirectory(src/tbk)
add_subdirectory(src/viewer)

if(TERRABAKE_TESTS AND TERRABAKE_CROSS_DIR)
    # What the tests under Wine load into the viewer.
    file(GLOB folders CONFIGURE_DEPENDS tests/*/windows/CMakeLists.txt)
    foreach(folder ${folders})
        cmake_path(GET folder PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endif()

if(NOT WINDOWS_STORE)
    include(${CMAKE_CURRENT_LIST_DIR}/Package.cmake)
endif()
