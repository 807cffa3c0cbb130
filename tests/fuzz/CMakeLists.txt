# Built only in the tree that has clang and the sanitizers. scripts/fuzz.sh runs them.
if(NOT TERRABAKE_FUZZ)
    return()
endif()

# What the fuzzers steer by. Tracing comparisons is slow, and the tests share this tree, so only the parsers have it.
foreach(module core field material read tbk)
    target_compile_options(terrabake_${module} PRIVATE -fsanitize=fuzzer-no-link)
    if(NOT module STREQUAL read)
        target_compile_options(terrabake_${module} PRIVATE -fno-sanitize-coverage=trace-cmp,stack-depth)
    endif()
endforeach()

function(terrabake_fuzzer name)
    add_executable(fuzz_${name} ${name}.cpp)
    terrabake_configure(fuzz_${name})
    target_include_directories(fuzz_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
    target_compile_options(fuzz_${name} PRIVATE -fsanitize=fuzzer-no-link)
    target_link_libraries(fuzz_${name} PRIVATE ${ARGN} -fsanitize=fuzzer)
endfunction()

terrabake_fuzzer(obj terrabake_read terrabake_field)
terrabake_fuzzer(raster terrabake_read terrabake_field)
terrabake_fuzzer(tbk terrabake_tbk)
terrabake_fuzzer(text terrabake_bake)
