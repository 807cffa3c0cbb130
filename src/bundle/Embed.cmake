# cmake -DROOT=<project> -DOUTPUT=<file> -P Embed.cmake
#
# Writes the text files that a bundle is made from as C++. They are lists of bytes, since Visual Studio limits the
# length of a string literal.
if(CMAKE_SCRIPT_MODE_FILE)
    cmake_minimum_required(VERSION 3.22)
else()
    set(watched CONFIGURE_DEPENDS)
endif()
file(GLOB_RECURSE embedded ${watched} RELATIVE ${ROOT} ${ROOT}/engines/*.js ${ROOT}/engines/*.cs
     ${ROOT}/engines/*.shader ${ROOT}/engines/shaders/* ${ROOT}/engines/*.hlsl ${ROOT}/src/shading/*.hlsli)
list(APPEND embedded src/core/shading_constants.h)

set(arrays "")
set(table "")
foreach(name IN LISTS embedded)
    file(READ ${ROOT}/${name} text)
    string(REPLACE "\r" "" text "${text}")
    string(HEX "${text}" hex)
    string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
    string(MAKE_C_IDENTIFIER ${name} array)
    string(APPEND arrays "const unsigned char ${array}[] = {${bytes}0};\n")
    string(APPEND table "    {\"${name}\", reinterpret_cast<const char*>(${array})},\n")
endforeach()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "@arrays@const EmbeddedFile embedded_table[] = {\n@table@};\n" @ONLY)
