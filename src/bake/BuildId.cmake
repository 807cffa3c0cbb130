# cmake -DROOT=<project> -DOUTPUT=<file> -P BuildId.cmake
#
# Writes a digest of the sources that decide a bake's bytes. It is not of the program, so that machines that each build
# the same sources share one cache.
if(NOT CMAKE_SCRIPT_MODE_FILE)
    set(watched CONFIGURE_DEPENDS)
endif()
file(GLOB_RECURSE baker_sources ${watched} RELATIVE ${ROOT} ${ROOT}/include/*.h ${ROOT}/src/*.h ${ROOT}/src/*.cpp
     ${ROOT}/src/*.hlsli ${ROOT}/src/*.txt ${ROOT}/data/materials/*.toml ${ROOT}/cmake/Targets.cmake
     ${ROOT}/engines/*)
list(FILTER baker_sources EXCLUDE REGEX "^src/(viewer|deploy)/")

set(digests "")
foreach(source IN LISTS baker_sources)
    file(SHA1 ${ROOT}/${source} digest)
    string(APPEND digests "${digest} ${source}\n")
endforeach()
string(SHA1 digest "${digests}")
string(SUBSTRING ${digest} 0 16 digest)
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "\"${digest}\"\n")
