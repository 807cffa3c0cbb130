# The cameras and the file watch are portable, and are tested on Linux.
file(GLOB portable_sources CONFIGURE_DEPENDS *.cpp camera/*.cpp)
add_library(terrabake_viewing STATIC ${portable_sources})
terrabake_configure(terrabake_viewing)
target_link_libraries(terrabake_viewing PUBLIC terrabake_core)
if(NOT WIN32)
    target_link_libraries(terrabake_viewing PUBLIC terrabake_field)
    return()
endif()

# The rest of terrabake_field needs oneTBB.
target_sources(terrabake_viewing PRIVATE ../field/ground.cpp ../field/sun_shadow.cpp)

add_subdirectory(d3d11)
if(NOT WINDOWS_STORE)
    add_subdirectory(desktop)
endif()
