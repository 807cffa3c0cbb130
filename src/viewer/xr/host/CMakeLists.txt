# The OpenXR loader is opened at run time, so only its headers are needed here.
find_path(TERRABAKE_OPENXR_HEADERS openxr/openxr.h HINTS ${TERRABAKE_HOST_HEADERS} NO_CMAKE_FIND_ROOT_PATH REQUIRED)

terrabake_module(headset terrabake_renderer dwrite)
target_include_directories(terrabake_headset SYSTEM PUBLIC ${TERRABAKE_OPENXR_HEADERS})

set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated})
target_include_directories(terrabake_headset PRIVATE ${generated})
foreach(shader "card_vertex;vs_5_0;card_vertex" "card_vertex_stereo;vs_5_0;card_vertex;-D;STEREO"
               "card_pixel;ps_5_0;card_pixel")
    list(POP_FRONT shader array profile entry)
    add_custom_command(OUTPUT ${generated}/${array}.h
                       COMMAND ${TERRABAKE_FXC} -T ${profile} -E ${entry} ${shader} -Vn ${array}
                               -Fh ${generated}/${array}.h ${CMAKE_CURRENT_SOURCE_DIR}/card.hlsl
                       DEPENDS card.hlsl
                       VERBATIM)
    target_sources(terrabake_headset PRIVATE ${generated}/${array}.h)
endforeach()
