# The headers are the interface, and posix/ or windows/ fills it. file_reading.cpp is in terrabake_core.
file(GLOB sources CONFIGURE_DEPENDS *.cpp ${TERRABAKE_SYSTEM}/*.cpp)
list(FILTER sources EXCLUDE REGEX "/file_reading.cpp$")
add_library(terrabake_platform STATIC ${sources})
terrabake_configure(terrabake_platform)
target_link_libraries(terrabake_platform PUBLIC terrabake_core ${CMAKE_DL_LIBS})
if(WIN32)
    target_link_libraries(terrabake_platform PRIVATE advapi32 crypt32 shell32 ws2_32)
endif()
