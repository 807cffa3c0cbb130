terrabake_test(mesher terrabake_mesh)

# `cmake --build build --target check_races` builds the mesher again under ThreadSanitizer, and runs it.
if(NOT TERRABAKE_SANITIZE)
    set(mesh ${PROJECT_SOURCE_DIR}/src/mesh)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${mesh}/*.cpp)
    add_executable(mesher_races EXCLUDE_FROM_ALL races/main.cpp ${sources})
    terrabake_configure(mesher_races)
    set_target_properties(mesher_races PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
    set_source_files_properties(${mesh}/adaptive/fan_scan.cpp ${mesh}/adaptive/site_scan.cpp
                                ${mesh}/adaptive/triangle_scan.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
    target_include_directories(mesher_races PRIVATE races ${PROJECT_SOURCE_DIR}/tests)
    target_compile_definitions(mesher_races PRIVATE HWY_COMPILE_ONLY_STATIC)
    target_compile_options(mesher_races PRIVATE -O1 -g1 -fsanitize=thread)
    target_link_options(mesher_races PRIVATE -fsanitize=thread)
    pkg_check_modules(polyclipping REQUIRED IMPORTED_TARGET polyclipping)
    target_link_libraries(mesher_races PRIVATE terrabake_field terrabake_tbk hwy::hwy PkgConfig::polyclipping)
    add_custom_target(check_races COMMAND mesher_races USES_TERMINAL)
endif()
