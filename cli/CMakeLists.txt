find_package(CLI11 REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(terrabake_cli ${sources})
terrabake_configure(terrabake_cli)
target_link_libraries(terrabake_cli PRIVATE terrabake_bake terrabake_deploy terrabake_viewing CLI11::CLI11 Threads::Threads)
set_target_properties(terrabake_cli PROPERTIES OUTPUT_NAME terrabake EXPORT_NAME cli)
if(NOT WIN32)
    set_target_properties(terrabake_cli PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
endif()
add_executable(terrabake::cli ALIAS terrabake_cli)
# No time is spent here, so optimising harder would only slow the build.
target_compile_options(terrabake_cli PRIVATE $<$<NOT:$<BOOL:${MSVC}>>:-Og>)

# The program prints these from its own tables of flags, so they cannot fall behind. They are part of its own target, so
# that building that alone is enough to install.
if(TERRABAKE_INSTALL AND NOT CMAKE_CROSSCOMPILING)
    add_custom_command(TARGET terrabake_cli POST_BUILD
                       COMMAND terrabake_cli --man-page > terrabake.1
                       COMMAND gzip -9nf terrabake.1
                       COMMAND terrabake_cli --completion bash > terrabake.bash
                       COMMAND terrabake_cli --completion zsh > _terrabake
                       COMMAND terrabake_cli --completion fish > terrabake.fish
                       BYPRODUCTS terrabake.1.gz terrabake.bash _terrabake terrabake.fish
                       WORKING_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endif()
