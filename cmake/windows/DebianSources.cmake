# The viewer's libraries for MinGW, under the names that their own packages give them. Debian has no MinGW builds, so
# they are compiled from its source packages.
enable_language(C)
set(sources ${TERRABAKE_CROSS_DIR}/src)
set(TERRABAKE_FXC ${TERRABAKE_CROSS_DIR}/bin/hlsl-compiler)

# Links to the headers that are the same on every system: /usr/include itself would shadow MinGW's C library.
set(TERRABAKE_HOST_HEADERS ${PROJECT_BINARY_DIR}/host-headers)
file(MAKE_DIRECTORY ${TERRABAKE_HOST_HEADERS})
foreach(name CLI glm openxr stb xxhash.h)
    file(CREATE_LINK /usr/include/${name} ${TERRABAKE_HOST_HEADERS}/${name} SYMBOLIC)
endforeach()
foreach(target CLI11::CLI11 glm::glm stb::stb)
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${TERRABAKE_HOST_HEADERS})
endforeach()
target_include_directories(stb::stb INTERFACE ${TERRABAKE_HOST_HEADERS}/stb)
set(XXHASH_INCLUDE_DIR ${TERRABAKE_HOST_HEADERS})
set(STB_INCLUDE_DIR ${TERRABAKE_HOST_HEADERS}/stb)

function(terrabake_debian_library alias headers)
    string(MAKE_C_IDENTIFIER ${alias} name)
    file(GLOB files ${ARGN})
    add_library(${name} STATIC ${files})
    target_include_directories(${name} SYSTEM PUBLIC ${headers})
    target_compile_options(${name} PRIVATE -O2 -w)
    add_library(${alias} ALIAS ${name})
endfunction()

terrabake_debian_library(fmt::fmt ${sources}/fmtlib/include ${sources}/fmtlib/src/format.cc)
terrabake_debian_library(meshoptimizer::meshoptimizer ${sources}/meshoptimizer/src
                         ${sources}/meshoptimizer/src/*codec.cpp ${sources}/meshoptimizer/src/vertexfilter.cpp)
terrabake_debian_library(zstd::libzstd_static ${sources}/libzstd/lib
                         ${sources}/libzstd/lib/common/*.c ${sources}/libzstd/lib/decompress/*.c)
target_compile_definitions(zstd__libzstd_static PRIVATE ZSTD_DISABLE_ASM)
terrabake_debian_library(WebP::webp ${sources}/libwebp/src ${sources}/libwebp/src/dec/*.c ${sources}/libwebp/src/utils/*.c
                         ${sources}/libwebp/src/dsp/*.c)
target_include_directories(WebP__webp PRIVATE ${sources}/libwebp)
get_target_property(webp_sources WebP__webp SOURCES)
list(FILTER webp_sources EXCLUDE REGEX "(/cost|/enc|_enc|/ssim|_mips|_msa|huffman_encode|bit_writer)[^/]*$")
set_target_properties(WebP__webp PROPERTIES SOURCES "${webp_sources}" UNITY_BUILD OFF)
