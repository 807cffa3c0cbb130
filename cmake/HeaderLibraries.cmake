# Compiling others' code, where no package has done it.

# A static library that links as `alias`, and is built only for a target that needs it.
function(terrabake_foreign_library alias)
    string(MAKE_C_IDENTIFIER ${alias} name)
    add_library(${name} STATIC EXCLUDE_FROM_ALL ${ARGN})
    add_library(${alias} ALIAS ${name})
    if(NOT MSVC)
        target_compile_options(${name} PRIVATE -w -ffp-contract=off $<IF:$<BOOL:${TERRABAKE_QUICK}>,-O0,-O2>)
    endif()
endfunction()

# A library of headers in `folder` that hold their own code, which `macros` bring out.
function(terrabake_implement alias file macros folder)
    list(TRANSFORM ARGN REPLACE ".+" "#include <\\0>\n" OUTPUT_VARIABLE includes)
    string(JOIN "" text "${macros}" ${includes})
    file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/libraries/${file} CONTENT "${text}")
    terrabake_foreign_library(${alias} ${PROJECT_BINARY_DIR}/libraries/${file})
    get_target_property(name ${alias} ALIASED_TARGET)
    target_include_directories(${name} SYSTEM PUBLIC ${folder})
endfunction()

# The two that Debian's packages compile and vcpkg's do not.
function(terrabake_header_libraries tinygltf_folder stb_folder)
    set(macros "")
    foreach(part IMAGE IMAGE_RESIZE IMAGE_WRITE)
        string(APPEND macros "#define STB_${part}_IMPLEMENTATION\n")
    endforeach()
    terrabake_implement(PkgConfig::stb stb.c "${macros}" ${stb_folder} stb_image.h stb_image_resize.h stb_image_write.h)
    terrabake_implement(TinyGLTF::TinyGLTF tiny_gltf.cpp "#define TINYGLTF_IMPLEMENTATION\n" ${tinygltf_folder}
                        tiny_gltf.h)
    target_link_libraries(TinyGLTF__TinyGLTF PRIVATE PkgConfig::stb)
endfunction()
