# Built only by scripts/fuzz.sh, which configures a tree of its own with clang and the sanitizers.
if(NOT TERRABAKE_FUZZ)
    return()
endif()

function(terrabake_fuzzer name)
    add_executable(fuzz_${name} ${name}.cpp)
    terrabake_configure(fuzz_${name})
    target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_link_libraries(fuzz_${name} PRIVATE ${ARGN} -fsanitize=fuzzer)
endfunction()

terrabake_fuzzer(obj terrabake_read terrabake_field)
terrabake_fuzzer(raster terrabake_read terrabake_field)
terrabake_fuzzer(tbk terrabake_tbk)
terrabake_fuzzer(text terrabake_material)
# Alone, since the stages that its folder links would take longer to build than all the rest.
target_sources(fuzz_text PRIVATE ${PROJECT_SOURCE_DIR}/src/bake/options.cpp)
