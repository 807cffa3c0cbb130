set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

# The shaders' copy of ShadingConstants is made from the C++ one, so that the two cannot fall out of step.
set(tuning_header ${PROJECT_SOURCE_DIR}/src/core/shading_constants.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tuning_header})
file(READ ${tuning_header} tuning)
string(REGEX MATCHALL "\n    (float|glm::vec[234]) [a-z_0-9]+" fields "${tuning}")
string(REPLACE "glm::vec" "float" fields "${fields}")
file(CONFIGURE OUTPUT ${generated}/shading_constants.hlsli CONTENT "struct ShadingConstants {${fields};\n};\n")

file(GLOB shader_includes CONFIGURE_DEPENDS shaders/*.hlsli)

# The shading is copied beside that, since the compiler is given one folder to search.
file(GLOB shading CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/src/shading/*.hlsli)
foreach(name ${shading})
    configure_file(${PROJECT_SOURCE_DIR}/src/${name} ${generated}/${name} COPYONLY)
    list(APPEND shader_includes ${generated}/${name})
endforeach()

# Compiles entry points of shaders/NAME.hlsl into arrays of their names, which NAME_bytecode.h gathers. The vertex
# shader NAME_vertex is compiled for one eye and, as NAME_vertex_stereo, for two. Further arguments are pixel shaders;
# one that ends in _rich is compiled with RICH defined.
function(terrabake_shaders name)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${name}.hlsl)
    set(includes)
    foreach(array ${name}_vertex ${name}_vertex_stereo ${ARGN})
        if(array MATCHES "_stereo$")
            set(options -T vs_5_0 -E ${name}_vertex -D STEREO)
        elseif(array MATCHES "_vertex$")
            set(options -T vs_5_0 -E ${array})
        elseif(array MATCHES "^(.*)_rich$")
            set(options -T ps_5_0 -E ${CMAKE_MATCH_1} -D RICH)
        else()
            set(options -T ps_5_0 -E ${array})
        endif()
        add_custom_command(OUTPUT ${generated}/${array}.h
                           COMMAND ${TERRABAKE_FXC} ${options} -I ${generated} -Vn ${array} -Fh ${generated}/${array}.h
                                   ${source}
                           DEPENDS ${source} ${shader_includes} ${generated}/shading_constants.hlsli
                           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/shaders
                           VERBATIM)
        target_sources(terrabake_bytecode PRIVATE ${generated}/${array}.h)
        string(APPEND includes "#include \"${array}.h\"\n")
    endforeach()
    file(CONFIGURE OUTPUT ${generated}/${name}_bytecode.h CONTENT "#include <d3d11.h>\n${includes}")
endfunction()

# A target of its own, so that it waits for no library.
add_custom_target(terrabake_bytecode)
terrabake_shaders(terrain terrain_pixel terrain_pixel_rich unlit_pixel_rich inspection_pixel_rich base_pixel wire_pixel)
terrabake_shaders(water level_water_pixel cut_water_pixel)
terrabake_shaders(plant plant_pixel meadow_pixel)
terrabake_shaders(marking marking_pixel)
terrabake_shaders(grass grass_pixel)
terrabake_shaders(backdrop backdrop_pixel)
terrabake_shaders(card card_pixel)

terrabake_module(renderer terrabake_viewing terrabake_tbk d3d11 dxgi)
file(GLOB vegetation CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/vegetation/*.cpp)
target_sources(terrabake_renderer PRIVATE ${vegetation})
target_include_directories(terrabake_renderer PUBLIC ${generated})
add_dependencies(terrabake_renderer terrabake_bytecode)
