# The OpenXR loader is opened at run time, so only its headers are needed here.
find_path(TERRABAKE_OPENXR_HEADERS openxr/openxr.h HINTS ${TERRABAKE_HOST_HEADERS} NO_CMAKE_FIND_ROOT_PATH REQUIRED)

terrabake_module(headset terrabake_renderer dwrite)
target_include_directories(terrabake_headset SYSTEM PUBLIC ${TERRABAKE_OPENXR_HEADERS})
