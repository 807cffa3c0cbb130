# Each folder is a module terrabake_world_NAME, and terrabake_world stands for them all. The viewer links view/ alone.
add_library(terrabake_world INTERFACE)
target_link_libraries(terrabake_world INTERFACE terrabake_core)

file(GLOB parts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
list(TRANSFORM parts REPLACE "/.*" "")
foreach(part ${parts})
    add_subdirectory(${part})
    target_link_libraries(terrabake_world INTERFACE terrabake_world_${part})
    list(APPEND modules world_${part})
endforeach()
set(modules ${modules} PARENT_SCOPE)  # Those that are installed.
