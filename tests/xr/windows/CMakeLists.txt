include(KhronosLoader.cmake)

file(GLOB runtime_sources CONFIGURE_DEPENDS runtime/*.cpp)
add_library(simulated_runtime SHARED ${runtime_sources})
target_include_directories(simulated_runtime SYSTEM PRIVATE ${TERRABAKE_HOST_HEADERS} ${openxr}/src/common)
target_link_libraries(simulated_runtime PRIVATE dxgi)
set_target_properties(simulated_runtime PROPERTIES PREFIX "" UNITY_BUILD ON)

add_executable(openxr_misuse misuse.cpp)
target_link_libraries(openxr_misuse PRIVATE terrabake_headset)

add_library(desktop_only OBJECT desktop_only.cpp)

foreach(target simulated_runtime openxr_misuse desktop_only)
    terrabake_configure(${target})
    target_compile_options(${target} PRIVATE -O0)
endforeach()

# Apart from the viewer, so that its other tests show that it starts with no loader.
set(headset_folder ${PROJECT_BINARY_DIR}/bin/headset)
set_target_properties(openxr_loader simulated_runtime openxr_misuse PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${headset_folder})
