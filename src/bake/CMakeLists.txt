find_package(nlohmann_json REQUIRED)
find_package(tomlplusplus REQUIRED)

terrabake_module(bake terrabake_read terrabake_field terrabake_mesh terrabake_material terrabake_grass terrabake_tbk_writer
                 terrabake_write)
target_link_libraries(terrabake_bake PRIVATE meshoptimizer::meshoptimizer nlohmann_json::nlohmann_json TBB::tbb
                      tomlplusplus::tomlplusplus)
# The time goes into the stages, so optimising this folder harder would only slow the build.
target_compile_options(terrabake_bake PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
set_source_files_properties(library.cpp PROPERTIES COMPILE_DEFINITIONS TERRABAKE_VERSION="${PROJECT_VERSION}")
