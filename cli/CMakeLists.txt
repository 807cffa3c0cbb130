find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(terrabake_cli ${sources})
terrabake_configure(terrabake_cli)
target_link_libraries(terrabake_cli PRIVATE terrabake_bake terrabake_deploy CLI11::CLI11 Threads::Threads)
set_target_properties(terrabake_cli PROPERTIES OUTPUT_NAME terrabake EXPORT_NAME cli
                      RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_executable(terrabake::cli ALIAS terrabake_cli)
# No time is spent here, so optimising harder would only slow the build.
target_compile_options(terrabake_cli PRIVATE -Og)
