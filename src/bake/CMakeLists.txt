find_package(nlohmann_json REQUIRED)
pkg_check_modules(libxxhash REQUIRED IMPORTED_TARGET libxxhash)

terrabake_module(bake terrabake_read terrabake_place terrabake_field terrabake_mesh terrabake_material
                 terrabake_scatter terrabake_overlay terrabake_tbk_writer terrabake_write terrabake_platform
                 terrabake_precoded terrabake_world terrabake_bundle)
target_link_libraries(terrabake_bake PRIVATE nlohmann_json::nlohmann_json PkgConfig::libxxhash PkgConfig::stb TBB::tbb)
# The time goes into the stages, so optimising this folder harder would only slow the build.
target_compile_options(terrabake_bake PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
target_compile_definitions(terrabake_bake PRIVATE TERRABAKE_VERSION="${PROJECT_VERSION}")

# Once now, for tools that read the sources without building, and again whenever one of them changes.
set(ROOT ${PROJECT_SOURCE_DIR})
set(OUTPUT ${CMAKE_CURRENT_BINARY_DIR}/build_id.inc)
include(BuildId.cmake)
list(TRANSFORM baker_sources PREPEND ${ROOT}/)
add_custom_command(OUTPUT ${OUTPUT}
                   COMMAND ${CMAKE_COMMAND} -DROOT=${ROOT} -DOUTPUT=${OUTPUT}
                           -P ${CMAKE_CURRENT_SOURCE_DIR}/BuildId.cmake
                   DEPENDS ${baker_sources}
                   VERBATIM)
target_sources(terrabake_bake PRIVATE ${OUTPUT})
target_include_directories(terrabake_bake PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
