# The cameras, the file watches and all that a headset decides are portable, and are tested on Linux.
file(GLOB portable_sources CONFIGURE_DEPENDS *.cpp camera/*.cpp xr/*.cpp)
add_library(terrabake_viewing STATIC ${portable_sources})
terrabake_configure(terrabake_viewing)
target_link_libraries(terrabake_viewing PUBLIC terrabake_core terrabake_tbk)
if(NOT WIN32)
    find_package(Threads REQUIRED)
    target_link_libraries(terrabake_viewing PUBLIC terrabake_field Threads::Threads)
    return()
endif()

# The rest of terrabake_field needs oneTBB.
target_sources(terrabake_viewing PRIVATE ../field/sun_shadow.cpp ../field/sun_shadow_plants.cpp)

add_subdirectory(d3d11)
add_subdirectory(xr/host)
add_subdirectory(uwp)
if(NOT WINDOWS_STORE)
    add_subdirectory(desktop)
endif()
