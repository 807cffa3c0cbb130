find_package(Threads REQUIRED)
terrabake_module(world_view terrabake_core terrabake_tbk Threads::Threads)

if(TARGET terrabake_field)
    target_link_libraries(terrabake_world_view PUBLIC terrabake_field)
else()
    # The viewer is built without the baker, and the rest of terrabake_field needs oneTBB.
    file(GLOB shadows CONFIGURE_DEPENDS ../../field/sun_shadow*.cpp)
    target_sources(terrabake_world_view PRIVATE ${shadows})
endif()
