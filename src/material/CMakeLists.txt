terrabake_module(material terrabake_core terrabake_field terrabake_read terrabake_tbk_writer TBB::tbb PkgConfig::stb)

# The built-in sets are compiled in as text, and read as a user's file is.
set(builtin_sets "")
foreach(name alpine desert island natural plain rain relief)
    set(path ${PROJECT_SOURCE_DIR}/data/materials/${name}.toml)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${path})
    file(READ ${path} text)
    string(APPEND builtin_sets "{\"${name}\", R\"toml(${text})toml\"},\n")
endforeach()
file(CONFIGURE OUTPUT builtin_sets.inc CONTENT "@builtin_sets@" @ONLY)
target_include_directories(terrabake_material PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
