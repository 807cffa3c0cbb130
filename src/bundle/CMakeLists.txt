find_package(nlohmann_json REQUIRED)

terrabake_module(bundle terrabake_field terrabake_mesh terrabake_write TBB::tbb)
target_link_libraries(terrabake_bundle PRIVATE nlohmann_json::nlohmann_json)
# The time goes into other modules' work, and optimising the JSON harder would only slow the build.
target_compile_options(terrabake_bundle PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)

# Once now, for tools that read the sources without building, and again whenever one of the files changes.
set(ROOT ${PROJECT_SOURCE_DIR})
set(OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/embedded_files.inc)
include(Embed.cmake)
list(TRANSFORM embedded PREPEND ${ROOT}/)
add_custom_command(OUTPUT ${OUTPUT}
                   COMMAND ${CMAKE_COMMAND} -DROOT=${ROOT} -DOUTPUT=${OUTPUT} -P ${CMAKE_CURRENT_SOURCE_DIR}/Embed.cmake
                   DEPENDS ${embedded}
                   VERBATIM)
target_sources(terrabake_bundle PRIVATE ${OUTPUT})
target_include_directories(terrabake_bundle PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
set_source_files_properties(embedded.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
