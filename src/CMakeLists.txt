add_subdirectory(core)
add_subdirectory(tbk)
set_target_properties(terrabake_tbk PROPERTIES EXPORT_NAME tbk)
add_library(terrabake::tbk ALIAS terrabake_tbk)

if(TERRABAKE_BAKER)
    foreach(folder read field mesh material grass write bake deploy)
        add_subdirectory(${folder})
    endforeach()
    set_target_properties(terrabake_bake PROPERTIES EXPORT_NAME terrabake)
    add_library(terrabake::terrabake ALIAS terrabake_bake)

    # Here only its portable parts are built, for their tests.
    add_subdirectory(viewer EXCLUDE_FROM_ALL)
endif()
