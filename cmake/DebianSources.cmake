# Every library as a static one, compiled from the Debian source packages that scripts/cross.sh unpacks. This serves the
# programs that must run where nothing is installed. The targets have the names that the libraries' own packages give.
enable_language(C)
find_package(Threads REQUIRED)
set(sources ${TERRABAKE_CROSS_DIR}/src)
set(generated ${PROJECT_BINARY_DIR}/libraries)
include(${CMAKE_CURRENT_LIST_DIR}/HeaderLibraries.cmake)

# The modules ask for their libraries in the usual ways, and find that they are there.
foreach(package cli11 curl nlohmann_json tinygltf tinyobjloader tomlplusplus)
    file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config.cmake "")
    file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${package}-config-version.cmake "set(PACKAGE_VERSION_COMPATIBLE ON)")
endforeach()
function(pkg_check_modules)
endfunction()

# The licences ask that these go with every copy of a program.
set(TERRABAKE_NOTICES ${PROJECT_BINARY_DIR}/notices)
function(terrabake_notice package file)
    # Slim container images leave out those of installed packages.
    if(EXISTS ${file})
        configure_file(${file} ${TERRABAKE_NOTICES}/${package}.txt COPYONLY)
    endif()
endfunction()

# Links to the headers that are the same on every system: /usr/include itself would shadow the target's C library.
set(TERRABAKE_HOST_HEADERS ${PROJECT_BINARY_DIR}/host-headers)
file(MAKE_DIRECTORY ${TERRABAKE_HOST_HEADERS})
foreach(name CLI Imath OpenEXR fribidi glm nlohmann openxr stb tiny_gltf.h toml++ xxhash.h)
    file(CREATE_LINK /usr/include/${name} ${TERRABAKE_HOST_HEADERS}/${name} SYMBOLIC)
endforeach()
foreach(package fonts-dejavu-core libcli11-dev libglm-dev libstb-dev libtinygltf-dev libtomlplusplus-dev libxxhash-dev
        nlohmann-json3-dev)
    terrabake_notice(${package} /usr/share/doc/${package}/copyright)
endforeach()
foreach(target CLI11::CLI11 glm::glm nlohmann_json::nlohmann_json PkgConfig::libxxhash stb::stb)
    add_library(${target} INTERFACE IMPORTED)
    target_include_directories(${target} INTERFACE ${TERRABAKE_HOST_HEADERS})
endforeach()
target_include_directories(stb::stb INTERFACE ${TERRABAKE_HOST_HEADERS}/stb)
set(XXHASH_INCLUDE_DIR ${TERRABAKE_HOST_HEADERS})
set(STB_INCLUDE_DIR ${TERRABAKE_HOST_HEADERS}/stb)

# terrabake_debian_library(<target> <source package> [UNITY] HEADERS <folder>... SOURCES <pattern>... [EXCEPT <regex>]
#                          [APART <regex>...] [DEFINE <macro>...] [LINK <target>...])
# Paths start from the package's folder. UNITY compiles the sources as one unit, with one more for each of APART.
function(terrabake_debian_library alias package)
    cmake_parse_arguments(PARSE_ARGV 2 arg "UNITY" "EXCEPT" "HEADERS;SOURCES;APART;DEFINE;LINK")
    list(TRANSFORM arg_HEADERS PREPEND ${sources}/${package}/ REGEX "^[^/]")
    list(TRANSFORM arg_SOURCES PREPEND ${sources}/${package}/)
    file(GLOB files ${arg_SOURCES})
    if(NOT files)
        message(FATAL_ERROR "${sources}/${package} is missing; run prepare_cross_build of scripts/cross.sh")
    endif()
    if(arg_EXCEPT)
        list(FILTER files EXCLUDE REGEX "${arg_EXCEPT}")
    endif()
    terrabake_foreign_library(${alias} ${files})
    get_target_property(name ${alias} ALIASED_TARGET)
    target_include_directories(${name} SYSTEM PUBLIC ${arg_HEADERS})
    target_compile_definitions(${name} PRIVATE ${arg_DEFINE})
    target_link_libraries(${name} PUBLIC ${arg_LINK})
    set_target_properties(${name} PROPERTIES UNITY_BUILD ${arg_UNITY} UNITY_BUILD_MODE GROUP)
    foreach(pattern ".+" ${arg_APART})
        set(group ${files})
        list(FILTER group INCLUDE REGEX "${pattern}")
        string(MAKE_C_IDENTIFIER "${pattern}" unit)
        set_source_files_properties(${group} PROPERTIES UNITY_GROUP ${unit})
    endforeach()
    terrabake_notice(${package} ${sources}/${package}/debian/copyright)
endfunction()

terrabake_debian_library(fmt::fmt fmtlib HEADERS include SOURCES src/format.cc src/os.cc)
terrabake_debian_library(meshoptimizer::meshoptimizer meshoptimizer HEADERS src SOURCES src/*.cpp)
terrabake_debian_library(zstd::libzstd_static libzstd HEADERS lib SOURCES lib/common/*.c lib/*compress/*.c
                         EXCEPT "zstdmt_" DEFINE ZSTD_DISABLE_ASM $<$<BOOL:${TERRABAKE_QUICK}>:ZSTD_NO_INLINE>)
terrabake_debian_library(WebP::webp libwebp HEADERS src . SOURCES src/dec/*.c src/dsp/*.c src/enc/*.c src/utils/*.c
                         sharpyuv/*.c EXCEPT "_(mips|msa|neon)[^/]*$")
if(NOT TERRABAKE_BAKER)
    return()
endif()

terrabake_debian_library(TBB::tbb onetbb UNITY HEADERS include SOURCES src/tbb/*.cpp APART pipeline LINK Threads::Threads
                         DEFINE __TBB_BUILD __TBB_DYNAMIC_LOAD_ENABLED=0 __TBB_SOURCE_DIRECTLY_INCLUDED=1)
target_compile_options(TBB__tbb PRIVATE -flifetime-dse=1 -mrtm -mwaitpkg)
terrabake_debian_library(hwy::hwy highway HEADERS . SOURCES hwy/aligned_allocator.cc hwy/per_target.cc hwy/targets.cc)
target_compile_definitions(hwy__hwy PUBLIC HWY_STATIC_DEFINE)
terrabake_debian_library(PkgConfig::libdeflate libdeflate HEADERS . SOURCES lib/*.c lib/x86/*.c)
terrabake_debian_library(PkgConfig::zlib zlib HEADERS . SOURCES *.c EXCEPT "infback" DEFINE HAVE_UNISTD_H)
terrabake_debian_library(PkgConfig::minizip zlib HEADERS contrib contrib/minizip LINK PkgConfig::zlib
                         SOURCES contrib/minizip/ioapi.c contrib/minizip/unzip.c)
terrabake_debian_library(PkgConfig::polyclipping libpolyclipping HEADERS cpp SOURCES cpp/clipper.cpp)
terrabake_debian_library(tinyobjloader::tinyobjloader_double tinyobjloader HEADERS . SOURCES tiny_obj_loader.cc)
target_compile_definitions(tinyobjloader__tinyobjloader_double PUBLIC TINYOBJLOADER_USE_DOUBLE)
terrabake_debian_library(PkgConfig::fribidi fribidi HEADERS ${TERRABAKE_HOST_HEADERS}/fribidi SOURCES lib/*.c
                         DEFINE HAVE_STDLIB_H HAVE_STRING_H HAVE_STRINGIZE STDC_HEADERS)
target_include_directories(PkgConfig__fribidi PRIVATE ${sources}/fribidi/lib)
target_compile_definitions(PkgConfig__fribidi PUBLIC FRIBIDI_LIB_STATIC)

set(TERRABAKE_FONT /usr/share/fonts/truetype/dejavu/DejaVuSans.ttf)

# Nothing that is left out changes how text is shaped or drawn.
set(unused BITMAP BUFFER_MESSAGE BUFFER_SERIALIZE BUFFER_VERIFY COLOR FACE_COLLECT_UNICODES LAYOUT_COLLECT_GLYPHS
           LAYOUT_FEATURE_PARAMS LAYOUT_UNUSED MATH META NAME OPEN STYLE SUBSET_LAYOUT SUBSET_CFF)
if(TERRABAKE_QUICK)
    # These serve kinds of font that no test under Wine has.
    list(APPEND unused AAT BORING_EXPANSION CFF VAR)
endif()
list(TRANSFORM unused PREPEND HB_NO_)
terrabake_debian_library(PkgConfig::harfbuzz harfbuzz HEADERS src SOURCES src/harfbuzz.cc DEFINE ${unused})

# The installed headers hold the configuration, but for that of the library's insides.
foreach(header IexConfigInternal.h OpenEXRConfigInternal.h)
    file(CONFIGURE OUTPUT ${generated}/${header} CONTENT "#define OPENEXR_IMF_HAVE_COMPLETE_IOMANIP 1\n")
endforeach()
terrabake_debian_library(Imath::Imath imath HEADERS ${TERRABAKE_HOST_HEADERS}/Imath src/Imath
                         SOURCES src/Imath/half.cpp src/Imath/ImathFun.cpp)
terrabake_debian_library(PkgConfig::OpenEXR openexr UNITY LINK Imath::Imath PkgConfig::zlib Threads::Threads
                         HEADERS src/lib/Iex src/lib/IlmThread src/lib/OpenEXR ${TERRABAKE_HOST_HEADERS}/OpenEXR
                                 ${generated}
                         SOURCES src/lib/Iex/Iex*Exc.cpp src/lib/IlmThread/*.cpp src/lib/OpenEXR/Imf*.cpp
                         EXCEPT "(Aces|Rgba|Output|Lut|Envmap\\.|MultiView|TestFile|MathFloat|FramesPer)[^/]*$"
                         APART "Attribute.cpp" "DeepScanLineInputFile|Header|Pxr24" "DeepTiledInputFile|Huf|MultiPart"
                               "ImfTiledInputFile|Dwa")

terrabake_header_libraries(${TERRABAKE_HOST_HEADERS} ${TERRABAKE_HOST_HEADERS}/stb)
terrabake_implement(PkgConfig::xxhash xxhash.c "#define XXH_STATIC_LINKING_ONLY\n#define XXH_IMPLEMENTATION\n"
                    ${TERRABAKE_HOST_HEADERS} xxhash.h)
target_link_libraries(PkgConfig::libxxhash INTERFACE PkgConfig::xxhash)
terrabake_implement(tomlplusplus::tomlplusplus toml.cpp "#define TOML_IMPLEMENTATION\n" ${TERRABAKE_HOST_HEADERS}
                    toml++/toml.h)
target_compile_definitions(tomlplusplus__tomlplusplus PUBLIC TOML_HEADER_ONLY=0)

if(WIN32)
    # Windows has no libcurl to load. This one speaks HTTP alone, over the system's own TLS.
    set(unused ALTSVC AWS DIGEST_AUTH DOH FORM_API HSTS KERBEROS_AUTH NEGOTIATE_AUTH NETRC NTLM WEBSOCKETS)
    list(TRANSFORM unused PREPEND CURL_DISABLE_)
    terrabake_debian_library(CURL::libcurl curl UNITY HEADERS include LINK bcrypt crypt32 iphlpapi secur32 ws2_32
                             SOURCES lib/*.c lib/curlx/*.c lib/vauth/*.c lib/vquic/vquic.c lib/vtls/*.c
                             EXCEPT "dllmain|memdebug"
                             DEFINE BUILDING_LIBCURL HTTP_ONLY USE_IPV6 USE_SCHANNEL USE_WINDOWS_SSPI ${unused})
    target_include_directories(CURL__libcurl PRIVATE ${sources}/curl/lib)
    target_compile_definitions(CURL__libcurl PUBLIC CURL_STATICLIB)
else()
    file(CREATE_LINK /usr/include/${CMAKE_SYSTEM_PROCESSOR}-linux-gnu/curl ${TERRABAKE_HOST_HEADERS}/curl SYMBOLIC)
    set(CURL_INCLUDE_DIRS ${TERRABAKE_HOST_HEADERS})
endif()
