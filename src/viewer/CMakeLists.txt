# The cameras, the gestures and the file watches are portable, and are tested on Linux.
file(GLOB portable_sources CONFIGURE_DEPENDS *.cpp camera/*.cpp xr/*.cpp)
add_library(terrabake_viewing STATIC ${portable_sources})
terrabake_configure(terrabake_viewing)
target_link_libraries(terrabake_viewing PUBLIC terrabake_core terrabake_tbk)
if(NOT WIN32)
    target_link_libraries(terrabake_viewing PUBLIC terrabake_field)
    return()
endif()

# The rest of terrabake_field needs oneTBB.
target_sources(terrabake_viewing PRIVATE ../field/ground.cpp ../field/sun_shadow.cpp)

add_subdirectory(d3d11)
add_subdirectory(xr/host)
add_subdirectory(uwp)
if(NOT WINDOWS_STORE)
    add_subdirectory(desktop)
endif()
