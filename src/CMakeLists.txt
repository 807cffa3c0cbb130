add_subdirectory(core)
add_subdirectory(tbk)
set_target_properties(terrabake_tbk PROPERTIES EXPORT_NAME tbk)
add_library(terrabake::tbk ALIAS terrabake_tbk)

if(TERRABAKE_BAKER)
    # Every other folder is a module of the baker.
    file(GLOB modules CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
    list(FILTER modules EXCLUDE REGEX "^(core|tbk|viewer)/")
    list(TRANSFORM modules REPLACE "/.*" "")
    foreach(module ${modules})
        add_subdirectory(${module})
    endforeach()
    set(baker_modules ${modules} PARENT_SCOPE)
    set_target_properties(terrabake_bake PROPERTIES EXPORT_NAME terrabake)
    add_library(terrabake::terrabake ALIAS terrabake_bake)

    if(NOT WIN32)
        # Here only its portable parts are built, for their tests.
        add_subdirectory(viewer EXCLUDE_FROM_ALL)
    endif()
endif()
