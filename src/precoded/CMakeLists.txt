add_library(terrabake_precoded STATIC precoded.cpp)
terrabake_configure(terrabake_precoded)
target_link_libraries(terrabake_precoded PUBLIC terrabake_material)

# A cross build cannot run the generator. Its bakes then code the patterns themselves, to the same bytes.
if(NOT CMAKE_CROSSCOMPILING)
    add_executable(precode_patterns generator.cpp)
    terrabake_configure(precode_patterns)
    target_link_libraries(precode_patterns PRIVATE terrabake_material)
    add_custom_command(OUTPUT precoded_patterns.inc COMMAND precode_patterns precoded_patterns.inc
                       DEPENDS precode_patterns)
    target_sources(terrabake_precoded PRIVATE precoded_patterns.inc)
    target_include_directories(terrabake_precoded PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
endif()
